package resources_test

import (
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

const outside = "written outside"

func eachPolicy(t *testing.T, config func(*acctest.Env) string, test func(t *testing.T, env *acctest.Env, cli *acctest.CLI, fail bool)) {
	t.Helper()
	t.Parallel()
	for _, policy := range []string{"overwrite", "fail"} {
		t.Run(policy, func(t *testing.T) {
			t.Parallel()
			env, cli := applied(t, sandbox.Options{Quirks: sandbox.AllQuirks()}, config)
			cli.Env["ENVAI_ON_DRIFT"] = policy
			test(t, env, cli, policy == "fail")
		})
	}
}

// expectDrift checks the plan's report, and gets past it the way the report says.
func expectDrift(t *testing.T, cli *acctest.CLI, fail bool, phrases ...string) {
	t.Helper()
	if !fail {
		cli.Run("plan", "-detailed-exitcode").Expect(t, 2, phrases...)
		return
	}
	cli.Run("apply", "-auto-approve").Expect(t, 1, phrases...)
	again := cli.Run("destroy", "-auto-approve").Expect(t, 1, append(phrases, "apply -refresh-only")...)
	if again.Contains(outside) {
		t.Errorf("the report has a value in it:\n%s", again.Output)
	}
	cli.Apply("-refresh-only")
}

func editEverything(t *testing.T, env *acctest.Env) {
	t.Helper()
	ctx, h := t.Context(), held(t, env)
	usurper := require.OK(env.API.CreateAgent(ctx, envaiclient.AgentFields{Name: new("usurper"), Mode: new("primary"), SystemPrompt: new("x")}))(t)
	require.OK(env.API.UpdateWorkspace(ctx, h.workspaces["w"].ID, envaiclient.WorkspaceFields{Name: new(env.Name("w2")), Metadata: []byte(`[1]`)}))(t)
	require.OK(env.API.UpdateTool(ctx, env.Name("t"), envaiclient.ToolFields{
		Description: new(outside), Parameters: []byte(`{"type":"object","required":["x"]}`), TimeoutSeconds: new(int64(1)),
	}))(t)
	require.OK(env.API.UpdateTeam(ctx, h.teams["m"].ID, envaiclient.TeamFields{
		Name: new(env.Name("m2")), Description: new(""), OrchestratorID: &usurper.ID,
		Members: &[]envaiclient.TeamMember{{AgentID: h.agents["c"].ID}, {AgentID: h.agents["b"].ID, Role: "first"}},
	}))(t)
	require.OK(env.API.UpdateAgent(ctx, h.agents["a"].ID, envaiclient.AgentFields{
		Name: new(env.Name("a2")), Mode: new("subagent"), SystemPrompt: new(outside), Description: new(outside), Model: new(""),
		ToolsEnabled: &[]string{"calculator"}, ExternalToolsEnabled: &[]string{}, Permissions: []byte(`{}`),
		Config: []byte(`{"temperature":0.3}`), CanWriteKnowledge: new(false), CanWriteSkills: new(false),
	}))(t)
}

func TestAccDriftInEveryAttributeIsNamedAndRepaired(t *testing.T) {
	eachPolicy(t, fullStack.config, func(t *testing.T, env *acctest.Env, cli *acctest.CLI, fail bool) {
		editEverything(t, env)
		phrases := []string{
			`Drift in workspace "` + env.Name("w2") + `": name, metadata`,
			`Drift in tool "` + env.Name("t") + `": description, parameters, timeout_seconds`,
			`Drift in agent "` + env.Name("a2") + `": name, mode, system_prompt, description, model, tools_enabled, ` +
				`external_tools_enabled, permissions, config, can_write_knowledge, can_write_skills`,
			`Drift in team "` + env.Name("m2") + `": name, description, orchestrator_id, members`,
		}
		if fail {
			phrases = phrases[:2] // Terraform does not go on to what depends on a failure
		}
		expectDrift(t, cli, fail, phrases...)
		if sent := writes(env); len(sent) > 0 {
			t.Errorf("wrote %+v before any plan was approved", sent)
		}
		cli.Apply()
		expectFullStack(t, env)
		cli.Settled()
	})
}

func twoAgents(env *acctest.Env) string {
	return agentBlock("a", env.Name("a"), "primary") + agentBlock("b", env.Name("b"), "primary")
}

func editPrompt(t *testing.T, env *acctest.Env, name, prompt string) {
	t.Helper()
	require.OK(env.API.UpdateAgent(t.Context(), held(t, env).agents[name].ID, envaiclient.AgentFields{SystemPrompt: &prompt}))(t)
}

func TestAccConflictAndAgreement(t *testing.T) {
	eachPolicy(t, twoAgents, func(t *testing.T, env *acctest.Env, cli *acctest.CLI, fail bool) {
		editPrompt(t, env, "a", "Agreed.")
		editPrompt(t, env, "b", "Agreed.")
		cli.Write("main.tf", strings.ReplaceAll(twoAgents(env), "Work.", `Agreed.\n`))
		if result := cli.Apply().Expect(t, 0, "No changes"); result.Contains("Drift") {
			t.Errorf("an outside change that matches was reported:\n%s", result.Output)
		}

		editPrompt(t, env, "a", outside)
		cli.Write("main.tf", strings.ReplaceAll(twoAgents(env), "Work.", "Ours."))
		expectDrift(t, cli, fail, `Conflict in agent "`+env.Name("a")+`": system_prompt`)
		cli.Apply()
		expectSame(t, "Ours.", held(t, env).agents["a"].SystemPrompt)
	})
}

func TestAccAnObjectDeletedOutside(t *testing.T) {
	eachPolicy(t, fullStack.config, func(t *testing.T, env *acctest.Env, cli *acctest.CLI, fail bool) {
		ctx, h := t.Context(), held(t, env)
		require.NoError(t, env.API.RevokeAPIKey(ctx, h.liveKeys[0].ID))
		cli.Run("plan", "-detailed-exitcode").Expect(t, 2, "1 to add")

		require.NoError(t, env.API.DeleteTeam(ctx, h.teams["m"].ID), env.API.DeleteWorkspace(ctx, h.workspaces["w"].ID))
		expectDrift(t, cli, fail, `Drift in team "`+env.Name("m")+`": deleted outside Terraform`,
			`Drift in workspace "`+env.Name("w")+`": deleted outside Terraform`)
		cli.Apply().Expect(t, 0, "3 added, 0 changed, 0 destroyed")
		expectFullStack(t, env)
		cli.Settled()
	})
}

func TestAccIgnoredDriftStopsNothing(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{}, func(env *acctest.Env) string {
		return agentBlock("a", env.Name("a"), "primary", "lifecycle { ignore_changes = [system_prompt] }")
	})
	cli.Env["ENVAI_ON_DRIFT"] = "fail"
	editPrompt(t, env, "a", outside)
	cli.Must("plan", "-detailed-exitcode")
}

func TestAccAStalePlanOverwritesNothing(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{}, func(env *acctest.Env) string {
		return twoAgents(env) + agentBlock("c", env.Name("c"), "primary")
	})
	cli.Write("main.tf", strings.ReplaceAll(cli.Read("main.tf"), "Work.", "Ours."))
	cli.Must("plan", "-out=saved")

	h := held(t, env)
	editPrompt(t, env, "a", outside)
	require.OK(env.API.UpdateAgent(t.Context(), h.agents["b"].ID, envaiclient.AgentFields{Description: new(outside)}))(t)
	require.NoError(t, env.API.DeleteAgent(t.Context(), h.agents["c"].ID))
	cli.Run("apply", "saved").Expect(t, 1, "system_prompt changed on the server after this plan was made", "it was deleted after this plan")

	h = held(t, env)
	expectSame(t, outside, h.agents["a"].SystemPrompt)
	expectSame(t, envaiclient.Agent{Mode: "primary", SystemPrompt: "Ours.", Description: outside}, h.agents["b"])
}

func TestAccDriftStopsTheDestroyOfARemovedBlock(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{}, twoAgents)
	editPrompt(t, env, "a", outside)
	cli.Write("main.tf", "")
	cli.Env["ENVAI_ON_DRIFT"] = "fail"
	cli.Run("apply", "-auto-approve").Expect(t, 1, "Drift in agent", `run it once with on_drift = "overwrite"`)

	cli.Env["ENVAI_ON_DRIFT"] = "overwrite"
	cli.Apply("-refresh-only")
	cli.Env["ENVAI_ON_DRIFT"] = "fail"
	cli.Apply()
	expectNothingLeft(t, env)
}
