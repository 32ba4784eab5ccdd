package resources_test

import (
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// crew is a team whose extra member and extra tool can be taken away.
func crew(extras bool, lifecycle string) func(*acctest.Env) string {
	return func(env *acctest.Env) string {
		tools, members, rest := "[]", "[{ agent_id = envai_agent.b.id }]", ""
		if extras {
			tools, members = "[envai_tool.t.name]", "[{ agent_id = envai_agent.c.id }, { agent_id = envai_agent.b.id }]"
			rest = agentBlock("c", env.Name("c"), "subagent", lifecycle) + block("envai_tool", "t", `name = "`+env.Name("t")+`"`, objectSchema, lifecycle)
		}
		return rest + agentBlock("a", env.Name("a"), "primary", "external_tools_enabled = "+tools) + agentBlock("b", env.Name("b"), "subagent") +
			block("envai_team", "m", `name = "`+env.Name("m")+`"`, "orchestrator_id = envai_agent.a.id", "members = "+members)
	}
}

func TestAccDroppingAndDeletingInOneApply(t *testing.T) {
	t.Parallel()
	strict := sandbox.Quirks{MemberDeleteBlocked: true, ToolDeleteBlocked: true}
	for name, c := range map[string]struct {
		quirks    sandbox.Quirks
		lifecycle string
	}{
		"the server cascades":             {sandbox.AllQuirks(), ""},
		"the server blocks, create first": {strict, createFirst},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			env, cli := applied(t, sandbox.Options{Quirks: c.quirks}, crew(true, c.lifecycle))
			cli.Write("main.tf", crew(false, "")(env))
			cli.Apply().Expect(t, 0, "0 added, 2 changed, 2 destroyed")
			h := held(t, env)
			expectSame(t, []envaiclient.TeamMember{{AgentID: h.agents["b"].ID}}, h.teams["m"].Members)
			expectSame(t, []int{2, 0, 0}, []int{len(h.agents), len(h.tools), len(h.agents["a"].ExternalToolsEnabled)})
		})
	}

	t.Run("the server blocks", func(t *testing.T) {
		t.Parallel()
		env, cli := applied(t, sandbox.Options{Quirks: strict}, crew(true, ""))
		cli.Write("main.tf", crew(false, "")(env))
		cli.Run("apply", "-auto-approve").Expect(t, 1, `Cannot delete agent "`+env.Name("c")+`"`, `team "`+env.Name("m")+`"`, "as a member",
			`Cannot delete tool "`+env.Name("t")+`"`, `agent "`+env.Name("a")+`"`, "create_before_destroy = true")
	})
}

func TestAccABlockedDeleteNeverEditsTheBlocker(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{}, twoAgents)
	h := held(t, env)
	theirs := require.OK(env.API.CreateTeam(t.Context(), envaiclient.TeamFields{Name: new("[hidden]theirs"), OrchestratorID: new(h.agents["a"].ID)}))(t)
	require.NoError(t, env.API.DeleteAgent(t.Context(), h.agents["b"].ID))

	cli.Run("destroy", "-auto-approve", "-refresh=false").Expect(t, 1,
		"envai_agent.b: Destruction complete", `team "(hidden)theirs" (`+theirs.ID+`), as its orchestrator`)
	expectSame(t, theirs, require.OK(env.API.GetTeam(t.Context(), theirs.ID))(t))
}

func TestAccATaintedObjectThatIsAlreadyGone(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{}, twoAgents)
	cli.Must("taint", "envai_agent.a")
	cli.Must("plan", "-out=saved")
	require.NoError(t, env.API.DeleteAgent(t.Context(), held(t, env).agents["a"].ID))
	cli.Must("apply", "saved")
	expectSame(t, 2, len(held(t, env).agents))
}

func TestAccASavedDestroySparesANewToolOfTheSameName(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{}, fixed(block("envai_tool", "t", `name = "t"`, objectSchema)))
	cli.Must("plan", "-destroy", "-out=saved")
	require.NoError(t, env.API.DeleteTool(t.Context(), "t"))
	theirs := require.OK(env.API.CreateTool(t.Context(), envaiclient.ToolFields{Name: new("t"), Parameters: []byte(`{"type":"object"}`)}))(t)

	cli.Must("apply", "saved")
	expectSame(t, theirs.ID, require.OK(env.API.GetTool(t.Context(), "t"))(t).ID)
}
