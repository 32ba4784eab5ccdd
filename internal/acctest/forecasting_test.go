package acctest_test

import (
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccForecastingExample(t *testing.T) {
	t.Parallel()
	turns, err := sandbox.LoadTurns(acctest.Path("examples/forecasting/turns.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	acctest.EachCLI(t, sandbox.Options{Turns: turns}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		cli.CopyExample("examples/forecasting")
		cli.Apply().Expect(t, 0, "9 added")
		cli.Settled()
		team, err := env.API.GetTeam(t.Context(), cli.Output("team_id"))
		if err != nil || len(team.Members) != 2 || team.Members[0].AgentID != cli.Output("analyst_id") {
			t.Fatalf("the server holds %+v, %v", team, err)
		}
		if strings.HasSuffix(t.Name(), "/terraform") {
			cli.Apply("-invoke=action.envai_chat_turn.forecast").Expect(t, 0, "The last three weeks sold 1140, 1170 and 1200 units.")
		}

		cli.Must("destroy", "-auto-approve")
		if agents, err := env.API.ListAgents(t.Context()); err != nil || len(agents) > 0 {
			t.Errorf("after destroy the server holds %+v, %v", agents, err)
		}
	})
}
