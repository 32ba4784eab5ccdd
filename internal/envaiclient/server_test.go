package envaiclient

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
)

const testProject = "prj_01"

var (
	projectKey = keyFor(testProject)
	userKey    = keyFor("usr_01")
)

func keyFor(owner string) string {
	payload := base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"sub":%q,"jti":"key_01"}`, owner))
	return "envai_sk_01.aGVhZGVy." + payload + ".c2lnbmF0dXJl"
}

// fake is an HTTP server on in-memory connections. Inside a synctest bubble,
// waits and timeouts against it are exact and take no real time.
type fake struct {
	client *Client
	conns  chan net.Conn
	closed chan struct{}

	mu       sync.Mutex
	requests []*http.Request
	dials    int
}

func (f *fake) Accept() (net.Conn, error) {
	select {
	case conn := <-f.conns:
		return conn, nil
	case <-f.closed:
		return nil, net.ErrClosed
	}
}

func (f *fake) Close() error   { close(f.closed); return nil }
func (f *fake) Addr() net.Addr { return &net.TCPAddr{} }

// seen lists the requests so far, each as "GET /agents".
func (f *fake) seen() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	var lines []string
	for _, r := range f.requests {
		lines = append(lines, r.Method+" "+strings.TrimPrefix(r.URL.Path, apiPrefix))
	}
	return lines
}

// serve returns a fake and its client, which by default has a project's key and the default retries.
func serve(t *testing.T, config Config, handler http.HandlerFunc) *fake {
	t.Helper()
	config.BaseURL, config.MaxRetries = "http://localhost", cmp.Or(config.MaxRetries, DefaultMaxRetries)
	if config.Email == "" {
		config.APIKey = cmp.Or(config.APIKey, projectKey)
	}
	f := &fake{client: mustNew(t, config), conns: make(chan net.Conn), closed: make(chan struct{})}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		f.requests = append(f.requests, r)
		f.mu.Unlock()
		if version := r.Header.Get(versionHeader); version != "" {
			w.Header().Set(versionHeader, version)
		}
		handler(w, r)
	})}
	go func() { _ = server.Serve(f) }()
	f.client.transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		f.mu.Lock()
		f.dials++
		f.mu.Unlock()
		select {
		case f.conns <- far:
			return near, nil
		case <-f.closed: // The dial of a cancelled request can outlast the test.
			return nil, net.ErrClosed
		}
	}
	t.Cleanup(func() {
		f.client.transport.CloseIdleConnections()
		_ = server.Close()
	})
	return f
}

func mustNew(t testing.TB, config Config) *Client {
	t.Helper()
	client, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// bubble runs a subtest on a fake clock.
func bubble(t *testing.T, name string, test func(*testing.T)) {
	t.Helper()
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

// reply answers with a status, a body and pairs of header names and values.
func reply(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func refuse(status int, kind string, headers ...string) http.HandlerFunc {
	return reply(status, fmt.Sprintf(`{"error":{"type":%q,"message":"No."}}`, kind), headers...)
}

func drop(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	panic(http.ErrAbortHandler)
}

func hang(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

var (
	anObject  = reply(200, `{"data":{"id":"agt_01"}}`)
	loginPage = reply(200, "<html><body>Sign in</body></html>", "Content-Type", "text/html")
	cutOff    = reply(200, `{"data":{"id"`, "Content-Length", "100")
)

// inTurn gives each request to the next handler, and the rest to the last.
func inTurn(handlers ...http.HandlerFunc) http.HandlerFunc {
	var mu sync.Mutex
	return func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		handler := handlers[0]
		if len(handlers) > 1 {
			handlers = handlers[1:]
		}
		mu.Unlock()
		handler(w, r)
	}
}

func wantError(t *testing.T, err error, phrases ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", phrases)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("error %q lacks %q", err, phrase)
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

func textUpload(text string) Upload {
	return Upload{"notes.md", int64(len(text)), func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }}
}
