//go:build unix

package tooling

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-envai/internal/envaiclient"
)

const testSigner, testPassword = signer("key"), "correct horse battery"

// rig is a Server for the tool "tool", before a gateway that takes any answer.
type rig struct {
	*Server
	t        *testing.T
	dir      string // $DIR in scripts
	answers  chan envaiclient.ToolOutput
	failures chan Failure
	aborts   chan error
	withheld atomic.Pointer[[]string]
}

func newRig(t *testing.T, script, claimsDir string) *rig {
	t.Helper()
	r := &rig{t: t, dir: t.TempDir(), answers: make(chan envaiclient.ToolOutput, 20), failures: make(chan Failure, 20), aborts: make(chan error, 20)}
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Envai-Contract-Version", "3")
		switch filepath.Base(req.URL.Path) {
		case "jwks.json":
			_ = json.NewEncoder(w).Encode(envaiclient.JWKS{Keys: []envaiclient.JWK{testSigner.published()}})
		case "tool":
			_, _ = w.Write([]byte(`{"data":{"id":"t","name":"tool","timeout_seconds":60,"parameters":{"type":"object","properties":{"n":{"type":"integer"},"any":[]}}}}`))
		case "tool-output":
			var answer envaiclient.ToolOutput
			_ = json.NewDecoder(req.Body).Decode(&answer)
			r.answers <- answer
			w.WriteHeader(http.StatusNoContent)
		}
	}))
	t.Cleanup(gateway.Close)
	client, err := envaiclient.New(envaiclient.Config{BaseURL: gateway.URL, APIKey: "envai_sk_test", Email: "a@example.com", Password: testPassword})
	if err != nil {
		t.Fatal(err)
	}
	r.Server, err = NewRegistry(client).NewServer(t.Context(), Config{
		Handlers:   map[string]Handler{"tool": {Command: []string{"sh", "-c", script}, Env: map[string]string{"DIR": r.dir, "TOKEN": "hunter2"}}},
		ClaimsDir:  claimsDir,
		OnFailure:  func(f Failure) { r.failures <- f },
		OnWithheld: func(names []string) { r.withheld.Store(&names) },
		Abort:      func(err error) { r.aborts <- err },
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Wait)
	return r
}

func (r *rig) request(callID, tool, arguments string) {
	r.t.Helper()
	if err := r.Serve(r.t.Context(), "cht_1", testSigner.request(callID, tool, arguments)); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) call(tool, arguments string) envaiclient.ToolOutput {
	r.t.Helper()
	r.request("tc_1", tool, arguments)
	r.Wait()
	if len(r.answers) != 1 {
		r.t.Fatalf("%d answers and %d aborts", len(r.answers), len(r.aborts))
	}
	return <-r.answers
}

// lines gives what a script has written to $DIR/log.
func (r *rig) lines() []string {
	log, _ := os.ReadFile(filepath.Join(r.dir, "log"))
	return strings.Fields(string(log))
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for limit := time.Now().Add(30 * time.Second); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("still waiting until %s", what)
		}
	}
}

func (r *rig) awaitLoggedProcessesGone() {
	r.t.Helper()
	for _, pid := range r.lines() {
		eventually(r.t, "process "+pid+" has gone", func() bool {
			state, err := exec.CommandContext(r.t.Context(), "ps", "-o", "stat=", "-p", pid).Output()
			_, notListed := errors.AsType[*exec.ExitError](err)
			return notListed || strings.HasPrefix(string(state), "Z")
		})
	}
}

func TestEveryCallIsAnswered(t *testing.T) {
	const child = `sleep 600 & echo $! >>"$DIR/log"; `
	for name, c := range map[string]struct {
		script, tool, arguments, want string
		isError                       bool
	}{
		"input and call id": {`cat; printf ' %s' "$ENVAI_CALL_ID"`, "tool", `{"any":"$(id); é"}`, `{"any":"$(id); é"} tc_1`, false},
		"input unread":      {`echo ok`, "tool", `{"any":"` + strings.Repeat("x", 1<<20) + `"}`, "ok\n", false},
		"largest output":    {`yes | head -c 131072`, "tool", `{}`, strings.Repeat("y\n", 65536), false},
		"child left":        {child + `echo ok`, "tool", `{}`, "ok\n", false},
		"noisy":             {`yes | head -c 9000000 >&2; echo ok`, "tool", `{}`, "ok\n", false},
		"unlisted":          {`echo ran`, "other", `{}`, "tool_unavailable", true},
		"unfit":             {`echo ran`, "tool", `{"n":"1"}`, "at '/n': got string, want integer", true},
		"failure":           {`echo partial; exit 3`, "tool", `{}`, `{"code":"tool_failed","message":"exit status 3"}`, true},
		"empty":             {`echo`, "tool", `{}`, "empty", true},
		"not text":          {`printf '\377'`, "tool", `{}`, "UTF-8", true},
		"one byte over":     {`yes | head -c 131073`, "tool", `{}`, "larger than 128 KiB", true},
		"flood":             {child + `yes`, "tool", `{}`, "larger than 128 KiB", true},
		"hang":              {child + `trap '' TERM; wait`, "tool", `{}`, "tool_timeout", true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, c.script, "")
			if name == "hang" {
				r.tools["tool"].timeLimit = 500 * time.Millisecond
			}
			got := r.call(c.tool, c.arguments)
			if got.IsError != c.isError || got.Output != c.want && (!c.isError || !strings.Contains(got.Output, c.want)) {
				t.Errorf("got %.200q (error: %t), want %.200q", got.Output, got.IsError, c.want)
			}
			r.awaitLoggedProcessesGone()
		})
	}
}

func TestADetachedChildDoesNotHoldUpTheAnswer(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip(err)
	}
	r := newRig(t, `setsid sh -c 'echo $$ >"$DIR/log"; while echo >&2; do sleep 0.1; done' & until [ -s "$DIR/log" ]; do sleep 0.01; done; echo ok`, "")
	if got := r.call("tool", `{}`); !got.IsError || !strings.Contains(got.Output, "detached") {
		t.Errorf("got %+v", got)
	}
	r.awaitLoggedProcessesGone()
}

func TestSecretsStayWhereTheyBelong(t *testing.T) {
	t.Setenv("ENVAI_API_KEY", "one")
	t.Setenv("TF_VAR_key", "envai_sk_another")
	t.Setenv("TF_VAR_login", `{password="`+testPassword+`"}`)
	t.Setenv("HARMLESS", "kept")
	t.Setenv("ENVAI_BASE_URL", "url")
	t.Setenv("TOKEN", "envai_sk_replaced")
	r := newRig(t, `echo "$ENVAI_API_KEY$TF_VAR_key$TF_VAR_login$HARMLESS $ENVAI_BASE_URL $TOKEN"`, "")
	if got := r.call("tool", `{}`); got.Output != "kept url hunter2\n" {
		t.Errorf("the command saw %q", got.Output)
	}
	if notice := DescribeWithheld(*r.withheld.Load()); !strings.Contains(notice, "without them: TF_VAR_key, TF_VAR_login.") {
		t.Errorf("the notice is %q", notice)
	}

	r = newRig(t, `echo "bad token $TOKEN" >&2; exit 1`, "")
	if answer, failure := r.call("tool", `{}`), <-r.failures; strings.Contains(answer.Output, "token") || failure.Stderr != "bad token ***\n" {
		t.Errorf("the agent got %q, and the user %q", answer.Output, failure.Stderr)
	}
}

const untilReleased = `echo $$ >>"$DIR/log"; until [ -e "$DIR/go" ]; do sleep 0.01; done; echo ok`

func (r *rig) release() {
	r.t.Helper()
	if err := os.WriteFile(filepath.Join(r.dir, "go"), nil, 0o600); err != nil {
		r.t.Fatal(err)
	}
}

func TestFourAtATimeAndOncePerCall(t *testing.T) {
	t.Parallel()
	r := newRig(t, untilReleased, "")
	for i := range 20 {
		r.request("tc_"+strconv.Itoa(i%10), "tool", `{}`)
	}
	eventually(t, "four have started", func() bool { return len(r.lines()) >= 4 })
	// This round trip gives a fifth the time to start.
	r.request("tc_unlisted", "other", `{}`)
	<-r.answers
	if started := len(r.lines()); started != 4 {
		t.Errorf("%d ran at once", started)
	}
	r.release()
	r.Wait()
	if len(r.lines()) != 10 || len(r.answers) != 10 {
		t.Errorf("10 calls gave %d runs and %d answers", len(r.lines()), len(r.answers))
	}
}

func TestAResultStopsTheCommand(t *testing.T) {
	t.Parallel()
	r := newRig(t, untilReleased, "")
	r.request("tc_1", "tool", `{}`)
	eventually(t, "it has started", func() bool { return len(r.lines()) == 1 })
	r.Resolved("tc_1")
	r.Resolved("tc_2")
	r.request("tc_2", "tool", `{}`)
	r.Wait()
	r.awaitLoggedProcessesGone()
	if len(r.lines()) != 1 || len(r.answers) != 0 {
		t.Errorf("%d runs and %d answers", len(r.lines()), len(r.answers))
	}
}

func TestASecondClaimantWaitsForTheFirstsAnswer(t *testing.T) {
	t.Parallel()
	claims := t.TempDir()
	first, second := newRig(t, untilReleased, claims), newRig(t, untilReleased, claims)
	first.request("tc_1", "tool", `{"any":"private"}`)
	eventually(t, "the first has started", func() bool { return len(first.lines()) == 1 })

	soon, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := second.disk.claim(soon, "cht_1", "tc_1"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("while the first runs, a claim gave %v", err)
	}
	first.release()
	got := second.call("tool", `{"any":"private"}`)
	if len(first.answers) != 1 || !got.IsError || len(second.lines()) != 0 {
		t.Errorf("the first gave %d answers; the second ran %d times and gave %+v", len(first.answers), len(second.lines()), got)
	}
	first.Wait()
	entries, _ := os.ReadDir(claims)
	if content, err := os.ReadFile(filepath.Join(claims, "cht_1.tc_1.claim")); err != nil || len(content) != 0 || len(entries) != 1 {
		t.Errorf("the directory holds %v; the claim holds %q (%v)", entries, content, err)
	}
}

func TestDamagedClaimsFailClosed(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func(claim string) error{
		"garbage":        func(claim string) error { return os.WriteFile(claim, []byte("\x00\xff"), 0) },
		"directory":      func(claim string) error { return os.Mkdir(claim, 0o700) },
		"dangling link":  func(claim string) error { return os.Symlink(claim+".gone", claim) },
		"directory gone": func(claim string) error { return os.Remove(filepath.Dir(claim)) },
	} {
		claims := filepath.Join(t.TempDir(), "claims")
		r := newRig(t, `echo ran | tee "$DIR/log"`, claims)
		if err := damage(filepath.Join(claims, "cht_1.tc_1.claim")); err != nil {
			t.Fatal(err)
		}
		r.request("tc_1", "tool", `{}`)
		r.Wait()
		if len(r.lines()) != 0 || len(r.failures)+len(r.aborts) != 1 {
			t.Errorf("%s: %d runs, %d failures, %d aborts", name, len(r.lines()), len(r.failures), len(r.aborts))
		}
	}
}
