package acctest

import (
	"context"
	"os"
	"strconv"
	"testing"

	"terraform-provider-envai/internal/sandbox"
)

func isLive() bool { return os.Getenv(testVariable+"LIVE") == "1" }

func allowsHTTP() bool {
	allowed, _ := strconv.ParseBool(os.Getenv("ENVAI_ALLOW_HTTP"))
	return allowed
}

// Any returns a default sandbox, or in a live run the server at
// ENVAI_BASE_URL. The test must make every name with Name, leave Sandbox
// alone, and expect other people's objects in the project.
func Any(t testing.TB) *Env {
	t.Helper()
	if !isLive() {
		return New(t, sandbox.Options{})
	}
	begin(t)
	env := connect(t, os.Getenv("ENVAI_BASE_URL"), sandbox.Credentials{
		APIKey: os.Getenv("ENVAI_API_KEY"), ProjectID: os.Getenv("ENVAI_PROJECT_ID"),
		Email: os.Getenv("ENVAI_EMAIL"), Password: os.Getenv("ENVAI_PASSWORD"),
	})
	env.variables["ENVAI_ALLOW_HTTP"] = strconv.FormatBool(allowsHTTP())
	t.Cleanup(func() {
		if _, err := env.sweep(context.Background(), env.prefix); err != nil {
			t.Errorf("sweeping %s*: %v", env.prefix, err)
		}
	})
	return env
}

// EachServer is EachSandbox for a test that keeps Any's rules, so that a live run includes it.
func EachServer(t *testing.T, test func(*testing.T, *Env)) {
	t.Helper()
	if !isLive() {
		EachSandbox(t, test)
		return
	}
	t.Run("live", func(t *testing.T) { test(t, Any(t)) })
}

// Billed skips a test that would spend money on a live server, unless ENVAI_TEST_BILLED=1.
func (e *Env) Billed(t testing.TB) {
	t.Helper()
	if e.Sandbox == nil && os.Getenv(testVariable+"BILLED") != "1" {
		t.Skip("a turn on a live server is billed; BILLED=1 allows it")
	}
}
