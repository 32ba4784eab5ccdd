package envaiclient

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
)

func TestHTTPSProxyIsHonoured(t *testing.T) {
	// net/http reads the proxy variables once per process, so the test needs its own.
	if os.Getenv("ENVAI_TEST_OWN_PROCESS") == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "ENVAI_TEST_OWN_PROCESS=1")
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}

	asked := make(chan string, 1)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- r.Method + " " + r.Host + r.Header.Get("Authorization")
		w.WriteHeader(http.StatusForbidden)
	}))
	defer proxy.Close()
	t.Setenv("HTTPS_PROXY", proxy.URL)
	t.Setenv("NO_PROXY", "localhost")

	c := mustNew(t, Config{BaseURL: "https://envai.invalid", APIKey: projectKey})
	c.transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		if address != proxy.Listener.Addr().String() {
			return nil, &net.AddrError{Err: "not the proxy", Addr: address}
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	_, err := c.CreateAgent(t.Context(), AgentFields{})
	if len(asked) != 1 || <-asked != "CONNECT envai.invalid:443" || err == nil || IsOutcomeUnknown(err) {
		t.Errorf("want one refused tunnel, with no key shown to the proxy and nothing sent; got %v", err)
	}
}
