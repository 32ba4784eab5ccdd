package actions_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/sandbox"
)

type steps = []sandbox.Step

// deployment applies the smoke test's team, without its gate, to a sandbox that plays turns.
func deployment(t testing.TB, options sandbox.Options, turns ...sandbox.Turn) (*acctest.Env, *acctest.CLI) {
	t.Helper()
	options.Turns, options.PingInterval = turns, 100*time.Millisecond
	env := acctest.New(t, options)
	cli := env.Terraform(t)
	cli.CopyExample("examples/smoke-test")
	cli.Remove("gate.tf")
	cli.Remove("skills.tf")
	cli.Apply()
	return env, cli
}

// byAnalyst has the one agent that can call query_database take the steps.
func byAnalyst(steps ...sandbox.Step) sandbox.Step {
	return sandbox.Step{Delegate: "analyst", Steps: steps}
}

var query = sandbox.Step{Tool: "query_database", Args: `{"sql": "SELECT 1"}`}

// ask is an action whose message is its name. It asks in a scratch chat unless it has a chat_id.
func ask(name string, arguments ...string) string {
	body := strings.Join(arguments, "\n")
	if !strings.Contains(body, "chat_id") {
		body += "\nteam_id = envai_team.forecasting.id"
	}
	return fmt.Sprintf("action \"envai_chat_turn\" %q {\nconfig {\nworkspace_id = envai_workspace.main.id\nmessage = %[1]q\n%s\n}\n}\n", name, body)
}

func invoke(name string) []string {
	return []string{"apply", "-auto-approve", "-invoke=action.envai_chat_turn." + name}
}

func expectTurns(t *testing.T, env *acctest.Env, want int) {
	t.Helper()
	if got := env.Sandbox.History().Messages; len(got) != want {
		t.Fatalf("want %d messages, got %+v", want, got)
	}
}

func expectChats(t *testing.T, env *acctest.Env, want int) {
	t.Helper()
	workspaces, err := env.API.ListWorkspaces(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if chats, err := env.API.ListChats(t.Context(), workspaces[0].ID); err != nil || len(chats) != want {
		t.Fatalf("want %d chats, got %+v, %v", want, chats, err)
	}
}

func TestAccChatTurnOnAnyServer(t *testing.T) {
	t.Parallel()
	env := acctest.Any(t)
	env.Billed(t)
	cli := env.Terraform(t)
	cli.Write("main.tf", fmt.Sprintf(`
		resource "envai_agent" "one" {
			name          = %q
			mode          = "primary"
			system_prompt = "Answer in one word."
		}
		resource "envai_team" "forecasting" {
			name            = %[1]q
			orchestrator_id = envai_agent.one.id
		}
		resource "envai_workspace" "main" {
			name          = %[1]q
			force_destroy = true
			depends_on    = [envai_team.forecasting]
		}
	`, env.Name("turn"))+ask("hello", `expect = { matches = "\\w" }`))
	if !env.Current() {
		t.Skip("this server could not delete the chat")
	}
	cli.Apply()
	cli.Must(invoke("hello")...).Expect(t, 0, "turn cmpl_", "output tokens")
	cli.Must("destroy", "-auto-approve")
}

func TestAccChatTurnOutcomes(t *testing.T) {
	t.Parallel()
	var env *acctest.Env
	cancelFromOutside := func(chatID string) { _, _ = env.API.CancelTurn(t.Context(), chatID) }
	env, cli := deployment(t, sandbox.Options{Quirks: sandbox.AllQuirks()},
		sandbox.Turn{Message: "right", CostUSD: new(0.1), Steps: steps{
			byAnalyst(query, sandbox.Step{Say: "private"}), {Say: "{\"units\":\n12}"},
		}},
		sandbox.Turn{Message: "wrong", CostUSD: new(0.2), Steps: steps{byAnalyst(sandbox.Step{Say: "private"}), {Say: "\x1b]0;title\asorry"}}},
		sandbox.Turn{Message: "unpriced", UnknownCost: true, Steps: steps{byAnalyst(query), {Say: "ok"}}},
		sandbox.Turn{Message: "failed", Steps: steps{{Say: "half"}, {Fail: "the model is \x1b[2J[hidden]down"}}},
		sandbox.Turn{Message: "cancelled", Steps: steps{{Hook: cancelFromOutside}, {Hang: true}}},
		sandbox.Turn{Message: "forged", Steps: steps{byAnalyst(sandbox.Step{Tool: query.Tool, Args: query.Args, Signature: sandbox.Forged})}},
		sandbox.Turn{Message: "slow", Steps: steps{{Hang: true}}},
	)
	const schema = `json_schema = jsonencode({ required = ["units"] })`
	cli.Env["TF_VAR_token"], cli.Env["TF_VAR_key"] = "hunter2", env.Sandbox.Credentials.APIKey
	cli.Env["TF_LOG_PROVIDER"], cli.Env["TF_LOG_PATH"] = "trace", "provider.log"
	cli.Write("turns.tf", "variable \"token\" { ephemeral = true }\n"+
		ask("right", `model = "`+sandbox.OtherModel+`"`, `transcript_file = "out/turn.jsonl"`,
			`tools = { query_database = { command = ["sh", "-c", "env >seen; cat"], env = { TOKEN = var.token } } }`,
			`expect = { contains = ["units"], not_contains = ["private"], matches = "12}$", tools_called = ["query_database"], max_cost_usd = 0.1, `+schema+` }`)+
		ask("wrong", `expect = { contains = ["private"], not_contains = ["\uFEFFsorry"], matches = "\\d\\d", tools_called = ["query_database"], max_cost_usd = 0.1, `+schema+` }`)+
		ask("unpriced", `tools = { query_database = { command = ["sh", "-c", "echo no database for $TOKEN >&2; exit 3"], env = { TOKEN = var.token } } }`,
			`expect = { max_cost_usd = 100, tools_called = ["query_database"] }`)+
		ask("forged", `tools = { query_database = { command = ["touch", "ran"] } }`)+
		ask("failed")+ask("cancelled")+ask("slow", `timeout = "2s"`))

	for name, phrases := range map[string][]string{
		"right": {"planner delegates to analyst", "analyst calls query_database", `> {"units":`, "> 12}", "cost $0.1"},
		"wrong": {
			"The answer is not as expected", "Missed:", `contains: the answer does not contain "private"`, `not_contains: the answer contains "sorry"`,
			"matches: the answer does not match", "json_schema: the answer is not JSON", `"query_database" was not called`, "cost $0.2, more than $0.1",
		},
		"unpriced":  {"cost unknown", "does not know the turn's cost", "no call succeeded", "exit status 3", "no database for ***"},
		"failed":    {"> half", "the turn failed: provider_error: the model is", "(hidden)down"},
		"cancelled": {"the turn was cancelled"},
		"forged":    {"the signature does not match"},
		"slow":      {"timed out after 2s"},
	} {
		exit := map[bool]int{false: 1}[name == "right"]
		result := cli.Run(invoke(name)...).Expect(t, exit, phrases...)
		history := env.Sandbox.History()
		sent := history.Messages[len(history.Messages)-1]
		if first := regexp.MustCompile(`\(triggered by CLI\):\s+(.*)`).FindStringSubmatch(result.Stdout); first[1] != "Chat "+sent.ChatID+", turn "+sent.TurnID {
			t.Errorf("%s: the first line is %q", name, first[1])
		}
		if leak := regexp.MustCompile(`[\x1b\a]|hunter2|> private`).FindString(result.Output); leak != "" {
			t.Errorf("%s printed %q", name, leak)
		}
		if slices.Contains(history.Cancelled, sent.TurnID) != slices.Contains([]string{"cancelled", "forged", "slow"}, name) {
			t.Errorf("%s: turn %s, and cancelled are %v", name, sent.TurnID, history.Cancelled)
		}
		if name == "right" && (sent.Model != sandbox.OtherModel || history.ToolOutputs[len(history.ToolOutputs)-1].Output != `{"sql":"SELECT 1"}`) {
			t.Errorf("the server got %+v", history)
		}
		expectChats(t, env, 0)
	}
	expectTurns(t, env, 7)

	seen, credentials := cli.Read("seen"), env.Sandbox.Credentials
	if !strings.Contains(seen, "\nTOKEN=hunter2") && !strings.HasPrefix(seen, "TOKEN=hunter2") || !strings.Contains(seen, "ENVAI_CALL_ID=tc_") ||
		strings.Contains(seen, credentials.APIKey) || strings.Contains(seen, credentials.Password) {
		t.Error("the command's environment lacks its own variables, or has a credential")
	}
	if log := cli.Read("provider.log"); strings.Contains(log, "hunter2") || strings.Contains(log, credentials.APIKey) {
		t.Error("the log has a secret")
	}
	if _, err := os.Stat(cli.Dir + "/ran"); err == nil {
		t.Error("a forged request ran")
	}
	if !strings.Contains(cli.Read("out/turn.jsonl"), `"type":"turn.completed"`) {
		t.Error("the transcript lacks the turn's end")
	}
}

// An interrupt must clean up both when the action is silent and when lines are in flight.
func TestAccChatTurnInterrupted(t *testing.T) {
	t.Parallel()
	hang := sandbox.Step{Hang: true}
	env, cli := deployment(t, sandbox.Options{Quirks: sandbox.Quirks{SlowCancel: true}},
		sandbox.Turn{Message: "silent", Steps: steps{{Say: "under way\nunfinished"}, hang}},
		sandbox.Turn{Message: "talking", Steps: steps{{Say: strings.Repeat("under way\n", 500)}, {Say: "more\n", Repeat: 200_000}, hang}})
	cli.Write("turns.tf", ask("silent")+ask("talking"))
	for i, name := range []string{"silent", "talking"} {
		process := cli.Start(invoke(name)...)
		process.Await("> under way")
		process.Signal(os.Interrupt)
		// Unless a line is in flight Terraform exits 0, which is why -invoke is no gate.
		if result := process.Wait(); result.Exit != 0 && (name == "silent" || result.Exit != 1) {
			t.Errorf("%s: exit code %d: %s", name, result.Exit, result.Output[max(len(result.Output)-2000, 0):])
		}
		if history := env.Sandbox.History(); !slices.Contains(history.Cancelled, history.Messages[i].TurnID) {
			t.Errorf("%s: not cancelled: %+v", name, history)
		}
		expectChats(t, env, 0)
	}
}

// keyed sets up a turn of two calls, whose command logs each start and then waits for a file.
func keyed(t *testing.T) (*acctest.Env, *acctest.CLI) {
	t.Helper()
	env, cli := deployment(t, sandbox.Options{}, sandbox.Turn{Steps: steps{byAnalyst(query, query), {Say: "all done"}}})
	cli.Write("wait.sh", `echo "$ENVAI_CALL_ID" >>runs; while [ -e hold ]; do sleep 0.02; done; echo ok`)
	cli.Write("hold", "")
	cli.Write("runs", "")
	cli.Write("turns.tf", `
		resource "envai_chat" "main" {
			workspace_id = envai_workspace.main.id
			team_id      = envai_team.forecasting.id
		}
	`+ask("keyed", `chat_id = envai_chat.main.id`, `idempotency_key = "build-7"`, `claims_dir = "claims"`,
		`tools = { query_database = { command = ["sh", "wait.sh"] } }`))
	cli.Apply()
	return env, cli
}

func awaitFirstRun(t *testing.T, cli *acctest.CLI, process *acctest.Process) {
	t.Helper()
	process.Await("calls query_database")
	for deadline := time.Now().Add(time.Minute); cli.Read("runs") == ""; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the command never started")
		}
	}
}

func expectOneTurnAndOneRunPerCall(t *testing.T, env *acctest.Env, cli *acctest.CLI, firstIsError bool) {
	t.Helper()
	history := env.Sandbox.History()
	if slices.ContainsFunc(history.Messages[1:], func(m sandbox.Message) bool { return !m.Repeated }) {
		t.Errorf("a second turn began: %+v", history.Messages)
	}
	answers := history.ToolOutputs
	if len(answers) != 2 || answers[0].IsError != firstIsError || answers[1].IsError || cli.Read("runs") != answers[0].CallID+"\n"+answers[1].CallID+"\n" {
		t.Errorf("runs %q gave answers %+v", cli.Read("runs"), answers)
	}
}

func TestAccChatTurnKilledAndRerun(t *testing.T) {
	t.Parallel()
	env, cli := keyed(t)
	first := cli.Start(invoke("keyed")...)
	awaitFirstRun(t, cli, first)
	first.Kill()
	first.Wait()
	cli.Remove("hold")
	cli.Must(invoke("keyed")...).Expect(t, 0, "Joined the turn", "it was not run again", "> all done")
	expectOneTurnAndOneRunPerCall(t, env, cli, true)

	// The replay of a finished turn shows that its calls were answered, claims or no claims.
	cli.Remove("claims")
	cli.Must(invoke("keyed")...).Expect(t, 0, "Joined the turn", "> all done")
	env.Sandbox.EvictReplay(env.Sandbox.History().Messages[0].ChatID)
	cli.Run(invoke("keyed")...).Expect(t, 1, "its replay is gone")
	expectOneTurnAndOneRunPerCall(t, env, cli, true)
}

func TestAccChatTurnInTwoProcesses(t *testing.T) {
	t.Parallel()
	env, cli := keyed(t)
	cli.Write("copy.tfstate", cli.Read("terraform.tfstate"))
	first := cli.Start(invoke("keyed")...)
	awaitFirstRun(t, cli, first)
	second := cli.Start(append(invoke("keyed"), "-state=copy.tfstate")...)
	second.Await("calls query_database")
	cli.Remove("hold")
	first.Wait().Expect(t, 0, "> all done")
	second.Wait().Expect(t, 0, "Joined the turn", "> all done")
	expectOneTurnAndOneRunPerCall(t, env, cli, false)
}

func TestAccChatTurnWhereChatsCannotBeDeleted(t *testing.T) {
	t.Parallel()
	env, cli := deployment(t, sandbox.Options{Generation: sandbox.Older, Quirks: sandbox.AllQuirks()},
		sandbox.Turn{Steps: steps{byAnalyst(query), {Say: "{{output.query_database}}"}}})
	cli.Write("turns.tf", ask("scratch")+ask("kept", "keep_chat = true", `tools = { query_database = { output = "fixed" } }`))
	cli.Run("plan", "-invoke=action.envai_chat_turn.scratch").Expect(t, 1, "Set keep_chat = true")
	cli.Must("plan", "-invoke=action.envai_chat_turn.kept")
	expectTurns(t, env, 0)
	cli.Must(invoke("kept")...).Expect(t, 0, "> fixed")
	expectChats(t, env, 1)
}

// Terraform validates an action only while its variables and references are unknown.
func TestAccActionsAreValidatedOnceValuesAreKnown(t *testing.T) {
	t.Parallel()
	env, cli := deployment(t, sandbox.Options{})
	cli.Write("turns.tf", `
		variable "blank" { default = "" }
		resource "terraform_data" "build" {}
		resource "terraform_data" "gate" {
			lifecycle {
				action_trigger {
					events  = [before_create]
					actions = [action.envai_chat_turn.late]
				}
			}
		}
		resource "envai_chat" "main" {
			workspace_id = envai_workspace.main.id
			team_id      = envai_team.forecasting.id
		}
	`+ask("early", `expect = { contains = [var.blank] }`)+
		ask("late", `chat_id = envai_chat.main.id`, `idempotency_key = terraform_data.build.id`, `tools = { query_database = { command = ["cat"] } }`))
	cli.Run("plan", "-invoke=action.envai_chat_turn.early").Expect(t, 1, "expect.contains[0]: it must not be empty")
	cli.Run("apply", "-auto-approve").Expect(t, 1, "Creation complete", "Missing claims_dir")
	expectTurns(t, env, 0)
}

func TestAccChatTurnMistakesFailValidate(t *testing.T) {
	t.Parallel()
	const chat = `chat_id = "cht_01J9ZK3V7Q8R2M4N6P0S1T5W9X"`
	cli := acctest.New(t, sandbox.Options{}).Terraform(t)
	cli.CopyExample("examples/smoke-test")
	var config strings.Builder
	var phrases []string
	for phrase, arguments := range map[string]string{
		"one (and only one) of [chat_id]":          chat + "\n" + `team_id = "team_01J9ZK3V7Q8R2M4N6P0S1T5W9X"`,
		"not the id of an envai_chat":              `chat_id = "main"`,
		`"5" is not a positive duration`:           `timeout = "5"`,
		`"chat_id" must be specified`:              `idempotency_key = "k"`,
		"ASCII characters with no spaces":          chat + "\n" + `idempotency_key = "a b"`,
		"Missing claims_dir":                       chat + "\nidempotency_key = \"k\"\n" + `tools = { t = { command = ["x"] } }`,
		"needs either output or command":           `tools = { t = {} }`,
		"must be a tool name":                      `tools = { "T" = { output = "x" } }`,
		"must list a program":                      `tools = { t = { command = [] } }`,
		"its output is empty":                      `tools = { t = { output = "" } }`,
		"tools.t.env: it is only for a command":    `tools = { t = { output = "x", env = { A = "b" } } }`,
		"missing closing )":                        `expect = { matches = "(" }`,
		"it matches every answer":                  `expect = { matches = "refund|" }`,
		`the schema has the key "requird"`:         `expect = { json_schema = jsonencode({ requird = ["id"] }) }`,
		"nothing is fetched":                       `expect = { json_schema = jsonencode({ "$ref" = "other.json" }) }`,
		"expect.contains[0]: it must not be empty": `expect = { contains = [""] }`,
		`expect: "not_contain" is not a key`:       `expect = { contains = ["a"], not_contain = ["password"] }`,
		`tools.t: "environment" is not a key`:      `tools = { t = { command = ["x"], environment = { A = "b" } } }`,
		"expect: it checks nothing":                `expect = { contains = [], matches = null }`,
		`cannot attach "a.exe"`:                    `attachments = ["a.exe"]`,
	} {
		config.WriteString(ask(fmt.Sprint("case", len(phrases)), arguments))
		phrases = append(phrases, phrase)
	}
	cli.Write("turns.tf", config.String())
	cli.Run("validate").Expect(t, 1, phrases...)
}
