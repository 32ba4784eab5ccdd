package adoption_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccPullAddsUnmanagedObjects(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{Generation: sandbox.Older, Quirks: sandbox.AllQuirks()})
	cli, ctx := env.OpenTofu(t), t.Context()
	cli.Env["TERRAFORM"] = cli.Program
	// The label that the clerk would get is taken, and OpenTofu reads teams.tofu instead of teams.tf.
	const team = "resource \"envai_team\" \"main\" {\n  name = \"main\"\n  orchestrator_id = envai_agent.clerk.id\n}\n"
	agents := strings.ReplaceAll(strings.Replace(agentsFrom(map[string]string{"clerk": `"Lead."`}), `name = "clerk"`, `name = "boss"`, 1), "\n", "\r\n")
	writeAll(cli, map[string]string{"agents.tf": agents, "main.tf": team, "main.tofu": team})
	cli.Apply()

	stray := syncExample(t, env)
	for _, existing := range require.OK(env.API.ListTeams(ctx))(t) {
		require.OK(env.API.UpdateTeam(ctx, existing.ID, envaiclient.TeamFields{Members: &[]envaiclient.TeamMember{{AgentID: stray.clerk}}}))(t)
	}
	env.Sandbox.ResetRequests()

	// When the plan refuses the additions, nothing of them stays.
	cli.Write("guard.tf", `
output "guard" {
  value = 1
  precondition {
    condition     = !fileexists("${path.module}/imports.tf")
    error_message = "No imports."
  }
}`)
	before := snapshot(t, cli)
	cli.EnvaiTF("pull", "--unmanaged", "envai_agent.clerk").Expect(t, 2, `not pulled: envai_tool "find_order"`, "No imports.")
	expectEdits(t, cli, before, nil)
	if _, err := os.Stat(filepath.Join(cli.Dir, "prompts")); err == nil {
		t.Error("the directory prompts was left behind")
	}
	cli.Remove("guard.tf")

	cli.EnvaiTF("pull", "--unmanaged").Expect(t, 0, "pulled: envai_team.main: members -> main.tofu", "-> envai_tool.find_order, which the next apply imports")
	if text := cli.Read("main.tofu"); !strings.Contains(text, "agent_id = envai_agent.clerk_") {
		t.Errorf("the team does not refer to the added agent:\n%s", text)
	}
	if text := cli.Read("agents.tf"); !strings.HasPrefix(text, agents+"\r\nresource") || strings.Count(text, "\n") != strings.Count(text, "\r\n") {
		t.Errorf("agents.tf did not keep its text and form: %q", text)
	}
	expectOutput(t, cli.EnvaiTF("pull", "--unmanaged"), 0, "Nothing to pull.\n")
	cli.Apply().Expect(t, 0, "4 imported, 0 added, 0 changed")
	expectNoWrite(t, env)
}
