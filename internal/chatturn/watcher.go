package chatturn

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"terraform-provider-envai/internal/atp"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/tooling"
)

const maxStatusLength = 400

// watcher is the turn's atp.Observer: it reports progress, keeps the transcript and hands
// requests to the tools.
type watcher struct {
	chatID     string
	tools      *tooling.Server
	transcript *transcript
	answer     answerPrinter
	onStatus   func(string)
	redact     func(string) string

	calls       callLog
	delegations []string

	mu       sync.Mutex // guards what the tools report from their goroutines
	failures []tooling.Failure
	withheld []string
}

func newWatcher(turn Turn, redact func(string) string) *watcher {
	w := &watcher{onStatus: turn.Status, redact: redact}
	if turn.Answer != nil {
		w.answer.print = func(line string) { turn.Answer(redact(line)) }
	}
	return w
}

func (w *watcher) status(format string, values ...any) {
	if w.onStatus != nil {
		w.onStatus(plaintext.Line(w.redact(fmt.Sprintf(format, values...)), maxStatusLength))
	}
}

// note prints a status line, after any pending text of the answer.
func (w *watcher) note(format string, values ...any) {
	w.answer.flush()
	w.status(format, values...)
}

func (w *watcher) Accepted(turnID string, joined bool) {
	w.note("Chat %s, turn %s", w.chatID, turnID)
	if joined {
		w.note("Joined the turn that this idempotency_key had already started; no new turn is paid for")
	}
}

func (w *watcher) ToolWanted(ctx context.Context, request *atp.ToolRequest) error {
	return w.tools.Serve(ctx, w.chatID, request)
}

func (w *watcher) Event(event atp.Event) error {
	switch data := event.Data.(type) {
	case *atp.TextDelta:
		if event.Agent.IsOrchestrator() {
			w.answer.write(data.Delta)
		}
	case *atp.TextDone:
		if event.Agent.IsOrchestrator() {
			w.answer.finish(data.Text, func() { w.note("The final answer differs from what was streamed:") })
		}
	case *atp.Delegated:
		w.delegations = append(w.delegations, data.ChildName)
		w.note("%s delegates to %s: %s", event.Agent.Name, data.ChildName, data.Title)
	case *atp.ToolRequest:
		w.note("%s calls %s", event.Agent.Name, data.ToolName)
		w.calls.requested(event.Agent, data)
		if data.Kind != clientKind {
			w.note("The call is for a %q tool, not a client tool, so nothing runs here", data.Kind)
		}
	case *atp.ToolResult:
		w.tools.Resolved(data.CallID)
		w.returned(callKey{callID: data.CallID}, data.IsError)
	case *atp.ToolStart:
		if data.Kind != clientKind { // a client tool has a request and a result of its own
			w.note("%s calls %s", event.Agent.Name, data.ToolName)
		}
		w.calls.started(event.Agent, data)
	case *atp.ToolComplete:
		w.returned(callKey{event.Agent.InstanceID, data.CallID}, data.IsError)
	case *atp.Escalate:
		w.calls.add(event.Agent, data.ToolName, data.Args)
	case *atp.AgentFailed:
		w.note("%s failed: %s: %s", event.Agent.Name, data.Code, data.Message)
	case *atp.LimitReached:
		w.note("Billing: %s (%s)", data.Reason, data.Scope)
	case *atp.CreditExhausted:
		w.note("Billing: %s (%s)", data.Reason, data.Scope)
	}
	return w.transcript.write(event)
}

func (w *watcher) returned(key callKey, isError bool) {
	if call := w.calls.returned(key, isError); call != nil && isError {
		w.note("%s returned an error", call.Name)
	}
}

func (w *watcher) toolFailed(failure tooling.Failure) {
	w.status("Tool %s: %s", failure.Tool, failure.Message)
	failure.Stderr = w.redact(failure.Stderr)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.failures = append(w.failures, failure)
}

func (w *watcher) variablesWithheld(names []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, name := range names {
		if !slices.Contains(w.withheld, name) {
			w.withheld = append(w.withheld, name)
			w.status("Commands do not inherit %s, because it holds a credential", name)
		}
	}
}

func describeUsage(result Result) string {
	cost := "unknown"
	if result.Cost != nil {
		cost = dollars(*result.Cost)
	}
	return fmt.Sprintf("%d input tokens, %d output tokens, cost %s", result.InputTokens, result.OutputTokens, cost)
}

func dollars(amount float64) string { return "$" + strconv.FormatFloat(amount, 'f', -1, 64) }
