package chatturn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"terraform-provider-envai/internal/atp"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/tooling"
)

// DefaultTimeout is how long a turn may take if it sets no Timeout.
const DefaultTimeout = 5 * time.Minute

// Turn is a message, and how to answer the tool calls that it leads to.
type Turn struct {
	Message envaiclient.Message
	// Attachments are the paths of local files to send with the message.
	Attachments []string
	Timeout     time.Duration

	Tools     map[string]tooling.Handler
	ClaimsDir string

	TranscriptFile string
	// Status and Answer get lines that are safe for a terminal. Either may be nil. Status must
	// be safe for concurrent use.
	Status, Answer func(line string)

	silence time.Duration // for tests; see atp.Turn
}

// Result is what a team said and did in a turn. Its text comes from a model, and is not yet
// safe to print.
type Result struct {
	TurnID string
	// MayHaveStarted is set if TurnID is empty only because the reply to the message was lost.
	MayHaveStarted bool
	// Answer is the orchestrator's text.
	Answer string
	// ToolCalls has every attempt by any agent, in order.
	ToolCalls []ToolCall
	// Delegations has the name of the member for each task that was handed out.
	Delegations []string
	// Cost is in US dollars, and nil if it is unknown.
	Cost                      *float64
	InputTokens, OutputTokens int64
	// Latency is the time from sending the message to the end of the turn.
	Latency time.Duration
	// WithheldVariables names the environment variables that a command did not inherit.
	WithheldVariables []string
}

// Ask runs one turn. It returns an error unless the turn completed, and always what is known of
// it. When ctx ends it still takes a bounded time to cancel the turn. Call CheckServer first.
func (c *Chat) Ask(ctx context.Context, turn Turn) (Result, error) {
	ctx, cancel := turn.withTimeout(ctx)
	defer cancel(nil)
	w, err := c.runner.prepare(ctx, turn, cancel)
	if err != nil {
		return Result{}, err
	}
	result, err := c.run(ctx, turn, w)
	return result, errors.Join(err, w.transcript.close())
}

func (t Turn) withTimeout(ctx context.Context) (context.Context, context.CancelCauseFunc) {
	timeout := cmp.Or(t.Timeout, DefaultTimeout)
	ctx, abort := context.WithCancelCause(ctx)
	ctx, release := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("timed out after %s", timeout))
	return ctx, func(cause error) {
		abort(cause)
		release()
	}
}

// prepare makes every check that needs no chat. The caller closes the watcher's transcript.
func (r *Runner) prepare(ctx context.Context, turn Turn, abort func(error)) (*watcher, error) {
	err := CheckAttachments(turn.Attachments)
	if err != nil {
		return nil, err
	}
	w := newWatcher(turn, r.client.Redact)
	w.tools, err = r.tools.NewServer(ctx, tooling.Config{
		Handlers: turn.Tools, ClaimsDir: turn.ClaimsDir, OnFailure: w.toolFailed, OnWithheld: w.variablesWithheld, Abort: abort,
	})
	if err != nil {
		return nil, err
	}
	w.transcript, err = createTranscript(turn.TranscriptFile)
	return w, err
}

func (c *Chat) run(ctx context.Context, turn Turn, w *watcher) (Result, error) {
	message, err := c.attach(ctx, turn.Message, turn.Attachments)
	if err != nil {
		return Result{}, err
	}
	w.chatID = c.ID
	ctx, stopTools := context.WithCancel(ctx)
	ended, err := atp.Turn{
		Client: c.runner.client, WorkspaceID: c.workspaceID, ChatID: c.ID, Message: message, Observer: w, Silence: turn.silence,
	}.Run(ctx)
	stopTools()
	w.tools.Wait()
	w.answer.flush()

	result := Result{
		TurnID: ended.TurnID, MayHaveStarted: ended.MayHaveStarted, Answer: ended.Text,
		ToolCalls: w.calls.list(w.failures), Delegations: w.delegations, WithheldVariables: w.withheld,
		Cost: ended.Totals.Cost, InputTokens: ended.Totals.Usage.InputTokens, OutputTokens: ended.Totals.Usage.OutputTokens,
		Latency: ended.Latency,
	}
	if err != nil {
		return result, err
	}
	w.status("%s", describeUsage(result))
	return result, ended.Failure
}
