package resources_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// evaluationSite is a copy of an example, and a sandbox that plays the example's turns.yaml.
type evaluationSite struct {
	*acctest.CLI
	t      *testing.T
	env    *acctest.Env
	billed int
}

func newEvaluationSite(t *testing.T, env *acctest.Env, cli *acctest.CLI, example string) *evaluationSite {
	t.Helper()
	turns, err := sandbox.LoadTurns(acctest.Path(example + "/turns.yaml"))
	if err == nil {
		err = env.Sandbox.SetTurns(turns...)
	}
	if err != nil {
		t.Fatal(err)
	}
	cli.CopyExample(example)
	return &evaluationSite{CLI: cli, t: t, env: env}
}

func (s *evaluationSite) edit(file, old, replacement string) {
	s.t.Helper()
	text := s.Read(file)
	if !strings.Contains(text, old) {
		s.t.Fatalf("%s lacks %q", file, old)
	}
	s.Write(file, strings.Replace(text, old, replacement, 1))
}

// wantTurns checks how many turns were billed since the last call.
func (s *evaluationSite) wantTurns(want int) {
	s.t.Helper()
	total := len(s.env.Sandbox.History().Messages)
	if total-s.billed != want {
		s.t.Fatalf("%d turns were billed, want %d", total-s.billed, want)
	}
	s.billed = total
}

func (s *evaluationSite) applyFails(phrases ...string) acctest.Result {
	s.t.Helper()
	return s.Run("apply", "-auto-approve").Expect(s.t, 1, phrases...)
}

const releaseAfterEvaluation = `
resource "terraform_data" "release" {
  input      = envai_agent.planner.system_prompt
  depends_on = [envai_evaluation.smoke]
  lifecycle { create_before_destroy = true }
}
output "cases" { value = envai_evaluation.smoke.cases }
output "cost" { value = envai_evaluation.smoke.cost_usd }`

func TestAccEvaluationStaysRedUntilItPasses(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{Quirks: sandbox.AllQuirks()}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		site := newEvaluationSite(t, env, cli, "examples/smoke-test")
		site.Write("release.tf", releaseAfterEvaluation)
		site.edit("gate.tf", "max_cost_usd = 1", "max_cost_usd = 0.3\njunit_file = \"junit.xml\"")
		site.Must("plan", "-out=plan").Expect(t, 0, "max_turns = 1")
		site.wantTurns(0)
		site.Must("apply", "plan").Expect(t, 0, "cases = 1", "cost = 0.000")
		site.Settled()
		site.wantTurns(1)

		site.edit("prompts/planner.md", "Ask the analyst", "Guess")
		failed := site.applyFails("bills at most 1 turn", `this plan changes agent "planner"`,
			"did not pass", "Question: Forecast next week.", "Missed: regex", "Answer: Sales will probably")
		site.applyFails("its last run did not pass")
		site.wantTurns(2)
		if strings.Contains(failed.Output, "terraform_data.release: Modifying") || !strings.Contains(site.Read("junit.xml"), "<failure") {
			t.Errorf("the release went ahead, or the report is not red:\n%s", failed.Output)
		}
		if state := site.Read("terraform.tfstate"); strings.Contains(state, "probably") || strings.Contains(state, "1260 units") {
			t.Errorf("an answer is in the state:\n%s", state)
		}
		site.edit("prompts/planner.md", "Guess", "Ask the analyst")
		site.Apply()
		site.wantTurns(1)

		// The evaluation inherits create_before_destroy, and a failed replacement must not restore the pass.
		env.Sandbox.Inject(sandbox.Fault{Path: "/atp/v3/chats/*/messages", Status: 422, Times: 1})
		site.Run("apply", "-auto-approve", "-replace=envai_evaluation.smoke").Expect(t, 1, "did not pass")
		site.Apply()
		site.wantTurns(1)

		site.Remove("release.tf")
		site.Remove("suite.yaml")
		env.Sandbox.ResetRequests()
		site.Must("destroy", "-auto-approve", "-refresh=false", "-target=envai_evaluation.smoke").Expect(t, 0, "envai_evaluation.smoke: Destruction complete")
		if requests := env.Sandbox.Requests(); len(requests) > 0 {
			t.Errorf("destroying it sent %+v", requests)
		}
	})
}

func TestAccEvaluationRunsAgainOnlyWhenNeeded(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	site := newEvaluationSite(t, env, env.Terraform(t), "examples/smoke-test")
	site.edit("gate.tf", "max_cost_usd = 1", "triggers = { round = 1 }\nconcurrency = 2\nmarkdown_file = \"${path.module}/report.md\"")
	site.Apply()
	site.wantTurns(1)

	for _, edit := range []struct {
		file, old, replacement string
		turns                  int
	}{
		{"suite.yaml", "0.25", "0.5", 1},
		{"query.sh", "1200", "1300", 1},
		{"gate.tf", "round = 1", "round = 2", 1},
		{"main.tf", "Reads the sales history", "Reads the books", 1},
		{"main.tf", "read-only SQL", "SQL", 1},
		{"skills.tf", "whole units", "units", 1},
		{"gate.tf", "concurrency = 2", "concurrency = 3", 0},
	} {
		site.edit(edit.file, edit.old, edit.replacement)
		site.Apply()
		site.wantTurns(edit.turns)
	}

	// Another checkout, with other line endings, and an agent that is not in the team.
	for _, file := range []string{"suite.yaml", "query.sh"} {
		site.Write("moved/"+file, site.Read(file))
		site.Remove(file)
	}
	site.Write("moved/suite.yaml", "\uFEFF"+strings.ReplaceAll(site.Read("moved/suite.yaml"), "\n", "\r\n"))
	site.Write("gate.tf", strings.ReplaceAll(site.Read("gate.tf"), "${path.module}", "${abspath(path.module)}/moved"))
	if _, err := env.API.CreateAgent(t.Context(), envaiclient.AgentFields{Name: new("other"), Mode: new("primary"), SystemPrompt: new("Hi.")}); err != nil {
		t.Fatal(err)
	}
	site.Settled()

	if _, err := env.API.CreateSkill(t.Context(), envaiclient.SkillFields{Name: new("by-hand"), Content: new("Guess.")}); err != nil {
		t.Fatal(err)
	}
	site.Apply("-refresh-only")
	site.Apply().Expect(t, 0, "have changed since the suite passed")
	site.wantTurns(1)
	if _, err := os.Stat(filepath.Join(site.Dir, "moved", "report.md")); err != nil {
		t.Error(err)
	}

	// A saved plan is for the suite that it checked.
	site.edit("gate.tf", "round = 2", "round = 3")
	site.Must("plan", "-out=plan")
	site.edit("moved/suite.yaml", "    vars:", "    repeat: 50\r\n    vars:")
	site.Run("apply", "plan").Expect(t, 1, "suite_hash")
	site.edit("moved/suite.yaml", "type: regex", "type: javascript")
	site.Run("plan").Expect(t, 1, "suite.yaml:10", "javascript")
	site.wantTurns(0)
}

func TestAccEvaluationDoesNotVouchForALaterSkill(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		site := newEvaluationSite(t, env, cli, "examples/smoke-test")
		site.edit("gate.tf", "depends_on = [envai_skill.units]", "")

		// The skill is written only when the run is over and has deleted its chat.
		ran := make(chan struct{})
		var once sync.Once
		env.Sandbox.Inject(
			sandbox.Fault{Method: "DELETE", Path: "/workspaces/*/chats/*", Hook: func(sandbox.Request) { once.Do(func() { close(ran) }) }},
			sandbox.Fault{Method: "POST", Path: "/projects/*/skills", Delay: 300 * time.Millisecond, Hook: func(sandbox.Request) {
				select {
				case <-ran:
				case <-t.Context().Done():
				}
			}})
		site.Apply().Expect(t, 0, "evaluation's depends_on")
		site.wantTurns(1)
		site.Apply().Expect(t, 0, "have changed since the suite passed")
		site.Must("plan", "-detailed-exitcode")
		site.wantTurns(1)
	})
}

// Otherwise a prompt that fails could be released, because somebody had mended it by hand where it was tested.
func TestAccEvaluationDoesNotPassOnAnOutsideEdit(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		site := newEvaluationSite(t, env, cli, "examples/smoke-test")
		site.Write("release.tf", releaseAfterEvaluation)
		site.Apply()
		planner := require.OK(env.API.ListTeams(t.Context()))(t)[0].OrchestratorID
		mendByHand := func() {
			if _, err := env.API.UpdateAgent(t.Context(), planner, envaiclient.AgentFields{SystemPrompt: new("Ask the analyst, always.")}); err != nil {
				t.Error(err)
			}
		}
		site.edit("prompts/planner.md", "Ask the analyst", "Guess")
		site.applyFails("did not pass")
		site.wantTurns(2)

		site.Must("plan", "-out=plan")
		mendByHand()
		site.Run("apply", "plan").Expect(t, 1, `agent "planner"`, "after this plan")
		site.Run("apply", "-auto-approve", "-refresh=false").Expect(t, 1, `agent "planner"`, "after this plan")
		site.wantTurns(0)

		// This apply writes the prompt again, and the edit lands while the suite runs.
		env.Sandbox.Inject(sandbox.Fault{Method: "POST", Path: "/workspaces/*/chats", Times: 1, Hook: func(sandbox.Request) { mendByHand() }})
		site.applyFails("changed while the suite ran", `agent "planner"`)
		if released := site.Must("state", "show", "terraform_data.release").Stdout; strings.Contains(released, "Guess") {
			t.Errorf("the prompt that fails was released:\n%s", released)
		}

		site.edit("prompts/planner.md", "Guess", "Ask the analyst")
		site.Apply()
		site.Must("plan", "-detailed-exitcode")
	})
}

func TestAccEvaluationOnTheOlderAPI(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{Generation: sandbox.Older, Quirks: sandbox.AllQuirks()})
	site := newEvaluationSite(t, env, env.Terraform(t), "examples/smoke-test")
	site.Remove("skills.tf")
	site.edit("gate.tf", "depends_on = [envai_skill.units]", "keep_chats = false")
	site.Run("plan").Expect(t, 1, "Set keep_chats = true")
	site.edit("gate.tf", "keep_chats = false", "keep_chats = true")
	site.Apply()
	site.Settled()
	site.Write("suite.yaml", "[{vars: {message: Hi}, assert: [{type: llm-rubric, value: It is polite.}]}]")
	site.Run("plan").Expect(t, 1, "finite_choice_classification")
	site.wantTurns(1)
}

func TestAccEvaluationInterrupted(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		site := newEvaluationSite(t, env, cli, "examples/smoke-test")
		site.edit("suite.yaml", "    vars:", "    repeat: 6\n    vars:")
		asked := make(chan struct{}, 6)
		if err := env.Sandbox.SetTurns(sandbox.Turn{Steps: []sandbox.Step{{Hook: func(string) { asked <- struct{}{} }}, {Hang: true}}}); err != nil {
			t.Fatal(err)
		}
		process := site.Start("apply", "-auto-approve")
		for range 4 {
			select {
			case <-asked:
			case <-time.After(2 * time.Minute):
				t.Fatal("fewer than four turns began")
			}
		}
		process.Signal(os.Interrupt)
		process.Wait().Expect(t, 1, "it was interrupted")
		site.wantTurns(4)
		site.Run("plan", "-detailed-exitcode").Expect(t, 2, "envai_evaluation.smoke")
		site.Must("destroy", "-auto-approve") // a chat that was left would hold its workspace
	})
}
