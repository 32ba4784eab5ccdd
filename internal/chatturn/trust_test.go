package chatturn

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
	"terraform-provider-envai/internal/tooling"
)

func TestACallWithoutArgumentsRunsWithAnEmptyObject(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sandbox.Options{Quirks: sandbox.Quirks{EmptyArgsOmitted: true, ClientToolsBracketed: true}},
		sandbox.Step{Tool: "lookup"}, sandbox.Step{Say: "{{output.lookup}}"})
	f.useChat()
	for range 2 { // the second turn gets the first one's request in its replay
		report, err := f.run()
		want := []ToolCall{{Name: "lookup", Agent: "lead", Args: []byte("{}"), Succeeded: true}}
		if diff := cmp.Diff(want, report.ToolCalls); err != nil || report.Answer != "{}" || diff != "" {
			t.Errorf("got %q, %v, %s", report.Answer, err, diff)
		}
	}
}

func TestOnlyEventsThatDecideTheResultMustBeWellFormed(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sandbox.Options{
		Turns: []sandbox.Turn{{Message: "broken", Steps: steps{{Event: "agent.tool.start", Data: `{"tool_name":7}`}, {Say: "fine"}}}},
	},
		sandbox.Step{Event: "chat.title.updated", Data: `{"title":null}`},
		sandbox.Step{Event: "agent.artifact", Data: `{"size":"big"}`},
		sandbox.Step{Event: "billing.limit_reached", Data: `[]`},
		sandbox.Step{Event: "Not A Type"},
		sandbox.Step{Delegate: "helper", Steps: steps{{Event: "agent.text.delta", Data: `{"delta":null}`}}},
		sandbox.Step{Say: "fine"})
	f.useChat()

	f.request.Message.Text = "broken"
	_, err := f.run()
	f.expectError(err, "malformed agent.tool.start")
	f.awaitIdle()

	// This turn's replay has that event.
	f.request.Message.Text = "Hello?"
	if report, err := f.run(); err != nil || report.Answer != "fine" {
		t.Errorf("got %q, %v", report.Answer, err)
	}
}

func TestARequestForAServerToolRunsNothingButCountsAsAnAttempt(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sandbox.Options{}, sandbox.Step{Tool: "lookup", Kind: "server"}, sandbox.Step{Tool: "lookup", Args: `{"n":2}`})
	report, err := f.run()
	if calls := report.ToolCalls; err != nil || f.toolRuns() != 1 || len(calls) != 2 || calls[0].Succeeded || !calls[0].BuiltIn || !calls[1].Succeeded {
		t.Errorf("%d runs, calls %+v, %v", f.toolRuns(), calls, err)
	}
}

func TestRefusedCallsSayWhy(t *testing.T) {
	t.Parallel()
	slow := `"` + strings.Repeat("a", 60) + `!"`
	f := newFixture(t, sandbox.Options{},
		sandbox.Step{Tool: "lookup", Args: `{"n":"one"}`},
		sandbox.Step{Tool: "lookup", Args: sandbox.JSON(`{"words":[` + strings.Repeat(slow+",", 39) + slow + `]}`)})
	require.OK(f.client.UpdateTool(t.Context(), "lookup", envaiclient.ToolFields{Parameters: []byte(
		`{"type":"object","properties":{"n":{"type":"integer"},"words":{"items":{"not":{"pattern":"^(a|aa|a?a)+$|!$x"}}}}}`)}))(t)
	codes := func() (codes []string) {
		report, err := f.run()
		f.expectError(err, "")
		for _, call := range report.ToolCalls {
			codes = append(codes, call.Failure.Code)
		}
		return codes
	}
	if got := codes(); !slices.Equal(got, []string{tooling.InvalidArguments, tooling.UncheckedArguments}) || f.toolRuns() != 0 {
		t.Errorf("%d runs, and codes %q", f.toolRuns(), got)
	}
	f.request.Tools = nil
	if got := codes(); !slices.Equal(got, []string{tooling.NoHandler, tooling.NoHandler}) {
		t.Errorf("codes %q", got)
	}
}

func TestAnApprovalRequestEndsTheTurn(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sandbox.Options{}, sandbox.Step{Event: "approval.request", Data: `{"approval_id":"a","origin_agent_id":"o",
		"tool_name":"wire_money","reason":"r","deadline":"2030-01-01T00:00:00Z"}`}, sandbox.Step{Hang: true})
	report, err := f.run()
	f.expectError(err, `approval of a call of tool "wire_money"`)
	if !slices.Contains(f.sandbox.History().Cancelled, report.TurnID) || f.chats() != 0 {
		t.Errorf("%d chats, and %+v", f.chats(), f.sandbox.History())
	}
}

func TestAServerThatIgnoresNewerFields(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sandbox.Options{Quirks: sandbox.Quirks{OlderGateway: true}}, sandbox.Step{Hang: true})
	f.useChat()
	for argument, change := range map[string]func(*Request){
		"idempotency_key": func(r *Request) { r.Message.IdempotencyKey = "build-7" },
		"strict_model":    func(r *Request) { r.Message.StrictModel = true },
		"attachments":     func(r *Request) { r.Attachments = []string{"a.txt"} },
	} {
		request := f.request
		change(&request)
		_, err := Run(t.Context(), f.client, request)
		if unsupported, ok := errors.AsType[*UnsupportedError](err); !ok || unsupported.Argument != argument || f.sends() != 0 {
			t.Errorf("%s: %d sends, and %v", argument, f.sends(), err)
		}
	}
	f.expectError(CheckServer(t.Context(), f.client, Needs{Judge: true}), "finite_choice_classification")

	f.request.Message.Model = sandbox.OtherModel
	_, err := f.run()
	f.expectError(err, fmt.Sprintf("asked for model %q, but the server started the orchestrator on %q", sandbox.OtherModel, sandbox.OrchestratorModel))
	if cancelled := f.sandbox.History().Cancelled; len(cancelled) != 1 {
		t.Errorf("cancelled %v", cancelled)
	}
}

func writeFile(t *testing.T, path, text string, mode os.FileMode) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), mode); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAttachments(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sandbox.Options{Quirks: sandbox.Quirks{SlowAttachments: true}}, sandbox.Step{Say: "{{attachments}}"})
	dir := t.TempDir()
	for want, paths := range map[string][]string{
		"no such file":       {filepath.Join(dir, "missing.txt")},
		"it is empty":        {writeFile(t, filepath.Join(dir, "empty.txt"), "", 0o600)},
		"must end in":        {writeFile(t, filepath.Join(dir, "a.exe"), "x", 0o600)},
		"not a regular file": {dir},
		"at most 10":         make([]string, MaxAttachments+1),
	} {
		f.request.Attachments = paths
		_, err := f.run()
		f.expectError(err, want)
	}

	f.request.Attachments = []string{writeFile(t, filepath.Join(dir, "reçu.PDF"), "%PDF", 0o600), writeFile(t, filepath.Join(dir, "a.txt"), "a", 0o600)}
	f.request.Message.StrictModel = true
	ask := func() {
		t.Helper()
		if report, err := f.run(); err != nil || report.Answer != "reçu.PDF, a.txt" {
			t.Errorf("got %q, %v", report.Answer, err)
		}
	}
	ask()
	f.useChat()
	f.request.Message.IdempotencyKey = "build-7"
	ask()
	ask()
	if sent := f.sandbox.History().Messages; len(sent) != 3 || !sent[0].StrictModel || sent[1].Repeated || !sent[2].Repeated {
		t.Errorf("the rerun should join the second turn: %+v", sent)
	}
}

func TestAConversationSharesToolsAndKeys(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sandbox.Options{Turns: []sandbox.Turn{{
		After: "first", Variants: []steps{{{Tool: "lookup"}, {Say: "heads"}}, {{Say: "tails"}}},
		Judge: []sandbox.Verdict{{Question: "a coin", Context: "heads", Choice: "pass"}, {Question: "a coin", Choice: "fail"}},
	}}}, sandbox.Step{Tool: "lookup"}, sandbox.Step{Say: "{{output.lookup}}"})
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "tool.sh"), "#!/bin/sh\ncat data", 0o700)
	writeFile(t, filepath.Join(dir, "data"), "found", 0o600)
	f.sandbox.ResetRequests()

	chat := require.OK(NewRunner(f.client).NewChat(t.Context(), f.request.WorkspaceID, f.request.TeamID))(t)
	turn := Turn{Message: envaiclient.Message{Text: "first"}, Tools: map[string]tooling.Handler{"lookup": {Command: []string{"./tool.sh"}, Dir: dir}}}
	for _, want := range []string{"found", "heads", "tails", "heads"} {
		result, err := chat.Ask(t.Context(), turn)
		if err != nil || result.Answer != want || result.Cost == nil {
			t.Fatalf("got %+v, %v; want %q", result, err, want)
		}
		pass, err := chat.Judge(t.Context(), "It is a coin.", "Toss.", result.Answer)
		if pass != (want == "heads") || (err != nil) != (want == "found") {
			t.Errorf("the verdict on %q is %t, %v", want, pass, err)
		}
	}
	for _, judgement := range f.sandbox.History().Judgements {
		if strings.Contains(judgement.Question, "heads") {
			t.Errorf("the answer is in the question: %q", judgement.Question)
		}
	}
	tools, keys := f.sandbox.RequestsTo("GET", "/tools/*"), f.sandbox.RequestsTo("GET", "/.well-known/jwks.json")
	if err := chat.Delete(t.Context()); err != nil || f.chats() != 0 || len(tools) != 1 || len(keys) != 1 {
		t.Errorf("%d tool reads, %d key reads, %d chats, %v", len(tools), len(keys), f.chats(), err)
	}
}
