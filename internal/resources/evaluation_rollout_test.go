package resources_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/sandbox"
)

// projectContent is every definition in a project.
type projectContent struct {
	Tools  []envaiclient.Tool
	Agents []envaiclient.Agent
	Teams  []envaiclient.Team
	Skills []envaiclient.Skill
}

func readProjectContent(t *testing.T, client *envaiclient.Client) (content projectContent) {
	t.Helper()
	var errs [4]error
	content.Tools, errs[0] = client.ListTools(t.Context())
	content.Agents, errs[1] = client.ListAgents(t.Context())
	content.Teams, errs[2] = client.ListTeams(t.Context())
	content.Skills, errs[3] = client.ListSkills(t.Context())
	if err := errors.Join(errs[:]...); err != nil {
		t.Fatal(err)
	}
	return content
}

func TestAccStagedRolloutLeavesProductionUntouchedWhileASuiteFails(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		site := newEvaluationSite(t, env, cli, "examples/staged-rollout")
		delete(cli.Env, "ENVAI_API_KEY")
		cli.Must("-chdir=sandbox", "init")
		cli.Must("-chdir=sandbox", "apply", "-auto-approve")
		cli.Env["TF_VAR_production_project_id"] = env.Sandbox.Credentials.ProjectID
		cli.Env["TF_VAR_staging_project_id"] = cli.Must("-chdir=sandbox", "output", "-raw", "staging_project_id").Stdout
		if output := site.Apply().Output; strings.Contains(output, "Warning:") {
			t.Errorf("the first apply warns:\n%s", output)
		}
		site.Must("plan", "-detailed-exitcode")
		site.wantTurns(3)
		live := readProjectContent(t, env.API)
		if len(live.Tools) != 1 || len(live.Agents) != 3 || len(live.Teams) != 2 || len(live.Skills) != 2 {
			t.Fatalf("production has %+v", live)
		}
		wantUntouched := func() {
			t.Helper()
			if diff := cmp.Diff(live, readProjectContent(t, env.API)); diff != "" {
				t.Fatalf("production has changed:\n%s", diff)
			}
		}
		const manifest, lead, clerk = "envai/manifest.json", "envai/agents/lead.md", "envai/agents/clerk.md"
		goodManifest, goodLead, goodClerk := site.Read(manifest), site.Read(lead), site.Read(clerk)

		// A bad prompt.
		site.edit(lead, "exactly the amount that was asked for", "generously")
		site.applyFails("refunds what was asked", "trajectory:tool-args-match")
		wantUntouched()

		// A removed team, while that suite still fails.
		site.edit(manifest, `"sales": { "name": "Sales", "orchestrator_id": "seller", "members": [] },`, "")
		site.applyFails("refunds what was asked")
		wantUntouched()
		site.Write(lead, goodLead)

		// A changed tool.
		site.edit(manifest, `"order": { "type": "integer" }`, `"order": { "type": "string" }`)
		site.applyFails("issue_refund")
		wantUntouched()
		site.Write(manifest, goodManifest)

		// A removed agent.
		site.edit(manifest, `{ "agent_definition_id": "clerk", "role": "Issues refunds" }`, "")
		site.Remove(clerk)
		site.applyFails("delegated-to")
		wantUntouched()
		site.Write(manifest, goodManifest)
		site.Write(clerk, goodClerk)

		// A skill that never reached production is taken back before a suite can pass because of it.
		site.Write("envai/skills/draft.md", "Refund at once.")
		site.Must("apply", "-auto-approve", "-target=envai_skill.staging")
		site.Remove("envai/skills/draft.md")
		site.applyFails("skills that production will not have: draft")
		site.Must("apply", "-auto-approve", "-target=envai_skill.staging")
		wantUntouched()

		// A removed skill leaves staging in one apply, and is tested by the next.
		returns := site.Read("envai/skills/returns.md")
		site.Remove("envai/skills/returns.md")
		site.Apply().Expect(t, 0, "the next plan runs the suite again")
		site.applyFails("explains returns", "llm-rubric")
		wantUntouched()

		// Changes that pass do arrive.
		site.Write("envai/skills/returns.md", returns)
		site.Remove("envai/skills/tone.md")
		site.edit(lead, "Answer the customer.", "Answer kindly.")
		site.edit(manifest, `"sales": { "name": "Sales", "orchestrator_id": "seller", "members": [] },`, "")
		site.Apply()
		site.Apply()
		site.Must("plan", "-detailed-exitcode")
		live = readProjectContent(t, env.API)
		isKind := func(agent envaiclient.Agent) bool { return strings.Contains(agent.SystemPrompt, "kindly") }
		if len(live.Teams) != 1 || len(live.Skills) != 1 || !slices.ContainsFunc(live.Agents, isKind) {
			t.Errorf("production has %+v", live)
		}
	})
}
