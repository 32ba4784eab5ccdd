package chatturn

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-envai/internal/atp"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
	"terraform-provider-envai/internal/tooling"
)

func TestATurnOnEveryServer(t *testing.T) {
	for name, options := range map[string]sandbox.Options{
		"current":               {},
		"current with quirks":   {Quirks: sandbox.AllQuirks()},
		"older API":             {Generation: sandbox.Older},
		"older API with quirks": {Generation: sandbox.Older, Quirks: sandbox.AllQuirks()},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, options,
				sandbox.Step{Say: "Let me see."},
				sandbox.Step{Delegate: "helper", Task: "Look it up", Steps: steps{
					{Tool: "lookup", Args: `{"n": 1.0, "any": "é"}`}, {Tool: "calculator", Result: "2"}, {Say: "A member's words."},
				}},
				sandbox.Step{Say: "\nIt is {{output.lookup}}.\n\n::error::\x1b[2J"})
			f.useChat()
			f.request.TranscriptFile = filepath.Join(t.TempDir(), "new", "turn.jsonl")
			report, err := f.run()
			f.expectError(err, "")

			if want := "Let me see.\nIt is {\"any\":\"é\",\"n\":1}.\n\n::error::\x1b[2J"; report.Answer != want {
				t.Errorf("the answer is %q", report.Answer)
			}
			if diff := cmp.Diff([]string{
				"Chat " + f.request.ChatID + ", turn " + f.sandbox.History().Messages[0].TurnID,
				"> Let me see.", "lead delegates to helper: Look it up", "helper calls lookup", "helper calls calculator",
				"> ", `> It is {"any":"é","n":1}.`, "> ", "> : :error::�[2J", describeUsage(report.Result),
			}, f.printed); diff != "" {
				t.Error(diff)
			}
			if diff := cmp.Diff([]ToolCall{
				{Name: "lookup", Agent: "helper", Args: []byte(`{"n":1.0,"any":"é"}`), Succeeded: true},
				{Name: "calculator", Agent: "helper", Args: []byte(`{}`), BuiltIn: true, Succeeded: true},
			}, report.ToolCalls); diff != "" || !slices.Equal(report.Delegations, []string{"helper"}) || report.Latency <= 0 {
				t.Errorf("delegations %q, latency %s, calls %s", report.Delegations, report.Latency, diff)
			}
			var types []string
			for line := range strings.Lines(string(require.OK(os.ReadFile(f.request.TranscriptFile))(t))) {
				event := require.OK(atp.Decode([]byte(line)))(t)
				if types = append(types, event.Type); event.Seq != int64(len(types)) {
					t.Errorf("line %d of the transcript is event %d", len(types), event.Seq)
				}
			}
			if types[0] != "turn.started" || types[len(types)-1] != "turn.completed" {
				t.Errorf("the transcript has %v", types)
			}
		})
	}
}

func TestStreamFaults(t *testing.T) {
	for name, c := range map[string]struct {
		fault   steps
		options sandbox.Options
		err     string
	}{
		"a late first ping":          {options: sandbox.Options{FirstPingDelay: 300 * time.Millisecond}},
		"a cut in mid-frame":         {fault: steps{{Glitch: sandbox.CutMidFrame, On: "agent.text.delta"}}},
		"a cut in the last frame":    {fault: steps{{Glitch: sandbox.CutMidFrame, On: "turn.completed"}}},
		"a cut in a tool request":    {fault: steps{{Glitch: sandbox.CutMidFrame, On: "agent.tool.request"}}},
		"a reconnect during a tool":  {fault: steps{{Parallel: steps{{Glitch: sandbox.Disconnect}, {Tool: "lookup"}}}}},
		"duplicates":                 {fault: steps{{Glitch: sandbox.Duplicate, On: "agent.tool.request"}, {Glitch: sandbox.Duplicate, On: "agent.text.delta"}}},
		"a gap that replay fills":    {fault: steps{{Glitch: sandbox.Gap, On: "agent.text.delta"}}},
		"a gap at the very end":      {fault: steps{{Glitch: sandbox.Gap, On: "turn.completed"}}},
		"a gap in place of a call":   {fault: steps{{Glitch: sandbox.Gap, On: "agent.tool.request"}}},
		"another turn's events":      {fault: steps{{Glitch: sandbox.OtherTurn, Tool: "lookup"}}},
		"a silent connection":        {fault: steps{{Glitch: sandbox.Silence}}},
		"a gap that it cannot fill":  {fault: steps{{Glitch: sandbox.LostEvent, On: "agent.text.delta"}}, err: "did not arrive"},
		"a lost terminal event":      {fault: steps{{Glitch: sandbox.LostEvent, On: "turn.completed"}}, err: "neither the stream nor the replay"},
		"a sequence reset":           {fault: steps{{Glitch: sandbox.ResetSequence}, {Event: "filler", Repeat: 20}}, err: "restarted"},
		"a reset too late to notice": {fault: steps{{Event: "filler", Repeat: 20}, {Glitch: sandbox.ResetSequence}, {Fail: "gone"}}, err: "recorded as failed"},
		"an end with no terminal":    {fault: steps{{Glitch: sandbox.NoTerminal}}, err: "the turn"},
		"an oversized frame":         {fault: steps{{Event: "filler", Data: sandbox.JSON(`{"x":"` + strings.Repeat("x", atp.MaxFrameBytes) + `"}`)}}, err: "larger than 32 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, c.options, slices.Concat(steps{{Say: "one\n"}}, c.fault, steps{{Tool: "lookup"}, {Say: "two\nthree\n"}})...)
			if name == "a silent connection" {
				f.request.silence = 500 * time.Millisecond
			}
			report, err := f.run()
			f.expectError(err, c.err)
			history := f.sandbox.History()
			if f.sends() != 1 || !history.Messages[0].AfterPing || f.chats() != 0 {
				t.Errorf("%d sends, %d chats left, messages %+v", f.sends(), f.chats(), history.Messages)
			}
			if c.err != "" {
				return
			}
			lines := slices.DeleteFunc(f.printed, func(line string) bool { return line[0] != '>' })
			if report.Answer != "one\ntwo\nthree\n" || !slices.Equal(lines, []string{"> one", "> two", "> three"}) {
				t.Errorf("the answer is %q, printed as %q", report.Answer, lines)
			}
			if calls := len(history.ToolOutputs); calls == 0 || f.toolRuns() != calls {
				t.Errorf("%d runs for %d calls", f.toolRuns(), calls)
			}
		})
	}
}

func TestABadSignatureRunsNothingAndFailsTheTurn(t *testing.T) {
	for want, fault := range map[string]sandbox.SignatureFault{
		"does not match":      sandbox.Forged,
		"match the request":   sandbox.ChangedArgs,
		"not EdDSA":           sandbox.WrongAlgorithm,
		"unknown signing key": sandbox.UnknownKey,
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, sandbox.Options{}, sandbox.Step{Tool: "lookup", Args: `{"n":1}`, Signature: fault})
			f.useChat()
			report, err := f.run()
			f.expectError(err, want)
			if history := f.sandbox.History(); f.toolRuns() != 0 || len(history.ToolOutputs) != 0 || !slices.Equal(history.Cancelled, []string{report.TurnID}) {
				t.Errorf("%d runs, and %+v", f.toolRuns(), history)
			}
		})
	}
}

func TestKeysMayRotateDuringATurn(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sandbox.Options{}, sandbox.Step{Tool: "lookup"}, sandbox.Step{Tool: "lookup", Signature: sandbox.RotatedKey})
	if _, err := f.run(); err != nil || f.toolRuns() != 2 {
		t.Errorf("%d runs, and %v", f.toolRuns(), err)
	}
}

func TestALongChatAndARerun(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sandbox.Options{ReplayWindow: 15}, sandbox.Step{Tool: "lookup"}, sandbox.Step{Say: "{{message}}"})
	f.useChat()
	ask := func(key, wantError string, wantJoined bool, wantRuns int) {
		t.Helper()
		f.printed, f.request.Message.Text, f.request.Message.IdempotencyKey = nil, key, key
		report, err := f.run()
		f.expectError(err, wantError)
		joined := len(f.printed) > 1 && strings.HasPrefix(f.printed[1], "Joined")
		if err == nil && report.Answer != key || joined != wantJoined || f.toolRuns() != wantRuns {
			t.Errorf("%s: %d runs; printed %q", key, f.toolRuns(), f.printed)
		}
	}
	for i, key := range []string{"a", "b", "c", "d"} {
		ask(key, "", false, i+1)
	}
	ask("d", "", true, 4)
	ask("a", "replay is gone", false, 4)
	if cancelled := f.sandbox.History().Cancelled; len(cancelled) != 0 {
		t.Errorf("cancelled %v", cancelled)
	}
}

func TestLostRepliesRepeatNeitherTheMessageNorTheTool(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sandbox.Options{}, sandbox.Step{Tool: "lookup"}, sandbox.Step{Say: "done"})
	f.sandbox.Inject(
		sandbox.Fault{Path: "/atp/v3/chats/*/messages", AfterWrite: true, Effect: sandbox.Drop},
		sandbox.Fault{Path: "/atp/v3/chats/*/tool-output", AfterWrite: true, Effect: sandbox.Drop},
		sandbox.Fault{Method: http.MethodDelete, AfterWrite: true, Status: http.StatusBadGateway})
	report, err := f.run()
	if err != nil || report.Answer != "done" || report.LeftBehind != nil || f.sends() != 1 || f.toolRuns() != 1 || f.chats() != 0 {
		t.Errorf("%d sends, %d runs, %d chats: %+v, %v", f.sends(), f.toolRuns(), f.chats(), report, err)
	}
}

func TestAGatewayErrorCostsNeitherAnAnswerNorTheCleanUp(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sandbox.Options{}, sandbox.Step{Tool: "lookup"}, sandbox.Step{Say: "done"})
	f.sandbox.Inject(
		sandbox.Fault{Path: "/atp/v3/chats/*/tool-output", Times: 1, Status: http.StatusBadGateway},
		sandbox.Fault{Method: http.MethodDelete, Times: 1, Status: http.StatusBadGateway})
	if report, err := f.run(); err != nil || !report.ToolCalls[0].Succeeded || report.LeftBehind != nil || f.toolRuns() != 1 || f.chats() != 0 {
		t.Errorf("%d runs, %d chats: %+v, %v", f.toolRuns(), f.chats(), report, err)
	}
}

func TestAgentsMayShareABuiltInCallID(t *testing.T) {
	w := newWatcher(Turn{}, strings.Clone)
	one, two := &atp.Agent{InstanceID: "ag_1"}, &atp.Agent{InstanceID: "ag_2"}
	for _, event := range []atp.Event{
		{Agent: one, Data: &atp.ToolStart{CallID: "call_0", ToolName: "works"}},
		{Agent: two, Data: &atp.ToolStart{CallID: "call_0", ToolName: "fails"}},
		{Agent: one, Data: &atp.ToolComplete{CallID: "call_0"}},
		{Agent: two, Data: &atp.ToolComplete{CallID: "call_0", IsError: true}},
	} {
		if err := w.Event(event); err != nil {
			t.Fatal(err)
		}
	}
	if calls := w.calls.list(nil); len(calls) != 2 || !calls[0].Succeeded || calls[1].Succeeded {
		t.Errorf("got %+v", calls)
	}
}

func TestAnInterruptDuringAWriteLeavesNothing(t *testing.T) {
	for wantCancels, path := range []string{"/workspaces/*/chats", "/atp/v3/chats/*/messages"} {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, sandbox.Options{Quirks: sandbox.Quirks{SlowCancel: true}}, sandbox.Step{Hang: true})
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			f.sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: path, AfterWrite: true, Hook: func(sandbox.Request) { interrupt() }, Delay: 50 * time.Millisecond})
			_, err := Run(ctx, f.client, f.request)
			if history := f.sandbox.History(); err == nil || f.chats() != 0 || min(len(history.Cancelled), 1) != wantCancels {
				t.Errorf("%d chats, %+v, %v", f.chats(), history, err)
			}
		})
	}
}

func TestSomeoneElsesTurnIsNotCancelled(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sandbox.Options{}, sandbox.Step{Hang: true})
	f.useChat()
	require.OK(f.client.SendMessage(t.Context(), f.request.ChatID, f.request.Message))(t)
	_, err := f.run()
	f.expectError(err, "turn_in_progress")
	if cancelled := f.sandbox.History().Cancelled; len(cancelled) != 0 {
		t.Errorf("cancelled %v", cancelled)
	}
}

func TestAChatThatCannotBeDeletedIsReported(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sandbox.Options{}, sandbox.Step{Say: "done"})
	f.sandbox.Inject(sandbox.Fault{Method: http.MethodDelete, Status: http.StatusForbidden})
	if report, err := f.run(); err != nil || report.LeftBehind == nil || f.chats() != 1 {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestMistakesCostNoTurn(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sandbox.Options{Generation: sandbox.Older}, sandbox.Step{Say: "done"})
	underAFile := filepath.Join(os.Args[0], "x")
	for want, spoil := range map[string]func(*Request){
		"keep_chat = true": func(r *Request) { r.KeepChat = false },
		"is registered":    func(r *Request) { r.Tools = map[string]tooling.Handler{"lokup": {Output: "x"}} },
		"no-such-program": func(r *Request) {
			r.Tools = map[string]tooling.Handler{"lookup": {Command: []string{"no-such-program"}}}
		},
		"cannot fail":        func(r *Request) { r.ForbiddenTools = []string{"calculator", "lookup", "lokup"} },
		"cannot keep claims": func(r *Request) { r.ClaimsDir = underAFile },
		"transcript_file":    func(r *Request) { r.TranscriptFile = underAFile },
		"not_found":          func(r *Request) { r.ChatID = "cht_01J9ZK3V7Q8R2M4N6P0S1T5W9X" },
		"the model of":       func(r *Request) { r.Message.Model = sandbox.OtherModel },
	} {
		request := f.request
		request.KeepChat = true
		spoil(&request)
		_, err := Run(t.Context(), f.client, request)
		f.expectError(err, want)
	}
	if f.sends() != 0 || f.chats() != 0 {
		t.Errorf("%d sends and %d chats", f.sends(), f.chats())
	}
}

// BenchmarkLongAnswer prints a 10 MB answer of 80-byte lines. The sandbox's work is included.
func BenchmarkLongAnswer(b *testing.B) {
	const size = 10 << 20
	f := newFixture(b, sandbox.Options{}, sandbox.Step{Say: strings.Repeat("x", 79) + "\n", Repeat: size / 80})
	f.request.Answer = func(string) {}
	b.SetBytes(size)
	for b.Loop() {
		if report, err := f.run(); err != nil || len(report.Answer) != size {
			b.Fatal(len(report.Answer), err)
		}
	}
}

// BenchmarkTurn times whole turns against an instant sandbox in this process, scratch chat included.
func BenchmarkTurn(b *testing.B) {
	const calls = 100
	for _, c := range []struct {
		name    string
		handler tooling.Handler
		claims  bool
	}{
		{name: "no tools"},
		{name: "100 fixed outputs", handler: tooling.Handler{Output: "ok"}},
		{name: "100 commands", handler: tooling.Handler{Command: []string{"cat"}}},
		{name: "100 commands with claims_dir", handler: tooling.Handler{Command: []string{"cat"}}, claims: true},
	} {
		b.Run(c.name, func(b *testing.B) {
			script, tools := steps{{Say: "done"}}, map[string]tooling.Handler{}
			if c.name != "no tools" {
				script, tools["lookup"] = append(script, sandbox.Step{Tool: "lookup", Repeat: calls}), c.handler
			}
			f := newFixture(b, sandbox.Options{}, script...)
			f.request.Tools, f.request.Status, f.request.Answer = tools, nil, nil
			if c.claims {
				f.request.ClaimsDir = b.TempDir()
			}
			for b.Loop() {
				if report, err := f.run(); err != nil || slices.ContainsFunc(report.ToolCalls, func(call ToolCall) bool { return !call.Succeeded }) {
					b.Fatal(report.ToolCalls, err)
				}
			}
			if len(tools) > 0 {
				b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*calls), "ms/call")
			}
		})
	}
}
