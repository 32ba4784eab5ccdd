package acctest_test

import (
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccForecastingExample(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		cli.CopyExample("examples/forecasting")
		cli.Apply().Expect(t, 0, "8 added")
		cli.Settled()
		team, err := env.API.GetTeam(t.Context(), cli.Output("team_id"))
		if err != nil || len(team.Members) != 2 || team.Members[0].AgentID != cli.Output("analyst_id") {
			t.Fatalf("the server holds %+v, %v", team, err)
		}

		cli.Must("destroy", "-auto-approve")
		if agents, err := env.API.ListAgents(t.Context()); err != nil || len(agents) > 0 {
			t.Errorf("after destroy the server holds %+v, %v", agents, err)
		}
	})
}
