package chatturn

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"terraform-provider-envai/internal/atp"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/tooling"
)

const (
	maxStatusLength   = 400
	maxFailuresKept   = 5
	stderrShownLength = 1000
)

// watcher is the turn's atp.Observer: it reports progress, keeps the transcript and hands
// requests to the tools.
type watcher struct {
	chatID     string
	tools      *tooling.Server
	transcript *transcript
	answer     answerPrinter
	onStatus   func(string)
	redact     func(string) string

	open      map[callKey]string // tool names
	succeeded map[string]bool    // by the name of each tool called: whether any call did

	failuresMu sync.Mutex
	failures   []string
}

// callKey names a call. The id of a built-in tool's call is unique only within one running agent.
type callKey struct{ instanceID, callID string }

func newWatcher(request Request, redact func(string) string) *watcher {
	w := &watcher{onStatus: request.Status, redact: redact, open: map[callKey]string{}, succeeded: map[string]bool{}}
	if request.Answer != nil {
		w.answer.print = func(line string) { request.Answer(redact(line)) }
	}
	return w
}

// status returns the line that it printed.
func (w *watcher) status(format string, values ...any) string {
	line := plaintext.Line(w.redact(fmt.Sprintf(format, values...)), maxStatusLength)
	if w.onStatus != nil {
		w.onStatus(line)
	}
	return line
}

// note is a status line in its place among the lines of the answer.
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
		w.note("%s delegates to %s: %s", event.Agent.Name, data.ChildName, data.Title)
	case *atp.ToolRequest:
		w.called(event.Agent, callKey{callID: data.CallID}, data.ToolName)
	case *atp.ToolResult:
		w.tools.Resolved(data.CallID)
		w.returned(callKey{callID: data.CallID}, data.IsError)
	case *atp.ToolStart:
		if data.Kind != "client" { // those have a request and a result of their own
			w.called(event.Agent, callKey{event.Agent.InstanceID, data.CallID}, data.ToolName)
		}
	case *atp.ToolComplete:
		w.returned(callKey{event.Agent.InstanceID, data.CallID}, data.IsError)
	case *atp.AgentFailed:
		w.note("%s failed: %s: %s", event.Agent.Name, data.Code, data.Message)
	case *atp.LimitReached:
		w.note("Billing: %s (%s)", data.Reason, data.Scope)
	case *atp.CreditExhausted:
		w.note("Billing: %s (%s)", data.Reason, data.Scope)
	}
	return w.transcript.write(event)
}

func (w *watcher) called(agent *atp.Agent, call callKey, tool string) {
	w.note("%s calls %s", agent.Name, tool)
	w.open[call] = tool
	if !w.succeeded[tool] {
		w.succeeded[tool] = false
	}
}

func (w *watcher) returned(call callKey, isError bool) {
	tool, ok := w.open[call]
	delete(w.open, call)
	switch {
	case ok && isError:
		w.note("%s returned an error", tool)
	case ok:
		w.succeeded[tool] = true
	}
}

func (w *watcher) toolFailed(failure tooling.Failure) {
	text := w.status("Tool %s: %s", failure.Tool, failure.Message)
	if stderr := []rune(strings.TrimSpace(w.redact(failure.Stderr))); len(stderr) > 0 {
		end := plaintext.Clean(string(stderr[max(len(stderr)-stderrShownLength, 0):]))
		text += strings.ReplaceAll("\n"+end, "\n", "\n  > ")
	}
	w.failuresMu.Lock()
	defer w.failuresMu.Unlock()
	if len(w.failures) < maxFailuresKept {
		w.failures = append(w.failures, text)
	}
}

func describeUsage(totals atp.Totals) string {
	cost := "unknown"
	if totals.Cost != nil {
		cost = dollars(*totals.Cost)
	}
	return fmt.Sprintf("%d input tokens, %d output tokens, cost %s", totals.Usage.InputTokens, totals.Usage.OutputTokens, cost)
}

func dollars(amount float64) string { return "$" + strconv.FormatFloat(amount, 'f', -1, 64) }
