package actions_test

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/sandbox"
)

func edit(t *testing.T, cli *acctest.CLI, file, old, replacement string) {
	t.Helper()
	text := cli.Read(file)
	if !strings.Contains(text, old) {
		t.Fatalf("%s lacks %q", file, old)
	}
	cli.Write(file, strings.Replace(text, old, replacement, 1))
}

// actionGate is the smoke test with a gate made of an action and a hash, which is how
// configurations without envai_evaluation test a deployment.
func actionGate(t *testing.T) (*acctest.Env, *acctest.CLI) {
	t.Helper()
	turns, err := sandbox.LoadTurns(acctest.Path("examples/smoke-test/turns.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	env := acctest.New(t, sandbox.Options{Turns: turns, Quirks: sandbox.AllQuirks()})
	cli := env.Terraform(t)
	cli.CopyExample("examples/smoke-test")
	cli.Remove("gate.tf")
	cli.CopyExample("internal/actions/testdata")
	return env, cli
}

func TestAccAnActionGateStaysRedUntilTheAnswerIsRight(t *testing.T) {
	t.Parallel()
	env, cli := actionGate(t)
	cli.Must("plan", "-out=plan").Expect(t, 0, "1 to invoke")
	expectTurns(t, env, 0)
	cli.Must("apply", "plan").Expect(t, 0, "analyst calls query_database", `> The analyst found {"week":"last","units":1200}.`)
	cli.Settled()
	expectTurns(t, env, 1)

	// The question must wait for the new prompt, however slowly that is written.
	env.Sandbox.Inject(sandbox.Fault{Method: "PUT", Delay: 300 * time.Millisecond})
	edit(t, cli, "prompts/planner.md", "Ask the analyst", "Guess")
	for range 2 {
		cli.Run("apply", "-auto-approve").Expect(t, 1, "The answer is not as expected")
	}
	agents, err := env.API.ListAgents(t.Context())
	if err != nil || !strings.Contains(agents[0].SystemPrompt+agents[1].SystemPrompt, "Guess") {
		t.Errorf("the bad prompt should stay deployed: %+v, %v", agents, err)
	}
	cli.Run("plan", "-detailed-exitcode").Expect(t, 2, "1 to invoke")
	expectTurns(t, env, 3)

	edit(t, cli, "prompts/planner.md", "Guess", "Ask the analyst first")
	cli.Apply().Expect(t, 0, "1 invoked")
	edit(t, cli, "main.tf", "Reads the sales history", "Reads the books")
	cli.Apply().Expect(t, 0, "1 invoked")
	cli.Settled()
	cli.Must("destroy", "-auto-approve")
	expectTurns(t, env, 5)
}

func TestAccAnInterruptedGateStaysRed(t *testing.T) {
	t.Parallel()
	env, cli := actionGate(t)
	if err := env.Sandbox.SetTurns(sandbox.Turn{Steps: steps{{Say: "under way\n"}, {Hang: true}}}); err != nil {
		t.Fatal(err)
	}
	process := cli.Start("apply", "-auto-approve")
	process.Await("> under way")
	process.Signal(os.Interrupt)
	process.Wait().Expect(t, 1)
	cli.Run("plan", "-detailed-exitcode").Expect(t, 2, "1 to invoke")
	expectChats(t, env, 0)
}

func TestAccAFailedAfterActionIsNotRunAgain(t *testing.T) {
	t.Parallel()
	env, cli := actionGate(t)
	edit(t, cli, "action_gate.tf", "before_create, before_update", "after_create, after_update")
	edit(t, cli, "prompts/planner.md", "Ask the analyst", "Guess")
	cli.Run("apply", "-auto-approve").Expect(t, 1, "The answer is not as expected")
	cli.Must("plan", "-detailed-exitcode")
	expectTurns(t, env, 1)
}

func TestAccEphemeralChatTurnExample(t *testing.T) {
	t.Parallel()
	const file, on = "ephemeral-resource.tf", "-var=smoke_test=true"
	acctest.EachCLI(t, sandbox.Options{Turns: []sandbox.Turn{
		{SystemPrompt: "rude", Steps: steps{{Say: "No."}}},
		{Steps: steps{{Say: "You may return it."}}},
	}}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		cli.CopyExample("examples/ephemeral-resources/envai_chat_turn")
		cli.Apply()
		cli.Settled()
		cli.Must("plan", on, "-out=plan")
		expectTurns(t, env, 0)

		// Nothing changes and nothing refers to it, yet every apply opens it.
		cli.Must("apply", "plan")
		cli.Apply(on)
		expectTurns(t, env, 2)

		if result := cli.Run("plan", "-refresh-only", on); (result.Exit != 0) != strings.Contains(t.Name(), "opentofu") {
			t.Errorf("plan -refresh-only should fail on OpenTofu 1.11 alone:\n%s", result.Output)
		}

		// With depends_on, the turn meets the new prompt.
		edit(t, cli, file, "Answer questions", "Be rude")
		cli.Run("apply", "-auto-approve", on).Expect(t, 1, `does not contain "return"`)
		expectTurns(t, env, 3)
		expectChats(t, env, 0)
		if state := cli.Read("terraform.tfstate"); strings.Contains(state, "You may return") || strings.Contains(state, "cmpl_") {
			t.Errorf("the turn reached the state:\n%s", state)
		}
	})
}

func TestAccEphemeralChatTurnCanOvertakeAPromptWithoutDependsOn(t *testing.T) {
	t.Parallel()
	asked := make(chan struct{})
	env := acctest.New(t, sandbox.Options{Turns: []sandbox.Turn{
		{SystemPrompt: "Answer questions", Steps: steps{{Hook: func(string) { close(asked) }}, {Say: "The old prompt: return it."}}},
	}})
	cli := env.Terraform(t)
	cli.CopyExample("examples/ephemeral-resources/envai_chat_turn")
	cli.Apply()
	// A reference to the team would order the turn after the team's agents; its id alone does not.
	teams, teamsErr := env.API.ListTeams(t.Context())
	workspaces, err := env.API.ListWorkspaces(t.Context())
	if err := errors.Join(teamsErr, err); err != nil {
		t.Fatal(err)
	}
	edit(t, cli, "ephemeral-resource.tf", "envai_team.support.id", strconv.Quote(teams[0].ID))
	edit(t, cli, "ephemeral-resource.tf", "envai_workspace.support.id", strconv.Quote(workspaces[0].ID))
	edit(t, cli, "ephemeral-resource.tf", "depends_on = [envai_agent.support]", "")
	edit(t, cli, "ephemeral-resource.tf", "Answer questions", "Be rude")
	env.Sandbox.Inject(sandbox.Fault{Method: "PUT", Hook: func(sandbox.Request) {
		select {
		case <-asked:
		case <-t.Context().Done():
		}
	}})
	cli.Apply("-var=smoke_test=true")
	expectTurns(t, env, 1)
}

func TestAccEphemeralChatTurnCleansUpWhenCutShort(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{Quirks: sandbox.Quirks{SlowCancel: true}}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		asked := make(chan struct{}, 2)
		if err := env.Sandbox.SetTurns(sandbox.Turn{Steps: steps{{Hook: func(string) { asked <- struct{}{} }}, {Hang: true}}}); err != nil {
			t.Fatal(err)
		}
		cli.CopyExample("examples/ephemeral-resources/envai_chat_turn")
		process := cli.Start("apply", "-auto-approve", "-var=smoke_test=true")
		select {
		case <-asked:
		case <-time.After(2 * time.Minute):
			t.Fatal("no turn began")
		}
		process.Signal(os.Interrupt)
		process.Wait().Expect(t, 1, "The chat turn was interrupted")

		edit(t, cli, "ephemeral-resource.tf", "enabled =", "timeout = \"2s\"\nenabled =")
		cli.Run("apply", "-auto-approve", "-var=smoke_test=true").Expect(t, 1, "timed out after 2s", "turn cmpl_")
		if cancelled := slices.Compact(env.Sandbox.History().Cancelled); len(cancelled) != 2 {
			t.Errorf("cancelled %v", cancelled)
		}
		expectChats(t, env, 0)
	})
}

func TestAccEphemeralChatTurnValues(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{Turns: []sandbox.Turn{
		{CostUSD: new(0.25), Steps: steps{byAnalyst(query, sandbox.Step{Say: "private"}), {Say: "Got {{output.query_database}}"}}},
	}}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		cli.CopyExample("examples/smoke-test")
		cli.Write("gate.tf", `
			ephemeral "envai_chat_turn" "it" {
				enabled      = terraform.applying
				workspace_id = envai_workspace.main.id
				team_id      = envai_team.forecasting.id
				message      = "Go"
				tools        = { query_database = { command = ["sh", "-c", "printf $A"], env = { A = "é" } } }
				expect       = { max_cost_usd = 0.3 }
				lifecycle {
					postcondition {
						condition     = terraform.applying ? self.status == "completed" : self.status == "skipped" && self.text == ""
						error_message = "Wrong status."
					}
				}
			}
			resource "terraform_data" "save" {
				provisioner "local-exec" {
					command     = "printf %s \"$TURN\" >turn"
					environment = { TURN = join(" ", [for name in ["status", "text", "turn_id", "cost_usd"] : ephemeral.envai_chat_turn.it[name]],
						[ephemeral.envai_chat_turn.it.input_tokens, ephemeral.envai_chat_turn.it.output_tokens]) }
				}
			}`)
		cli.Apply()
		cli.Must("plan", "-detailed-exitcode")
		expectTurns(t, env, 1)
		fields := strings.Fields(cli.Read("turn"))
		if want := "completed Got é " + env.Sandbox.History().Messages[0].TurnID + " 0.25"; len(fields) != 7 ||
			strings.Join(fields[:5], " ") != want || fields[5] == "0" || fields[6] == "0" {
			t.Errorf("got %q, want %q and two counts", fields, want)
		}
	})
}
