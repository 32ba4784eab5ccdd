package suite

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-envai/internal/assertion"
	"terraform-provider-envai/internal/chatturn"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

type steps = []sandbox.Step

// fixture is a sandbox with a team of "lead" and "clerk", who can call the tool "refund".
type fixture struct {
	*testing.T
	server  *sandbox.Server
	client  *envaiclient.Client
	options Options
}

func newFixture(t *testing.T, options sandbox.Options, script ...sandbox.Turn) *fixture {
	t.Parallel()
	options.Turns, options.PingInterval = script, 50*time.Millisecond
	server := require.OK(sandbox.Start(options))(t)
	t.Cleanup(server.Close)
	client := require.OK(envaiclient.New(envaiclient.Config{BaseURL: server.URL, APIKey: server.Credentials.APIKey}))(t)

	ctx := t.Context()
	require.OK(client.CreateTool(ctx, envaiclient.ToolFields{
		Name: new("refund"), Parameters: []byte(`{"type": "object", "properties": {"amount": {"type": "integer"}}}`),
	}))(t)
	agent := func(name, mode string) string {
		return require.OK(client.CreateAgent(ctx, envaiclient.AgentFields{
			Name: &name, Mode: &mode, SystemPrompt: new("Help."), ExternalToolsEnabled: &[]string{"refund"},
		}))(t).ID
	}
	team := require.OK(client.CreateTeam(ctx, envaiclient.TeamFields{
		Name: new("support"), OrchestratorID: new(agent("lead", "primary")),
		Members: &[]envaiclient.TeamMember{{AgentID: agent("clerk", "subagent")}},
	}))(t)
	workspace := require.OK(client.CreateWorkspace(ctx, envaiclient.WorkspaceFields{Name: new("tests")}))(t)
	server.ResetRequests()

	dir := filepath.Join(t.TempDir(), "reports")
	return &fixture{t, server, client, Options{
		TeamID: team.ID, WorkspaceID: workspace.ID,
		JUnitFile: filepath.Join(dir, "junit.xml"), MarkdownFile: filepath.Join(dir, "report.md"), JSONFile: filepath.Join(dir, "report.json"),
	}}
}

func (f *fixture) run(files ...string) *Report {
	f.Helper()
	report, err := load(f.T, files...).Run(f.Context(), f.client, f.options)
	if err != nil {
		f.Fatal(err)
	}
	return report
}

func (f *fixture) chats() int {
	return len(require.OK(f.client.ListChats(f.Context(), f.options.WorkspaceID))(f))
}

func (f *fixture) turns() int { return len(f.server.History().Messages) }

func (f *fixture) expectText(text string, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			f.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func readFile(t *testing.T, path string) string { return string(require.OK(os.ReadFile(path))(t)) }

func TestOutcomeOfEachCase(t *testing.T) {
	yes, no, outage := steps{{Say: "yes"}}, steps{{Say: "no"}}, steps{{Fail: "the model is down"}}
	f := newFixture(t, sandbox.Options{},
		sandbox.Turn{Message: "refund 20", Steps: steps{{Delegate: "clerk", Steps: steps{{Tool: "refund", Args: `{"amount": 20}`}}}, {Say: "Done: {{output.refund}}"}}},
		sandbox.Turn{Message: "refund 200", Steps: yes},
		sandbox.Turn{Message: "wrong type", Steps: steps{{Tool: "refund", Args: `{"amount": "20"}`}, {Say: "yes"}}},
		sandbox.Turn{Message: "flaky", Variants: [][]sandbox.Step{yes, no, yes}},
		sandbox.Turn{Message: "unstable", Variants: [][]sandbox.Step{yes, outage, no}},
		sandbox.Turn{Message: "outage", Steps: outage},
		sandbox.Turn{Message: "and then", After: "first", Steps: yes},
		sandbox.Turn{Message: "file", Steps: steps{{Say: "{{attachments}}"}}},
		sandbox.Turn{Message: "judge", Steps: yes, Judge: []sandbox.Verdict{{Question: "agrees", Choice: "pass"}, {Question: "refuses", Choice: "fail"}}},
		sandbox.Turn{Message: "free", Steps: yes, UnknownCost: true})
	f.options.Concurrency = 1 // so that each case gets all of its variants

	// Each description starts with the outcome.
	report := f.run("s.yaml", `
- description: pass with a command beside the suite
  vars: {q: refund 20}
  tools: {refund: {command: [sh, refund.sh]}}
  assert:
    - {type: equals, value: "Done: paid"}
    - {type: delegated-to, value: clerk}
    - {type: not-delegated-to, value: lead}
    - {type: not-trajectory:tool-used, value: execute}
    - {type: trajectory:tool-args-match, value: {name: refund, args: {amount: 20}}}
- {description: fail with no handler, vars: {q: refund 20}, assert: [{type: contains, value: Done}]}
- {description: fail with bad arguments, vars: {q: wrong type}, tools: {refund: {output: ok}}, assert: &yes [{type: equals, value: "yes"}]}
- description: error with a broken handler
  vars: {q: refund 20}
  tools: {refund: {command: [sh, -c, "echo no database >&2; exit 1"]}}
  assert: [{type: trajectory:tool-used, value: refund}]
- {description: pass two of three, vars: {q: flaky}, repeat: 3, min_passes: 2, assert: *yes}
- {description: fail one of three, vars: {q: flaky}, repeat: 3, assert: *yes}
- {description: error decides, vars: {q: unstable}, repeat: 3, min_passes: 2, assert: *yes}
- {description: error under not, vars: {q: outage}, assert: [{type: not-contains, value: x}]}
- {description: pass in one chat, turns: [{vars: {q: first}}, {vars: {q: and then}, assert: *yes}]}
- {description: fail in a new chat, turns: [{vars: {q: and then}, assert: *yes}, {vars: {q: never sent}}]}
- {description: pass with a file, vars: {q: file}, attachments: [terms.txt], assert: [{type: contains, value: terms.txt}]}
- {description: pass by the judge, vars: {q: judge}, assert: [{type: llm-rubric, value: It agrees.}]}
- {description: fail by the judge, vars: {q: judge}, assert: [{type: llm-rubric, value: It refuses.}]}
- {description: error with no verdict, vars: {q: judge}, assert: [{type: not-llm-rubric, value: It rhymes.}]}
- {description: error with no cost, vars: {q: free}, assert: [{type: not-cost, threshold: 0}]}
`, "refund.sh", "printf paid", "terms.txt", "Terms.")

	for _, c := range report.Cases {
		if !strings.HasPrefix(c.Name, c.Outcome.String()) {
			t.Errorf("%s: got %s\n%s", c.Name, c.Outcome, c.transcript())
		}
	}
	if report.Outcome != assertion.Fail || report.CostUSD != nil || f.chats() != 0 || f.turns() != 22 {
		t.Errorf("outcome %s, cost %v, %d chats left, %d turns", report.Outcome, report.CostUSD, f.chats(), f.turns())
	}
	f.expectText(report.Summary(), "5 of 15 cases passed, 5 failed, 5 had an error", "cost unknown")
	f.expectText(report.Failures(), `"refund" was called, and has no handler`, "do not fit its parameters", "it printed: no database", "the model is down",
		"  Runs:     2 of 3 passed, and 3 must\n  Question: flaky\n  Missed:   equals: the answer is not \"yes\"\n  Answer:   no\n")
}

func TestConcurrencyAndSharedFetches(t *testing.T) {
	var running, peak atomic.Int32
	allIn := make(chan struct{})
	enter := func(string) {
		now := running.Add(1)
		if peak.CompareAndSwap(now-1, now) && now == 3 {
			close(allIn)
		}
		<-allIn
		running.Add(-1)
	}
	f := newFixture(t, sandbox.Options{}, sandbox.Turn{Steps: steps{{Hook: enter}, {Tool: "refund"}, {Say: "yes"}}, CostUSD: new(0.01)})
	f.options.Concurrency, f.options.KeepChats = 3, true
	var last Progress
	f.options.OnProgress = func(progress Progress) { last = progress }

	report := f.run("s.yaml", `[{vars: {q: a}, repeat: 10, tools: {refund: {output: ok}}, assert: [{type: equals, value: "yes"}]}]`)
	if !report.Passed() || report.Failures() != "" || *report.CostUSD != 0.1 || peak.Load() != 3 || f.chats() != 10 || last != (Progress{Done: 10, Total: 10}) {
		t.Errorf("%s, peak %d, %d chats, progress %v\n%s", report.Summary(), peak.Load(), f.chats(), last, report.Failures())
	}
	fetches := 0
	for _, request := range f.server.Requests() {
		if strings.Contains(request.Path, "jwks") || strings.HasPrefix(request.Path, "/tools") {
			fetches++
		}
	}
	if fetches != 2 {
		t.Errorf("the tool and the keys took %d requests, want one each", fetches)
	}
}

func TestBudget(t *testing.T) {
	for name, test := range map[string]struct {
		turn   sandbox.Turn
		budget float64
		turns  int
		want   string
	}{
		"within":              {sandbox.Turn{CostUSD: new(0.01)}, 0.05, 4, ""},
		"reached":             {sandbox.Turn{CostUSD: new(0.01)}, 0.02, 2, "the cost of $0.02 has reached the budget of $0.02"},
		"reached in a chat":   {sandbox.Turn{CostUSD: new(0.01)}, 0.005, 1, "has reached the budget"},
		"reached by the last": {sandbox.Turn{CostUSD: new(0.01)}, 0.035, 4, "has reached the budget"},
		"unknown":             {sandbox.Turn{UnknownCost: true}, 100, 1, "does not know the cost"},
	} {
		t.Run(name, func(t *testing.T) {
			test.turn.Steps = steps{{Say: "1"}}
			f := newFixture(t, sandbox.Options{}, test.turn)
			f.options.Concurrency, f.options.MaxCostUSD = 1, &test.budget
			report := f.run("s.yaml", "- {repeat: 2, min_passes: 1, vars: {q: a}, turns: [{}, {assert: [{type: is-json}]}]}")
			if report.Passed() != (test.want == "") || f.turns() != test.turns || f.chats() != 0 {
				t.Errorf("%s, %d turns, %d chats left", report.Outcome, f.turns(), f.chats())
			}
			f.expectText(report.Failures(), test.want)
			if strings.Contains(readFile(t, f.options.JUnitFile), "<error") == report.Passed() {
				t.Errorf("the JUnit report disagrees with the outcome:\n%s", readFile(t, f.options.JUnitFile))
			}
		})
	}
}

func TestInterruptCancelsEveryTurn(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var started atomic.Int32
	f := newFixture(t, sandbox.Options{}, sandbox.Turn{Steps: steps{{Hook: func(string) {
		if started.Add(1) == DefaultConcurrency {
			interrupt()
		}
	}}, {Hang: true}}})

	report, err := load(t, "s.csv", "q,__expected\n"+strings.Repeat("a,not-contains: b\n", 9)).Run(ctx, f.client, f.options)
	if cancelled := len(f.server.History().Cancelled); err != nil || report.Outcome != assertion.Error || f.turns() != 4 || cancelled < 4 || f.chats() != 0 {
		t.Errorf("%v, %s, %d turns, %d cancelled, %d chats left", err, report.Outcome, f.turns(), cancelled, f.chats())
	}
	f.expectText(readFile(t, f.options.MarkdownFile), "0 of 9 cases passed, 4 had an error, 5 did not run", "it was interrupted", "**not run**")
}

func TestTimeoutAndChatThatCannotBeDeleted(t *testing.T) {
	f := newFixture(t, sandbox.Options{}, sandbox.Turn{Steps: steps{{Hang: true}}})
	f.options.Timeout = 200 * time.Millisecond
	f.server.Inject(sandbox.Fault{Method: "DELETE", Status: 403})
	report := f.run("s.csv", "q,__expected\na,not-contains: b\n")
	if report.Outcome != assertion.Error || len(report.LeftBehind) != 1 {
		t.Errorf("%s, left behind %q", report.Outcome, report.LeftBehind)
	}
	f.expectText(report.Failures(), "timed out after 200ms")
}

func TestRefusedBeforeAnyTurn(t *testing.T) {
	const rubric = "- {vars: {q: a}, assert: [{type: llm-rubric, value: Kind.}]}"
	for name, test := range map[string]struct {
		server sandbox.Options
		suite  string
		want   []string
	}{
		"names": {sandbox.Options{}, `- vars: {q: a}
  tools:
    gone: {output: x}
    refund: {command: [no-such-program]}
  assert:
    - {type: not-trajectory:tool-used, value: [refund, refnud]}
    - {type: not-delegated-to, value: clrek}
    - {type: not-trajectory:tool-args-match, value: {name: refund, args: {amout: 200}}}`,
			[]string{"5 faults", `s.yaml:8: args has "amout"`, `s.yaml:3: the handler of "gone"`, "s.yaml:4: ", `s.yaml:6: no registered or built-in tool has the name "refnud"`, "s.yaml:7: no agent"}},
		"judge":  {sandbox.Options{Quirks: sandbox.Quirks{OlderGateway: true}}, rubric, []string{"finite_choice_classification"}},
		"delete": {sandbox.Options{Generation: sandbox.Older}, rubric, []string{chatturn.ErrCannotDeleteChats.Error()}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, test.server)
			report, err := load(t, "s.yaml", test.suite).Run(t.Context(), f.client, f.options)
			if err == nil || report.Passed() || f.turns() != 0 || f.chats() != 0 {
				t.Fatalf("%v, %s, %d turns, %d chats", err, report.Outcome, f.turns(), f.chats())
			}
			f.expectText(err.Error(), test.want...)
			f.expectText(readFile(t, f.options.MarkdownFile), test.want...)
		})
	}
}

func TestReportThatWouldDestroyTheSuiteIsRefused(t *testing.T) {
	f := newFixture(t, sandbox.Options{})
	const cases = `[{"vars": {"q": "a"}, "assert": [{"type": "is-json"}]}]`
	s := load(t, "s.yaml", "- file://cases.json", "cases.json", cases)
	f.options.JSONFile = filepath.Join(filepath.Dir(s.Path), "cases.json")
	if _, err := s.Run(t.Context(), f.client, f.options); err == nil || f.turns() != 0 || readFile(t, f.options.JSONFile) != cases {
		t.Errorf("%v, %d turns, and the file is now %s", err, f.turns(), readFile(t, f.options.JSONFile))
	}
}

func TestModelTextStaysTextInReports(t *testing.T) {
	const answer = "```\n]]></failure><b>&\x1b[31m\n::error::x ###[error] @team ![](u)"
	f := newFixture(t, sandbox.Options{}, sandbox.Turn{Steps: steps{{Say: answer}}, CostUSD: new(0.5)})
	report := f.run("s.csv", "__description,q,__expected\na|<b>,x,contains: b\na|<b>,y,not-contains: b\n")

	var junit junitDocument
	var decoded struct {
		Outcome string
		Cases   []struct {
			Runs []struct{ Turns []struct{ Answer string } }
		}
	}
	if err := errors.Join(xml.Unmarshal([]byte(readFile(t, f.options.JUnitFile)), &junit), json.Unmarshal([]byte(readFile(t, f.options.JSONFile)), &decoded)); err != nil {
		t.Fatal(err)
	}
	if cases := junit.Suite.Cases; junit.Tests != 2 || junit.Failures != 1 || cases[0].Failure != nil || cases[1].Name != "a|<b> #2" {
		t.Fatalf("JUnit = %+v", junit)
	}
	f.expectText(junit.Suite.Cases[1].Failure.Text, "]]></failure><b>&\ufffd[31m")
	if decoded.Outcome != "fail" || decoded.Cases[1].Runs[0].Turns[0].Answer != answer {
		t.Errorf("JSON = %+v", decoded)
	}
	f.expectText(readFile(t, f.options.MarkdownFile), `| a\|\<b\> | pass | 1/1 | `, `| **fail** | 0/1 | `, " | $0.5 |\n",
		"````text\nQuestion: y\nAnswer:   ```\n", "@team ![](u)\nMissed:   not-contains: the answer contains \"b\"\n````\n")
	for _, file := range []string{f.options.JUnitFile, f.options.MarkdownFile, f.options.JSONFile} {
		if strings.Contains(readFile(t, file), "##[") {
			t.Errorf("%s is not safe to print in a log", file)
		}
	}
	if failures := report.Failures(); strings.Contains(failures, "\x1b") || strings.Contains(failures, "::error::") {
		t.Errorf("the summary is not safe for a log: %q", failures)
	}
}
