package adoption_test

import (
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccModulePassesItsOwnTests(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, strictest(), func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		cli.CopyExample("modules/definitions")
		cli.Run("test").Expect(t, 0, "5 passed, 0 failed")

		if created := env.Sandbox.RequestsTo("POST", "/agents"); len(created) != 3 {
			t.Errorf("%d agents were created, want 3", len(created))
		}
		if left := require.OK(env.API.ListAgents(t.Context()))(t); len(left) != 0 {
			t.Errorf("agents are left: %v", left)
		}
	})
}

// applyExample has the module create examples/cut-over/envai.
func applyExample(t *testing.T, cli *acctest.CLI) {
	t.Helper()
	copyCutOver(t, cli, "by-name")
	cli.Remove("imports.tf")
	cli.Apply()
}

func TestAccModuleRefusesToDestroyByMistake(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		applyExample(t, cli)
		env.Sandbox.ResetRequests()
		refuse := func(cause string, args ...string) {
			t.Helper()
			cli.Run(append([]string{"apply", "-auto-approve"}, args...)...).Expect(t, 1, cause)
			expectNoWrite(t, env)
		}

		refuse(`"envia" has no agents`, "-var=path=envia")
		refuse(`"envia" has no agents`, "-var=path=envia", "-target=module.envai.envai_team.this")
		cli.Write("envai/manifest.json", "")
		refuse("manifest.json: the file is empty")
		cli.Remove("envai/manifest.json")
		cli.Write("envai/tools.php", "<?php")
		cli.Write("envai/teams/support.php", "<?php")
		cli.Write("envai/teams/.gitkeep", "")
		refuse(`would go unread: ["tools.php","teams/support.php"]`)
	})
}

func TestAccModuleFollowsEdits(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, strictest(), func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		applyExample(t, cli)
		before := require.OK(env.API.ListTeams(t.Context()))(t)[0]
		rename := func(from, to string) {
			cli.Write("envai/agents/"+to+".md", cli.Read("envai/agents/"+from+".md"))
			cli.Remove("envai/agents/" + from + ".md")
			edit(t, cli, "envai/manifest.json", `"`+from+`"`, `"`+to+`"`)
		}

		// A file renamed without a moved block loses nothing.
		rename("lead", "chief")
		cli.Run("apply", "-auto-approve").Expect(t, 1, "moved")
		require.OK(env.API.GetAgent(t.Context(), before.OrchestratorID))(t)

		// With a name of its own it is a new orchestrator, and the old one goes in the same apply.
		edit(t, cli, "envai/agents/chief.md", "Support lead", "Chief")
		cli.Write("envai/agents/clerk.md", "\uFEFF"+strings.ReplaceAll(cli.Read("envai/agents/clerk.md"), "\n", "\r\n"))
		cli.Write("envai/agents/._clerk.md", "\x00\x05\x16\x07\xff")
		cli.Apply().Expect(t, 0, "1 added, 1 changed, 1 destroyed")
		after := require.OK(env.API.GetTeam(t.Context(), before.ID))(t)
		if chief := require.OK(env.API.GetAgent(t.Context(), after.OrchestratorID))(t); chief.Name != "Chief" {
			t.Errorf("the orchestrator is %q", chief.Name)
		}
		if tool := require.OK(env.API.GetTool(t.Context(), "find_order"))(t); !strings.Contains(string(tool.Parameters), "9223372036854775807") {
			t.Errorf("a big integer lost its digits: %s", tool.Parameters)
		}
		cli.Settled()
	})
}
