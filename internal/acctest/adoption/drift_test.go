package adoption_test

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccDriftScript(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{Quirks: sandbox.AllQuirks()}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		applyExample(t, cli)
		env.Sandbox.ResetRequests()
		ctx, state, scratch := t.Context(), cli.Read("terraform.tfstate"), t.TempDir()
		cli.Env["TERRAFORM"] = filepath.Base(cli.Program)
		cli.Env["TMPDIR"] = scratch
		cli.Env["ENVAI_ON_DRIFT"] = "fail" // as in a pipeline that also applies
		check := func() acctest.Result { return cli.Script(acctest.Path("examples/drift-ci/check-drift.sh")) }

		check().Expect(t, 0, "No drift.")

		team := ok(env.API.ListTeams(ctx))(t)[0]
		ok(env.API.UpdateAgent(ctx, team.OrchestratorID, envaiclient.AgentFields{SystemPrompt: new("A secret."), Model: new(sandbox.OtherModel)}))(t)
		if err := env.API.DeleteTool(ctx, "find_order"); err != nil {
			t.Fatal(err)
		}
		edit(t, cli, "envai/manifest.json", "Knows the orders", "Knows it all")
		const want = `changed outside: module.envai.envai_agent.this["lead"]: model, system_prompt
not applied: module.envai.envai_team.this["support"]: members
deleted outside: module.envai.envai_tool.this["find_order"]
output differs: manifest_hash
`
		if diff := cmp.Diff(want, check().Expect(t, 2).Output); diff != "" {
			t.Error(diff)
		}

		env.Sandbox.Inject(sandbox.Fault{Effect: sandbox.ProxyPage, Status: 503, RetryAfter: "0"})
		cli.Write("provider.tf", env.Provider("max_retries = 0"))
		check().Expect(t, 1, "503", "Could not check for drift")

		expectNoWrite(t, env)
		if cli.Read("terraform.tfstate") != state {
			t.Error("the check changed the state")
		}
		if left, _ := filepath.Glob(filepath.Join(scratch, "*", "plan*")); len(left) != 0 {
			t.Errorf("the check left %v", left)
		}
	})
}
