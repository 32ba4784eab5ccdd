package sandbox

import (
	"io"
	"strings"
	"testing"
	"time"
)

func TestFaultEffects(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		fault   Fault
		status  int // 0 if the request ends in an error
		body    string
		written string
	}{
		"dropped before":  {Fault{Effect: Drop}, 0, "", "0"},
		"dropped after":   {Fault{Effect: Drop, AfterWrite: true}, 0, "", "1"},
		"cut off":         {Fault{Effect: CutOff}, 0, `{"data":`, "1"},
		"refused before":  {Fault{Status: 429, RetryAfter: "7"}, 429, "too_many_requests", "0"},
		"refused after":   {Fault{Effect: Refuse, AfterWrite: true}, 500, "server_error", "1"},
		"proxy page":      {Fault{Effect: ProxyPage, Status: 404}, 404, "<h1>404", "0"},
		"login page":      {Fault{Effect: LoginPage}, 200, "<form", "0"},
		"redirect":        {Fault{Effect: Redirect}, 302, "Moved", "0"},
		"raw reply":       {Fault{Effect: RawReply, Body: "[1"}, 200, "[1", "0"},
		"late, but whole": {Fault{Delay: time.Millisecond, AfterWrite: true}, 201, `"name":"w"`, "1"},
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t, Options{})
			c.Inject(test.fault)
			r, err := c.try("POST /workspaces", strings.NewReader(`{"name":"w"}`))
			if (err != nil) != (test.status == 0) || err == nil && r.status != test.status || !strings.Contains(r.body, test.body) {
				t.Errorf("got %d %s (error %v), want %d with %s", r.status, r.body, err, test.status, test.body)
			}
			equal(t, "Retry-After", r.header.Get("Retry-After"), test.fault.RetryAfter)
			c.quiet().want(200, "GET /workspaces").has("data.#", test.written)
		})
	}
}

func TestFaultMatchingAndTheLog(t *testing.T) {
	t.Parallel()
	c := start(t, Options{})
	path := "/agents/" + c.quiet().agent("a", primary)
	c.Inject(Fault{Method: "GET", Path: "/agents/*", Skip: 1, Times: 2, Status: 503})
	c.want(200, "GET /agents?x=1")
	c.want(200, "PUT "+path, `{"name":"b"}`)
	statuses := []int{200, 503, 503, 200}
	for _, status := range statuses {
		c.want(status, "GET "+path)
	}

	log := c.Requests()
	equal(t, "requests logged", len(log), 6)
	equal(t, "query", log[0].Query.Get("x"), "1")
	equal(t, "body", string(log[1].Body), `{"name":"b"}`)
	for i, r := range c.RequestsTo("GET", "/agents/*") {
		equal(t, "logged status", r.Status, statuses[i])
	}

	c.Inject(Fault{Hook: func(r Request) { c.quiet().want(200, "PUT "+r.Path, `{"name":"edited"}`) }})
	c.want(200, "GET "+path).has("data.name", "edited")
	c.ClearFaults()
	c.Inject(Fault{Effect: NoEcho})
	equal(t, "echo", c.want(200, "GET /atp/v3/capabilities").header.Get(versionHeader), "")
}

func TestEndlessBody(t *testing.T) {
	t.Parallel()
	c := start(t, Options{})
	c.Inject(Fault{Effect: Endless})
	r, err := c.open("GET /agents", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Body.Close()
	if _, err := io.CopyN(io.Discard, r.Body, 8<<20); err != nil {
		t.Errorf("the body ended: %v", err)
	}
}

func TestRateLimitAndLatency(t *testing.T) {
	t.Parallel()
	const latency = 20 * time.Millisecond
	c := start(t, Options{RateLimit: 1, Latency: latency})
	began := time.Now()
	c.want(200, "GET /up")
	if took := time.Since(began); took < latency {
		t.Errorf("the request took only %v", took)
	}
	eventually(t, "a request is throttled", func() bool {
		r, _ := c.try("GET /up", nil)
		return r.status == 429 && r.header.Get("Retry-After") == "1"
	})
	c.quiet().want(200, "GET /up")
}
