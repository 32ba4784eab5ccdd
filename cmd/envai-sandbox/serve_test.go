package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// running is the command, started in this process.
type running struct {
	t   *testing.T
	env map[string]string
	// stop interrupts the command and returns its exit status.
	stop func() int

	mu     sync.Mutex
	stderr strings.Builder
}

func (r *running) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stderr.Write(p)
}

func (r *running) log() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stderr.String()
}

func launch(t *testing.T, args ...string) *running {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	output, stdout := io.Pipe()
	exited := make(chan int, 1)
	r := &running{t: t, env: map[string]string{}, stop: sync.OnceValue(func() int {
		interrupt()
		return <-exited
	})}
	t.Cleanup(func() { r.stop() })
	go func() {
		defer stdout.Close()
		exited <- run(ctx, args, stdout, r)
	}()
	for lines := bufio.NewScanner(output); len(r.env) < 5; {
		if !lines.Scan() {
			t.Fatalf("it did not start: %s", r.log())
		}
		name, value, _ := strings.Cut(strings.TrimPrefix(lines.Text(), "export "), "=")
		r.env[name] = value
	}
	go io.Copy(io.Discard, output) //nolint:errcheck // It ends with the command.
	return r
}

// send returns the body of the reply to a line such as "GET /models".
func (r *running) send(line, body string) string {
	r.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequestWithContext(r.t.Context(), method, r.env["ENVAI_BASE_URL"]+"/api/v1"+path, strings.NewReader(body))
	if err != nil {
		r.t.Fatal(err)
	}
	request.Close = true
	request.Header = http.Header{
		"Authorization": {"Bearer " + r.env["ENVAI_API_KEY"]}, "Content-Type": {"application/json"}, "X-Envai-Contract-Version": {"3"},
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		r.t.Fatal(err)
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	return string(reply)
}

func (r *running) create(path, body string) string {
	r.t.Helper()
	var reply struct{ Data struct{ ID string } }
	if text := r.send("POST "+path, body); json.Unmarshal([]byte(text), &reply) != nil || reply.Data.ID == "" {
		r.t.Fatalf("POST %s: %s", path, text)
	}
	return reply.Data.ID
}

func TestARestartKeepsObjectsCredentialsAndAddress(t *testing.T) {
	state := filepath.Join(t.TempDir(), "sandbox.state")
	first := launch(t, "-state", state)
	id := first.create("/workspaces", `{"name":"kept"}`)
	first.stop()

	second := launch(t, "-state", state)
	if !maps.Equal(first.env, second.env) || !strings.Contains(second.send("GET /workspaces/"+id, ""), `"kept"`) {
		t.Errorf("after a restart the variables are %v and were %v, or the workspace is lost", second.env, first.env)
	}
}

func TestTheLogHasNoSecret(t *testing.T) {
	sandbox := launch(t, "-log")
	key, password := sandbox.env["ENVAI_API_KEY"], sandbox.env["ENVAI_PASSWORD"]
	id := sandbox.create("/workspaces", `{"name":"private"}`)
	sandbox.send("GET /workspaces/"+id+"/files?path=/a%0Ab%1B.md&token=private", "")
	sandbox.send("POST /auth/login", fmt.Sprintf(`{"password":%q}`, password))
	sandbox.send("GET /agents/"+key, "")

	log := sandbox.log()
	for _, want := range []string{"POST /api/v1/workspaces 201\n", `/files?path="/a\nb\x1b.md" 422`, "POST /api/v1/auth/login 419", "/agents/[redacted] 404"} {
		if !strings.Contains(log, want) {
			t.Errorf("the log lacks %q:\n%s", want, log)
		}
	}
	for _, secret := range []string{key[len(key)-20:], password, "private"} {
		if strings.Contains(log, secret) {
			t.Errorf("the log has %q:\n%s", secret, log)
		}
	}
}

func TestAnEditedTurnsFileIsPlayed(t *testing.T) {
	file := filepath.Join(t.TempDir(), "turns.yaml")
	save := func(text string) {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save("turns: [{cost_usd: 1.25, steps: [{say: Hello}]}]")
	sandbox := launch(t, "-turns", file)
	agent := sandbox.create("/agents", `{"name":"lead","mode":"primary","system_prompt":"Lead."}`)
	team := sandbox.create("/teams", fmt.Sprintf(`{"name":"team","orchestrator_id":%q}`, agent))
	chats := "/workspaces/" + sandbox.create("/workspaces", `{"name":"w"}`) + "/chats"

	for _, step := range []struct{ script, wantCost, wantLog string }{
		{"turns: [{cost_usd: 2.25, steps: [{say: Hello}]}]", "2.25", "reloaded " + file},
		{"turns: [{", "2.25", "keeping the earlier turns"},
		{"turns: [{cost_usd: 3.25, steps: [{say: Hello}]}]", "3.25", "reloaded " + file},
	} {
		save(step.script)
		chat := sandbox.create(chats, fmt.Sprintf(`{"team_id":%q}`, team))
		sandbox.send("POST /atp/v3/chats/"+chat+"/messages", `{"message":"Hi"}`)
		var completions string
		for deadline := time.Now().Add(30 * time.Second); !strings.Contains(completions, `"succeeded"`); {
			if time.Now().After(deadline) {
				t.Fatalf("the turn did not end: %s", completions)
			}
			completions = sandbox.send("GET "+chats+"/"+chat+"/completions", "")
		}
		if !strings.Contains(completions, step.wantCost) || !strings.Contains(sandbox.log(), step.wantLog) {
			t.Errorf("with %q, want the cost %s and %q in the log; got %s\n%s", step.script, step.wantCost, step.wantLog, completions, sandbox.log())
		}
	}
}
