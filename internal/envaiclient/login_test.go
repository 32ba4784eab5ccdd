package envaiclient

import (
	"net/http"
	"sync"
	"testing"

	"terraform-provider-envai/internal/sandbox"
)

// loginOnly returns a sandbox and a client that has its login and no API key.
func loginOnly(t *testing.T, change func(*Config)) (*sandbox.Server, *Client) {
	t.Helper()
	server, err := sandbox.Start(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	config := Config{BaseURL: server.URL, ProjectID: server.Credentials.ProjectID, Email: server.Credentials.Email, Password: server.Credentials.Password}
	change(&config)
	return server, mustNew(t, config)
}

func TestLoginAloneManagesKeys(t *testing.T) {
	server, c := loginOnly(t, func(*Config) {})
	server.Inject(sandbox.Fault{Method: http.MethodPost, Path: "/api-keys", Times: 1, Status: statusCSRFMismatch})
	var creates sync.WaitGroup
	for range 5 {
		creates.Go(func() {
			key, err := c.CreateAPIKey(t.Context(), APIKeyFields{Name: new("ci"), ExpiresIn: new("1h")})
			if err != nil || key.ExpiresAt == nil || c.Redact(key.Token) != redacted {
				t.Errorf("key %s: %v", key.ID, err)
			}
		})
	}
	creates.Wait()
	if keys, err := c.ListAPIKeys(t.Context()); len(keys) != 6 {
		t.Errorf("%d keys, want the sandbox's own and 5 more: %v", len(keys), err)
	}
	wantError(t, errorOf(c.Capabilities(t.Context())), "set api_key")

	last := server.RequestsTo(http.MethodPost, "/api-keys")[5]
	cookies, _ := http.ParseCookie(last.Header.Get("Cookie"))
	if c.Redact(cookies[0].Value) != redacted || c.Redact(last.Header.Get(csrfHeader)) != redacted {
		t.Error("the cookie or the CSRF token could be printed")
	}

	if err := c.Close(t.Context()); err != nil {
		t.Error(err)
	}
	if in, out := server.RequestsTo(http.MethodPost, "/auth/login"), server.RequestsTo(http.MethodDelete, "/auth/session"); len(in) != 1 || len(out) != 1 {
		t.Errorf("signed in %d times and out %d times", len(in), len(out))
	}
}

func TestFailedSignInIsTriedOnceAndIsNotTheKeysFailure(t *testing.T) {
	for _, status := range []int{401, 404, 422} {
		server, c := loginOnly(t, func(*Config) {})
		server.Inject(sandbox.Fault{Path: "/auth/login", Status: status})
		for range 3 {
			_, err := c.CreateAPIKey(t.Context(), APIKeyFields{Name: new("ci")})
			wantError(t, err, "signing in")
			if IsOutcomeUnknown(err) || IsValidation(err) || IsNotFound(err) {
				t.Errorf("taken for the create's own error: %v", err)
			}
		}
		if err := c.Close(t.Context()); err != nil || len(server.Requests()) != 2 {
			t.Errorf("%d requests, want one for the CSRF token and one to sign in: %v", len(server.Requests()), err)
		}
	}
}

func inParallel(n int, call func()) {
	var calls sync.WaitGroup
	for range n {
		calls.Go(call)
	}
	calls.Wait()
}

func signIns(server *sandbox.Server) int {
	return len(server.RequestsTo(http.MethodPost, "/auth/login"))
}

func TestWrongPasswordIsTriedOnce(t *testing.T) {
	server, c := loginOnly(t, func(config *Config) { config.Password, config.MaxRetries = "mistyped", DefaultMaxRetries })
	for range 2 {
		inParallel(5, func() { wantError(t, errorOf(c.ListAgents(t.Context())), "signing in with login", "HTTP 401") })
	}
	if got := signIns(server); got != 1 {
		t.Errorf("the password was tried %d times", got)
	}
}

func TestSignInOutlastsAGatewayError(t *testing.T) {
	for name, fault := range map[string]sandbox.Fault{
		"refused":    {Path: "/auth/login", Times: 1, Effect: sandbox.ProxyPage},
		"reply lost": {Path: "/auth/login", Times: 1, Effect: sandbox.ProxyPage, AfterWrite: true},
	} {
		server, c := loginOnly(t, func(config *Config) { config.MaxRetries = 1 })
		server.Inject(fault)
		if _, err := c.ListAPIKeys(t.Context()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}

	// Without retries the first call fails, and the next one signs in.
	server, c := loginOnly(t, func(*Config) {})
	server.Inject(sandbox.Fault{Path: "/auth/login", Times: 1, Effect: sandbox.ProxyPage})
	wantError(t, errorOf(c.ListAPIKeys(t.Context())), "signing in", "502")
	if _, err := c.ListAPIKeys(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestAnExpiredSessionIsRenewedOnceForAllCalls(t *testing.T) {
	for _, quirks := range []sandbox.Quirks{{}, {CSRFCheckedFirst: true}} {
		server, c := loginOnly(t, func(*Config) {})
		server.SetQuirks(quirks)
		const rounds, calls = 4, 8
		for range rounds {
			inParallel(calls, func() {
				if _, err := c.CreateWorkspace(t.Context(), WorkspaceFields{Name: new("w")}); err != nil {
					t.Error(err)
				}
			})
			server.ExpireSessions()
		}
		workspaces, err := c.ListWorkspaces(t.Context())
		if err != nil || len(workspaces) != rounds*calls || signIns(server) != rounds+1 {
			t.Errorf("%+v: %d workspaces after %d sign-ins: %v", quirks, len(workspaces), signIns(server), err)
		}
	}
}

func TestASessionThatNeverWorksIsNotRenewedForEveryCall(t *testing.T) {
	server, c := loginOnly(t, func(*Config) {})
	server.Inject(sandbox.Fault{Path: "/agents", Status: http.StatusUnauthorized})
	for range 10 {
		wantError(t, errorOf(c.ListAgents(t.Context())), "HTTP 401")
	}
	if got := signIns(server); got != maxUnusableSessions {
		t.Errorf("signed in %d times", got)
	}
}

func TestCallsOnALoginRunInParallel(t *testing.T) {
	server, c := loginOnly(t, func(*Config) {})
	const calls = 4
	var arrived sync.WaitGroup
	arrived.Add(calls)
	// No call is answered until all have arrived.
	server.Inject(sandbox.Fault{Path: "/agents", Hook: func(sandbox.Request) { arrived.Done(); arrived.Wait() }})
	inParallel(calls, func() {
		if _, err := c.ListAgents(t.Context()); err != nil {
			t.Error(err)
		}
	})
}

func TestKeysWithoutLoginSayWhatToSet(t *testing.T) {
	wantError(t, errorOf(serve(t, Config{}, drop).client.ListAPIKeys(t.Context())), "set login")
}
