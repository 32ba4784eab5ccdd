package soak

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// shortTimeout is the request_timeout of an apply that meets slow replies.
const shortTimeout = time.Second

// A mishap is one way for a request to go wrong. None of these forges an answer
// that Envai itself could give in good faith, such as not_found for one object.
type mishap struct {
	name string
	sandbox.Fault
}

var (
	// refusals come in place of running the request.
	refusals = []mishap{
		{"dropped before", sandbox.Fault{Effect: sandbox.Drop}},
		{"429", sandbox.Fault{Status: http.StatusTooManyRequests}},
		{"429 with Retry-After", sandbox.Fault{Status: http.StatusTooManyRequests, RetryAfter: "1"}},
		{"500 before", sandbox.Fault{Status: http.StatusInternalServerError}},
		{"503 before", sandbox.Fault{Status: http.StatusServiceUnavailable}},
	}
	// false404s could be taken for proof that an object is gone.
	false404s = []mishap{
		{"proxy's 404", sandbox.Fault{Effect: sandbox.ProxyPage, Status: http.StatusNotFound}},
		{"gateway's JSON 404", sandbox.Fault{Effect: sandbox.RawReply, Status: http.StatusNotFound, Body: `{"message":"no route"}`}},
	}
	// impostures could be taken for an empty list, or for success.
	impostures = []mishap{
		{"login page", sandbox.Fault{Effect: sandbox.LoginPage}},
		{"redirect", sandbox.Fault{Effect: sandbox.Redirect}},
		{"empty JSON", sandbox.Fault{Effect: sandbox.RawReply, Body: `{"data":null}`}},
		{"401", sandbox.Fault{Status: http.StatusUnauthorized}},
		{"403", sandbox.Fault{Status: http.StatusForbidden}},
	}
	// losses come after the request has run.
	losses = []mishap{
		{"dropped after", sandbox.Fault{Effect: sandbox.Drop, AfterWrite: true}},
		{"500 after", sandbox.Fault{Status: http.StatusInternalServerError, AfterWrite: true}},
		{"proxy's 502 after", sandbox.Fault{Effect: sandbox.ProxyPage, AfterWrite: true}},
		{"proxy's 504 after", sandbox.Fault{Effect: sandbox.ProxyPage, Status: http.StatusGatewayTimeout, AfterWrite: true}},
		{"cut off", sandbox.Fault{Effect: sandbox.CutOff}},
	}
	delays = []mishap{
		{"slow", sandbox.Fault{Delay: shortTimeout / 5}},
		{"answered too late", sandbox.Fault{Delay: shortTimeout * 3 / 2, AfterWrite: true}},
		{"run just after the timeout", sandbox.Fault{Delay: shortTimeout * 6 / 5}},
		{"run long after the timeout", sandbox.Fault{Delay: shortTimeout * 3}},
	}
)

func pickMishap(d dice, groups ...[]mishap) mishap { return pick(d, pick(d, groups...)...) }

// routes has the paths of each type's requests.
var routes = [][]string{
	{"/workspaces", "/workspaces/*"},
	{"/tools", "/tools/*"},
	{"/agents", "/agents/*"},
	{"/teams", "/teams/*"},
	{"/api-keys", "/api-keys/*"},
	{"/projects/*/skills", "/projects/*/skills/*"},
	{"/workspaces/*/files"},
	{"/workspaces/*/files/sources", "/workspaces/*/files/sources/*", "/workspaces/*/wiki/outbox/files"},
	{"/workspaces/*/chats", "/workspaces/*/chats/*"},
}

// storm is the trouble that one apply meets.
type storm struct {
	faults []sandbox.Fault
	// afterPlan, if set, runs between the plan and its apply. Then applyFaults are added.
	afterPlan   func()
	applyFaults []sandbox.Fault
	// settings is the provider block.
	settings fields
	// failedConversion has the wiki fail to convert one upload.
	failedConversion bool
	// wrongKey has the apply use another project's credentials.
	wrongKey bool

	mu      sync.Mutex
	delayed []string // request ids
	rivals  []string // ids of the objects that other people made during the apply
}

// spoilWrites draws a storm that about half of the kinds of write run into.
func (tr *trial) spoilWrites(d dice) *storm {
	s := &storm{settings: fields{"max_retries": d.IntN(3)}, failedConversion: d.oneIn(6)}
	mishaps := [][]mishap{refusals, false404s, impostures, losses, losses, losses}
	if d.oneIn(3) {
		s.settings["request_timeout"] = shortTimeout.String()
		mishaps = append(mishaps, delays, delays)
	}

	if tr.meets(rivalCreates) {
		s.faults = append(s.faults, tr.rivalCreate(s, pick(d, workspace, apiKey)))
	}
	for _, paths := range routes {
		for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodDelete} {
			if !d.oneIn(2) {
				continue
			}
			// An outage that starts with the write spoils reading it back too.
			var outage []sandbox.Fault
			if d.oneIn(4) {
				outage = tr.aim(s, pickMishap(d, false404s, impostures), http.MethodGet, paths, 0, 3, nil)
			}
			m, skip, times := pickMishap(d, mishaps...), pick(d, 0, 0, 1), pick(d, 1, 1, 2)
			s.faults = append(s.faults, tr.aim(s, m, method, paths, skip, times, outage)...)
		}
	}
	return s
}

// spoilReads may add trouble for the refresh and the sign-in.
func (tr *trial) spoilReads(d dice, s *storm) {
	m := pickMishap(d, refusals, false404s, impostures, losses, delays)
	switch d.IntN(10) {
	case 0, 1, 2:
		m = pickMishap(d, false404s, false404s, impostures)
		for range 2 {
			s.faults = append(s.faults, tr.aim(s, m, http.MethodGet, pick(d, routes...), pick(d, 0, 0, 0, 1), 0, nil)...)
		}
	case 3, 4, 5:
		s.faults = append(s.faults, tr.aim(s, m, http.MethodGet, []string{""}, d.IntN(30), 1+d.IntN(4), nil)...)
	case 6:
		s.faults = append(s.faults, tr.aim(s, m, "", []string{"/auth/*"}, d.IntN(8), 1, nil)...)
	case 7:
		// With an empty state, nothing could tell that the key is the wrong one.
		s.wrongKey = len(tr.readState(tr.cli)) > 0
	}
}

// spoilEveryRoute may put a proxy with a wrong prefix in front of the plan, or of its apply.
func (tr *trial) spoilEveryRoute(d dice, s *storm) {
	if !tr.meets(wrongPrefix) || d.oneIn(2) {
		return
	}
	everywhere := mishap{"Envai's 404 on every route", sandbox.Fault{Status: http.StatusNotFound, Type: "not_found"}}
	faults := tr.aim(s, everywhere, "", []string{""}, 0, 0, nil)
	// It is the only fault, because the earliest one that matches a request fires.
	if s.faults, s.wrongKey = nil, false; d.oneIn(2) {
		s.faults = faults
	} else {
		s.applyFaults = faults
	}
}

// rivalCreate loses the first create of a type whose names need not be unique.
// While the provider waits for the reply, somebody else makes an object of that name.
func (tr *trial) rivalCreate(s *storm, k kind) sandbox.Fault {
	return sandbox.Fault{
		Method: http.MethodPost, Path: map[kind]string{workspace: "/workspaces", apiKey: "/api-keys"}[k], Times: 1,
		Effect: sandbox.ProxyPage, Status: http.StatusGatewayTimeout,
		Hook: func(r sandbox.Request) {
			var sent struct{ Name string }
			require.NoError(tr.t, json.Unmarshal(r.Body, &sent))
			tr.t.Logf("  fault: POST %s: 504 before, and somebody else creates %q", r.Path, sent.Name)
			id := tr.plant(&block{kind: k, name: sent.Name})
			s.mu.Lock()
			defer s.mu.Unlock()
			s.rivals = append(s.rivals, id)
		},
	}
}

// noteRivals records what other people made during an apply, which must have survived it.
func (tr *trial) noteRivals(s *storm, now view) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range s.rivals {
		rival, exists := now.server[id]
		if !exists {
			tr.t.Fatalf("RIVAL DELETED: somebody else made %s during the apply, and it is gone", id)
		}
		tr.unmanaged[id] = rival
	}
}

// sawWrite reports whether the last apply got past its plan.
func (tr *trial) sawWrite() bool {
	return slices.ContainsFunc(tr.env.Sandbox.Requests(), func(r sandbox.Request) bool {
		return r.Method != http.MethodGet && !strings.HasPrefix(r.Path, "/auth/")
	})
}

// aim makes a mishap befall requests to any of the paths, and set off further faults when it does.
func (tr *trial) aim(s *storm, m mishap, method string, paths []string, skip, times int, then []sandbox.Fault) (faults []sandbox.Fault) {
	m.Method, m.Skip, m.Times = method, skip, times
	m.Hook = func(r sandbox.Request) {
		tr.t.Logf("  fault: %s %s: %s", r.Method, r.Path, m.name)
		tr.env.Sandbox.Inject(then...)
		if m.Delay > 0 {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.delayed = append(s.delayed, r.ID)
		}
	}
	for _, m.Path = range paths {
		faults = append(faults, m.Fault)
	}
	return faults
}

// during runs a command in the storm, and returns once the server has finished every late request.
func (tr *trial) during(s *storm, command func()) {
	server := tr.env.Sandbox
	if s.wrongKey {
		tr.t.Log("  fault: another project's credentials")
		defer maps.Copy(tr.cli.Env, maps.Clone(tr.cli.Env))
		other := server.NewProject()
		tr.cli.Env["ENVAI_API_KEY"], tr.cli.Env["ENVAI_EMAIL"], tr.cli.Env["ENVAI_PASSWORD"] = other.APIKey, other.Email, other.Password
	}
	if s.failedConversion {
		server.InjectWiki(sandbox.WikiFault{Stage: sandbox.Conversion, Times: 1})
	}
	server.ResetRequests()
	server.Inject(s.faults...)
	command()
	server.ClearFaults()

	for slices.ContainsFunc(server.Requests(), s.isHolding) {
		time.Sleep(20 * time.Millisecond)
	}
}

func (s *storm) isHolding(r sandbox.Request) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return r.Status == 0 && slices.Contains(s.delayed, r.ID)
}
