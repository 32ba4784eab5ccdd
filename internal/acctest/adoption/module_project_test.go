package adoption_test

import (
	"fmt"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccModuleTakesAProject(t *testing.T) {
	t.Parallel()
	env, ctx := acctest.New(t, sandbox.Options{}), t.Context()
	project := env.Sandbox.AddProject(env.Sandbox.Credentials.CompanyID, "Other").ProjectID
	cli := env.Terraform(t)
	cli.Write("main.tf", fmt.Sprintf("module \"envai\" {\nsource = %q\npath = %q\nproject_id = %q\n}\n",
		acctest.Path("modules/definitions"), acctest.Path("examples/cut-over/envai"), project))
	cli.Apply()

	other := require.OK(env.API.ForProject(ctx, project))(t)
	tools, agents, teams := require.OK(other.ListTools(ctx))(t), require.OK(other.ListAgents(ctx))(t), require.OK(other.ListTeams(ctx))(t)
	if len(tools) != 1 || len(agents) != 2 || len(teams) != 1 {
		t.Errorf("the project has %d tools, %d agents and %d teams", len(tools), len(agents), len(teams))
	}
}
