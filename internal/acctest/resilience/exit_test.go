//go:build unix

package resilience

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// eventually stops the test unless done becomes true. The limit is not a measure of speed.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting until %s", what)
		}
	}
}

// countRunKeys counts the keys named "run", and those of them that still work.
func countRunKeys(t *testing.T, env *acctest.Env) (made, live int) {
	t.Helper()
	for _, key := range require.OK(env.API.ListAPIKeys(t.Context()))(t) {
		if key.Name == "run" {
			made++
			if key.RevokedAt == nil {
				live++
			}
		}
	}
	return made, live
}

// keyInUse holds an ephemeral key open for as long as its provisioner runs.
func keyInUse(command string) string {
	return `
ephemeral "envai_api_key" "run" { name = "run" }
resource "terraform_data" "user" {
  provisioner "local-exec" {
    command     = "` + command + `"
    environment = { TOKEN = ephemeral.envai_api_key.run.token }
  }
}`
}

func TestAccFailedRunRevokesItsEphemeralKey(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		// The first revocation ends the plan. The second takes longer than Terraform lets a provider take to exit.
		env.Sandbox.Inject(sandbox.Fault{Method: http.MethodDelete, Path: "/api-keys/*", Skip: 1, Times: 1, Status: http.StatusTooManyRequests, RetryAfter: "3"})
		cli.Write("main.tf", keyInUse("exit 1"))
		cli.Run("apply", "-auto-approve").Expect(t, 1, "local-exec provisioner error")
		if made, live := countRunKeys(t, env); made != 2 || live != 0 {
			t.Errorf("%d keys were made and %d still work, want 2 and 0", made, live)
		}
	})
}

// stops are the ways in which a run is stopped from outside.
var stops = map[string]func(*acctest.Process){
	"Ctrl-C":             func(p *acctest.Process) { p.SignalGroup(syscall.SIGINT) },
	"SIGTERM":            func(p *acctest.Process) { p.SignalGroup(syscall.SIGTERM) },
	"SIGTERM to the CLI": func(p *acctest.Process) { p.Signal(syscall.SIGTERM) },
	"SIGKILL to the CLI": func(p *acctest.Process) { p.Signal(syscall.SIGKILL) },
	"SIGQUIT":            func(p *acctest.Process) { p.SignalGroup(syscall.SIGQUIT) },
	"closed terminal":    func(p *acctest.Process) { p.SignalGroup(syscall.SIGHUP) },
}

func TestAccStoppedRunLeavesNoKeyToolOrChat(t *testing.T) {
	t.Parallel()
	options := sandbox.Options{PingInterval: 100 * time.Millisecond, Turns: []sandbox.Turn{{Steps: []sandbox.Step{{Tool: "slow", Args: "{}"}}}}}
	acctest.EachCLI(t, options, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		cli.Write("base.tf", strings.Replace(baseConfig, `"Lead."`, `"Lead."`+"\n  external_tools_enabled = [envai_tool.slow.name]", 1)+`
resource "envai_tool" "slow" {
  name       = "slow"
  parameters = jsonencode({ type = "object" })
}`)
		cli.Apply()
		cli.Write("main.tf", `
ephemeral "envai_api_key" "run" { name = "run" }
ephemeral "envai_chat_turn" "slow" {
  enabled      = true
  workspace_id = envai_workspace.base.id
  team_id      = envai_team.base.id
  message      = "Work."
  tools        = { slow = { command = ["sh", "-c", "echo $$ > tool.tmp; mv tool.tmp tool.pid; exec sleep 600"] } }
  depends_on   = [ephemeral.envai_api_key.run]
}`)
		workspace := require.OK(env.API.ListWorkspaces(t.Context()))(t)[0]
		for name, stop := range stops {
			plan := cli.Start("plan", "-lock=false")
			eventually(t, name+": the tool runs", func() bool {
				_, err := os.Stat(filepath.Join(cli.Dir, "tool.pid"))
				return err == nil
			})
			tool := require.OK(strconv.Atoi(strings.TrimSpace(cli.Read("tool.pid"))))(t)
			cli.Remove("tool.pid")
			if _, live := countRunKeys(t, env); live != 1 {
				t.Fatalf("%s: %d keys work during the run, want 1", name, live)
			}

			stop(plan)
			eventually(t, name+": the tool has ended", func() bool { return syscall.Kill(tool, 0) != nil })
			eventually(t, name+": the chat is deleted", func() bool { return len(require.OK(env.API.ListChats(t.Context(), workspace.ID))(t)) == 0 })
			eventually(t, name+": the key is revoked", func() bool { _, live := countRunKeys(t, env); return live == 0 })
			plan.Wait()
		}
	})
}

func TestAccNoWriteStartsAfterCtrlC(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		cli.Write("main.tf", baseConfig)
		for _, fault := range []sandbox.Fault{
			{Status: http.StatusTooManyRequests},
			{Status: http.StatusServiceUnavailable, Code: "gateway_draining"},
		} {
			// Only the first is refused, so a retry would make the agent.
			fault.Method, fault.Path, fault.Times, fault.RetryAfter = http.MethodPost, "/agents", 1, "15"
			env.Sandbox.ResetRequests()
			env.Sandbox.Inject(fault)
			apply := cli.Start("apply", "-auto-approve")
			eventually(t, "the create is refused", func() bool { return len(env.Sandbox.RequestsTo(http.MethodPost, "/agents")) > 0 })
			apply.Signal(os.Interrupt)
			apply.Wait().Expect(t, 1, "the run was interrupted")
			if writes := env.Sandbox.RequestsTo(http.MethodPost, ""); len(writes) != 1 {
				t.Errorf("HTTP %d: %d writes were sent, want only the refused one", fault.Status, len(writes))
			}
		}
	})
}
