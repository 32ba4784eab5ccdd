package atp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform-provider-envai/internal/envaiclient"
)

const (
	defaultSilence = 45 * time.Second
	defaultQuiet   = time.Second
)

// Observer receives the events of one turn, on the goroutine that runs it. An error ends the turn.
type Observer interface {
	// Accepted is called first. joined is set if an earlier message with the same idempotency key
	// started the turn.
	Accepted(turnID string, joined bool)
	// Event gets each event of the turn once, in order. Data is nil if the event is malformed
	// and the turn's result does not depend on it.
	Event(Event) error
	// ToolWanted follows Event for each client tool request that still waits for an answer.
	ToolWanted(context.Context, *ToolRequest) error
}

// Turn is a message to send to a chat.
type Turn struct {
	Client      *envaiclient.Client
	WorkspaceID string
	ChatID      string
	Message     envaiclient.Message
	Observer    Observer

	// Silence is how long a connection may carry nothing before it is replaced. Default: 45 s.
	Silence time.Duration
	// Quiet is how long only pings may come before a replay is asked for. Default: 1 s.
	Quiet time.Duration
}

// Result is a turn that was followed to its end.
type Result struct {
	TurnID string
	Text   string // the orchestrator's answer
	Totals Totals
	// Latency is the time from sending the message to the end of the turn.
	Latency time.Duration
	// MayHaveStarted is set if the reply to the message was lost, and no turn was seen to start.
	MayHaveStarted bool
	// Failure is nil if the turn completed, and otherwise says how it ended.
	Failure error
}

// Run opens the stream, waits for a ping, sends the message once and follows that turn to its
// terminal event. If it cannot, or ctx ends, it cancels the remote turn and returns an error.
func (t Turn) Run(ctx context.Context) (Result, error) {
	f := &follower{
		Turn:    t,
		stream:  &stream{client: t.Client, chatID: t.ChatID, silence: cmp.Or(t.Silence, defaultSilence)},
		earlier: map[string]bool{},
	}
	err := f.stream.follow(ctx, func(event Event) error { return f.handle(ctx, event) })
	if !f.sent {
		return f.result, fmt.Errorf("the message was not sent, because the stream never became live: %w", err)
	}
	f.result.Latency = time.Since(f.sentAt)
	if err == nil {
		return f.result, nil
	}
	f.result.MayHaveStarted = f.lostReply != nil && f.result.TurnID == ""
	return f.result, errors.Join(err, f.cancelRemote(ctx))
}

type follower struct {
	Turn
	stream *stream
	result Result
	answer strings.Builder

	earlier   map[string]bool // turns seen before the send
	sent      bool
	sentAt    time.Time
	lostReply error // the error of the send, if it may have started a turn

	catchingUp bool // replaying a joined turn, whose requests may have been answered long ago
	unanswered []*ToolRequest

	modelConfirmed bool // the orchestrator started on the model that the message chose

	lastEventAt time.Time
	endedAs     string // the status in the turn's record, once that says it is over
}

func (f *follower) handle(ctx context.Context, event Event) error {
	if event.Type == "ping" {
		return f.onPing(ctx)
	}
	if !f.sent {
		f.earlier[event.TurnID] = true
		return nil
	}
	started, _ := event.Data.(*TurnStarted)
	if f.result.TurnID == "" && started != nil && !f.earlier[event.TurnID] &&
		strings.TrimSpace(started.Input) == strings.TrimSpace(f.Message.Text) {
		f.accept(event.TurnID) // the reply was lost, but the message arrived
	}
	ours := event.TurnID != "" && event.TurnID == f.result.TurnID
	// An event that has a place in this turn's sequence, and names no turn, may be ours too.
	mayBeOurs := ours || f.stream.anchored() && event.Seq > 0 && !isID("cmpl_", event.TurnID)
	if mayBeOurs && event.malformed != nil && event.decidesResult() {
		return event.malformed
	}
	if !ours {
		return nil
	}
	if !f.stream.anchored() {
		if event.Type != "turn.started" {
			return f.stream.missing("the turn's first event")
		}
		f.stream.moveTo(event)
	}
	f.lastEventAt = time.Now()
	if err := f.Observer.Event(event); err != nil {
		return err
	}
	return f.apply(ctx, event)
}

func (f *follower) onPing(ctx context.Context) error {
	if !f.sent {
		return f.send(ctx)
	}
	if f.catchingUp && f.stream.anchored() {
		f.catchingUp = false
		for _, request := range f.unanswered {
			if err := f.Observer.ToolWanted(ctx, request); err != nil {
				return err
			}
		}
	}
	if time.Since(f.lastEventAt) < cmp.Or(f.Quiet, defaultQuiet) {
		return nil
	}
	defer func() { f.lastEventAt = time.Now() }()
	return f.onQuiet(ctx)
}

func (f *follower) send(ctx context.Context) error {
	// Wait for the reply even after an interrupt, because it names the turn to cancel.
	ctx, cancel := WithGrace(ctx)
	defer cancel()
	f.sentAt = time.Now()
	turnID, err := f.Client.SendMessage(ctx, f.ChatID, f.Message)
	f.sent, f.lastEventAt = true, time.Now()
	if envaiclient.IsOutcomeUnknown(err) {
		f.lostReply = err
		return nil
	}
	if err != nil {
		f.result.TurnID = turnID // set if a turn started despite the error, so that it is cancelled
		return err
	}
	f.accept(turnID)
	if f.catchingUp {
		return errReplay
	}
	return nil
}

func (f *follower) accept(turnID string) {
	f.result.TurnID, f.catchingUp = turnID, f.earlier[turnID]
	f.Observer.Accepted(turnID, f.catchingUp)
}

// onQuiet is called when only pings have arrived for a while. The newest events may have been
// dropped, so it asks for a replay. The server may also have lost them, which only the turn's
// completion record shows. That record can be ahead of the stream, so it is trusted only after one
// more quiet period.
func (f *follower) onQuiet(ctx context.Context) error {
	switch {
	case f.result.TurnID == "":
		return fmt.Errorf("the message was not sent again, though no turn was seen to start; look in chat %s before you retry: %w", f.ChatID, f.lostReply)
	case f.endedAs != "" && !f.stream.anchored():
		return fmt.Errorf("the turn is over (recorded as %s) and its replay is gone from the server, so its answer cannot be read", f.endedAs)
	case f.endedAs != "":
		return fmt.Errorf("the turn is over (recorded as %s), but its terminal event is in neither the stream nor the replay", f.endedAs)
	}
	_ = f.readRecord(ctx) // if this fails, the next quiet period tries again
	return errReplay
}

func (f *follower) apply(ctx context.Context, event Event) error {
	if event.Type == "approval.request" {
		return approvalError(event)
	}
	switch data := event.Data.(type) {
	case *AgentStarted:
		if event.Agent.IsOrchestrator() && f.Message.Model != "" {
			if f.modelConfirmed = data.Model == f.Message.Model; !f.modelConfirmed {
				return fmt.Errorf("the message asked for model %q, but the server started the orchestrator on %q",
					f.Message.Model, f.Client.Printable(data.Model))
			}
		}
	case *TextDelta:
		if event.Agent.IsOrchestrator() {
			if f.answer.Len()+len(data.Delta) > MaxFrameBytes {
				return fmt.Errorf("the answer is larger than %d MiB", MaxFrameBytes>>20)
			}
			f.answer.WriteString(data.Delta)
		}
	case *TextDone:
		if event.Agent.IsOrchestrator() {
			f.answer.Reset()
			f.answer.WriteString(data.Text)
		}
	case *ToolRequest:
		if data.Kind != "client" {
			return nil // the server runs every other kind of tool itself
		}
		if !f.catchingUp {
			return f.Observer.ToolWanted(ctx, data)
		}
		f.unanswered = append(f.unanswered, data)
	case *ToolResult:
		f.unanswered = slices.DeleteFunc(f.unanswered, func(r *ToolRequest) bool { return r.CallID == data.CallID })
	case *TurnCompleted:
		if f.Message.Model != "" && !f.modelConfirmed {
			return f.end(data.Totals, fmt.Errorf("the message asked for model %q, but the server did not say which model answered", f.Message.Model))
		}
		return f.end(data.Totals, nil)
	case *TurnCancelled:
		return f.end(data.Totals, fmt.Errorf("the turn was cancelled: %s", f.Client.Printable(data.Reason)))
	case *TurnFailed:
		return f.end(data.Totals, fmt.Errorf("the turn failed: %s", f.Client.Printable(data.Code+": "+data.Message)))
	}
	return nil
}

// approvalError ends a turn that would otherwise wait for a person until its timeout.
func approvalError(event Event) error {
	subject := "a tool call"
	if request, ok := event.Data.(*ApprovalRequest); ok {
		subject = fmt.Sprintf("a call of tool %.80q", request.ToolName)
	}
	return fmt.Errorf("an agent asked for approval of %s, and nobody can give it in an unattended turn", subject)
}

func (f *follower) end(totals Totals, failure error) error {
	f.result.Text, f.result.Totals, f.result.Failure = f.answer.String(), totals, failure
	return errStop
}
