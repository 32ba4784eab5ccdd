package sandbox

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"time"
)

// Effect is what a [Fault] does to the reply.
type Effect int

const (
	// Pass leaves the reply alone, for a fault that only has a Delay or a Hook.
	// With a Status it means Refuse.
	Pass Effect = iota
	// Drop closes the connection with no reply.
	Drop
	// Refuse answers Status (500 by default) with an Envai error.
	Refuse
	// ProxyPage answers Status (502 by default) with a proxy's HTML page.
	ProxyPage
	// LoginPage answers 200 with an HTML sign-in form.
	LoginPage
	// Redirect answers Status (302 by default), pointing at Location.
	Redirect
	// RawReply answers Status (200 by default) with Body, labelled as JSON.
	RawReply
	// Endless answers 200 with JSON that never ends.
	Endless
	// CutOff runs the request and sends half of the reply's body.
	CutOff
	// NoEcho runs the request and leaves the contract version out of the reply.
	NoEcho
)

// Fault makes matching requests to the server's URL fail or slow down.
type Fault struct {
	// Method matches any method when empty.
	Method string
	// Path is a [path.Match] pattern without /api/v1, such as "/agents/*". It matches any path when empty.
	Path string
	// Skip lets this many matching requests through first.
	Skip int
	// Times is how often the fault fires. Zero is until ClearFaults.
	Times int

	// AfterWrite runs the request first, so that what is lost or late is only
	// its reply. It does not suit the event stream, which never ends.
	AfterWrite bool
	// Hook is called, and Delay then passes, before the Effect. The hook may
	// block, and may use QuietURL.
	Hook  func(Request)
	Delay time.Duration

	Effect Effect
	Status int
	// Type, Code and Message fill in the error of Refuse. Type defaults to the status's usual one.
	Type, Code, Message string
	// RetryAfter is the value of that header: seconds, or a date.
	RetryAfter string
	// Location is where Redirect points; by default, the sandbox's own /login.
	Location string
	// Body is what RawReply sends.
	Body string
}

type armedFault struct {
	Fault
	seen int
}

// Inject adds faults. If several match a request, the one that was added first applies.
func (s *Server) Inject(faults ...Fault) {
	s.network.mu.Lock()
	defer s.network.mu.Unlock()
	for _, fault := range faults {
		if fault.Effect == Pass && fault.Status != 0 {
			fault.Effect = Refuse
		}
		s.network.faults = append(s.network.faults, &armedFault{Fault: fault})
	}
}

// ClearFaults removes every fault, including those of the wiki.
func (s *Server) ClearFaults() {
	s.locked(func() { s.wikiFaults = nil })
	s.network.mu.Lock()
	defer s.network.mu.Unlock()
	s.network.faults = nil
}

func (r Request) matches(method, pattern string) bool {
	matched, _ := path.Match(pattern, r.Path)
	return (method == "" || method == r.Method) && (pattern == "" || matched)
}

func (n *network) faultFor(r Request) (Fault, bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, f := range n.faults {
		if !r.matches(f.Method, f.Path) {
			continue
		}
		if f.seen++; f.seen > f.Skip && (f.Times == 0 || f.seen <= f.Skip+f.Times) {
			return f.Fault, true
		}
	}
	return Fault{}, false
}

func (n *network) play(f Fault, entry Request, api http.Handler, w http.ResponseWriter, r *http.Request) {
	var genuine *reply
	if f.AfterWrite || f.Effect == CutOff {
		recorder := httptest.NewRecorder()
		api.ServeHTTP(recorder, r)
		genuine = &reply{status: recorder.Code, header: recorder.Header(), body: recorder.Body.Bytes()}
		api = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { genuine.write(w) })
	}
	if f.Hook != nil {
		f.Hook(entry)
	}
	n.wait(f.Delay)
	if f.RetryAfter != "" {
		w.Header().Set("Retry-After", f.RetryAfter)
	}

	switch f.Effect {
	case Pass:
		api.ServeHTTP(w, r)
	case NoEcho:
		api.ServeHTTP(withoutVersionHeader{w}, r)
	case Drop:
		hangUp()
	case CutOff:
		cutOff(w, genuine)
	case Endless:
		endless(w)
	default:
		_, _ = io.Copy(io.Discard, r.Body) // An upload must end before its client reads a reply.
		f.substitute().write(w)
	}
}

// substitute is the reply that takes the place of the API's.
func (f Fault) substitute() *reply {
	switch f.Effect {
	case ProxyPage:
		status := cmp.Or(f.Status, http.StatusBadGateway)
		return htmlPage(status, fmt.Sprintf("<h1>%d %s</h1>", status, http.StatusText(status)))
	case LoginPage:
		return htmlPage(http.StatusOK, `<h1>Sign in</h1><form method="post"><input name="user"></form>`)
	case Redirect:
		return htmlPage(cmp.Or(f.Status, http.StatusFound), "Moved").with("Location", cmp.Or(f.Location, "/login"))
	case RawReply:
		answer := bare(cmp.Or(f.Status, http.StatusOK), nil)
		answer.body = []byte(f.Body)
		return answer
	default:
		status := cmp.Or(f.Status, http.StatusInternalServerError)
		return problem{Type: f.Type, Code: f.Code, Message: cmp.Or(f.Message, http.StatusText(status)+".")}.reply(status)
	}
}

func htmlPage(status int, body string) *reply {
	return &reply{
		status: status,
		header: http.Header{"Content-Type": {"text/html; charset=utf-8"}},
		body:   []byte("<!DOCTYPE html>\n<html><body>" + body + "</body></html>\n"),
	}
}

// hangUp closes the connection of the request being served.
func hangUp() { panic(http.ErrAbortHandler) }

// cutOff announces the full Content-Length and sends half of the body. If there is no body, it sends no reply.
func cutOff(w http.ResponseWriter, whole *reply) {
	if len(whole.body) > 0 {
		whole.writeHeader(w)
		_, _ = w.Write(whole.body[:len(whole.body)/2])
		_ = http.NewResponseController(w).Flush()
	}
	hangUp()
}

func endless(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusOK)
	filler := bytes.Repeat([]byte("x"), 64<<10)
	_, err := io.WriteString(w, `{"data":[{"name":"`)
	for err == nil {
		_, err = w.Write(filler)
	}
}

type withoutVersionHeader struct{ http.ResponseWriter }

func (w withoutVersionHeader) WriteHeader(status int) {
	w.Header().Del(versionHeader)
	w.ResponseWriter.WriteHeader(status)
}

func (w withoutVersionHeader) Unwrap() http.ResponseWriter { return w.ResponseWriter }
