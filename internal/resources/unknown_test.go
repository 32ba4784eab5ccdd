package resources_test

import (
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccAMemberThatIsUnknownAsAWhole(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		withMember := func(member string) string {
			return agentBlock("a", env.Name("a"), "primary") + agentBlock("b", env.Name("b"), "subagent") +
				block("terraform_data", "member", "input = "+member) +
				block("envai_team", "m", `name = "`+env.Name("m")+`"`, "orchestrator_id = envai_agent.a.id", "members = [terraform_data.member.output]")
		}
		cli.Write("main.tf", withMember(`{ agent_id = envai_agent.b.id, role = "first" }`))
		cli.Apply()
		cli.Write("main.tf", withMember(`{ agent_id = envai_agent.b.id }`))
		cli.Apply()
		h := held(t, env)
		expectSame(t, []envaiclient.TeamMember{{AgentID: h.agents["b"].ID}}, h.teams["m"].Members)

		cli.Write("main.tf", withMember(`{ role = "first" }`))
		cli.Run("apply", "-auto-approve").Expect(t, 1, "agent_id")
		expectSame(t, h.teams["m"], held(t, env).teams["m"])
	})
}
