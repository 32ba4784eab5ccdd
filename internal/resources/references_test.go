package resources_test

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccDeleteNamesWhatStillUsesTheObject(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	tool, lead, clerk := block("envai_tool", "search", `name = "search"`, objectSchema, createFirst), agentBlock("lead", "lead", "primary"), agentBlock("clerk", "clerk", "subagent", createFirst)
	reader := agentBlock("reader", "reader", "subagent", `external_tools_enabled = ["search"]`)
	team := block("envai_team", "support", `name = "support"`, "orchestrator_id = envai_agent.lead.id", "members = [{ agent_id = envai_agent.clerk.id }]")
	cli.Write("main.tf", tool+lead+clerk+reader+team)
	cli.Apply()

	// The apply removes the reference first.
	cli.Write("main.tf", tool+lead+reader+strings.NewReplacer(dropClerk...).Replace(team))
	if output := cli.Apply().Output; strings.Contains(output, "Warning") {
		t.Errorf("the apply warns:\n%s", output)
	}

	cli.Write("main.tf", tool+lead+clerk+reader+team)
	cli.Apply()
	ours := require.OK(env.API.ListTeams(t.Context()))(t)[0]
	require.OK(env.API.CreateTeam(t.Context(), envaiclient.TeamFields{Name: new("theirs"), OrchestratorID: &ours.OrchestratorID, Members: &ours.Members}))(t)
	cli.Write("main.tf", lead+reader)
	cli.Apply().Expect(t, 0, `agent "clerk", which is still in use`, `team "theirs"`, `tool "search", which is still in use`, `agent "reader"`)
}

func TestAccChangingTheModeOfAnAgentInATeam(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{Quirks: sandbox.Quirks{ModeChangeBlocked: true}})
	cli := env.Terraform(t)
	cli.Write("main.tf", everydayConfig)
	cli.Apply()
	promoted := strings.NewReplacer(promoteClerk[:2]...).Replace(everydayConfig)
	ownTeam := block("envai_team", "orders", `name = "orders"`, "orchestrator_id = envai_agent.clerk.id")

	cli.Write("main.tf", strings.NewReplacer(dropClerk...).Replace(promoted)+ownTeam)
	cli.Run("plan").Expect(t, 1, "only remove the agent from members")

	// The plan cannot tell that create_before_destroy makes the old team go last.
	cli.Write("main.tf", strings.Replace(everydayConfig, `name = "support"`, `name = "support"`+"\n"+createFirst, 1))
	cli.Apply()
	agents, _, _ := strings.Cut(promoted, `resource "envai_team"`)
	cli.Write("main.tf", agents+ownTeam)
	cli.Must("plan", "-out=saved").Expect(t, 0, `The server may refuse the new mode of agent "clerk"`)
	cli.Run("apply", "saved").Expect(t, 1, `team "support"`, "Take two applies")
}

func TestAccReplacingAMemberWithAnOrchestrator(t *testing.T) {
	t.Parallel()
	cli := acctest.New(t, sandbox.Options{Quirks: sandbox.Quirks{ModeChangeBlocked: true}}).Terraform(t)
	cli.Write("main.tf", everydayConfig)
	cli.Apply()
	promoted := strings.NewReplacer(slices.Concat(dropClerk, promoteClerk)...).Replace(everydayConfig)
	cli.Write("main.tf", strings.Replace(promoted, `name = "clerk"`, `name = "orders"`, 1))
	cli.Apply("-replace=envai_agent.clerk").Expect(t, 0, "1 added, 1 changed, 1 destroyed")
}

func TestAccATaintedAgentInUseSaysHowToDestroy(t *testing.T) {
	t.Parallel()
	cli := acctest.New(t, sandbox.Options{}).Terraform(t)
	cli.Write("main.tf", everydayConfig)
	cli.Apply()
	cli.Must("taint", "envai_agent.clerk")
	cli.Run("destroy", "-auto-approve").Expect(t, 1, "add -refresh=false")
	cli.Must("destroy", "-auto-approve", "-refresh=false").Expect(t, 0, "5 destroyed")
}

func TestAccTakingTheNameOfAnAgentThatIsRemovedButInUse(t *testing.T) {
	t.Parallel()
	cli := acctest.New(t, sandbox.Options{}).Terraform(t)
	cli.Write("main.tf", everydayConfig)
	cli.Apply()
	edit := strings.NewReplacer(agentBlock("lead", "lead", "primary", createFirst), "", `name = "spare"`, `name = "lead"`, leadWithSpare[0], leadWithSpare[1])
	cli.Write("main.tf", edit.Replace(everydayConfig))
	cli.Run("plan").Expect(t, 1, "rename this one in the second")
}

func TestAccPlanWarnsThatMemoryWillBlockAWorkspaceDelete(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{Quirks: sandbox.AllQuirks()})
	cli := env.Terraform(t)
	cli.Write("main.tf", block("envai_workspace", "main", `name = "main"`)+
		block("envai_workspace_file", "memory", "workspace_id = envai_workspace.main.id", `path = "/MEMORY.md"`, `initial_content = "They like coffee."`))
	cli.Apply()
	cli.Write("main.tf", "")
	if output := cli.Must("plan").Output; strings.Contains(output, "will probably fail") {
		t.Errorf("the plan warns of a memory that it deletes:\n%s", output)
	}
	site := contentSite{Env: env, t: t, workspace: contentWorkspaces(t, env)["main"]}
	site.putFile("/MEMORY.md", "They prefer tea.")
	cli.Must("plan").Expect(t, 0, `Deleting workspace "main" will probably fail`, "/MEMORY.md", "ENVAI_FORCE_DESTROY")
}
