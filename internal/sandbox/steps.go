package sandbox

import (
	"context"
	"errors"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

func (t *turn) play(ctx context.Context, a *instance, steps []Step) error {
	for _, step := range steps {
		for range max(1, step.Repeat) {
			if err := t.playStep(ctx, a, step); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *turn) playStep(ctx context.Context, a *instance, step Step) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case step.Glitch != 0:
		return t.glitch(ctx, step)
	case step.Tool != "":
		return t.callTool(ctx, a, step)
	case step.Delegate != "":
		return t.delegate(ctx, a, step)
	case len(step.Parallel) > 0:
		return t.playAtOnce(ctx, a, step.Parallel)
	case step.Wait > 0:
		return sleep(ctx, step.Wait)
	case step.Hang:
		<-ctx.Done()
		return ctx.Err()
	case step.Fail != "":
		return errors.New(step.Fail)
	case step.Hook != nil:
		step.Hook(t.chat.id)
	case step.Event != "":
		if !strings.HasPrefix(step.Event, "agent.") && !strings.HasPrefix(step.Event, "approval.") {
			a = nil
		}
		t.server.locked(func() { t.emit(a, step.Event, step.Data.raw()) })
	default:
		t.server.locked(func() { t.say(a, t.fillIn(step.Say)) })
	}
	return nil
}

func (t *turn) fillIn(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string { return t.quotes[strings.Trim(match, "{ }")] })
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

const maxParallelSteps = 1000

func (t *turn) playAtOnce(ctx context.Context, a *instance, steps []Step) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxParallelSteps)
	for _, step := range steps {
		for range max(1, step.Repeat) {
			group.Go(func() error { return t.playStep(ctx, a, step) })
		}
	}
	return group.Wait()
}

func (t *turn) delegate(ctx context.Context, parent *instance, step Step) error {
	var child *instance
	if t.server.locked(func() { child = t.startMember(parent, step) }); child == nil {
		return nil
	}
	err := t.play(ctx, child, step.Steps)
	t.server.locked(func() {
		t.endAgent(child, err)
		t.quotes["output."+step.Delegate] = child.text.String()
	})
	return err
}

// toolCall is a request that a client has to answer.
type toolCall struct {
	id, tool string
	caller   *instance
	timeout  time.Duration
	// outcome is the error code that a second answer gets. It is empty until the call is answered.
	outcome  string
	resolved chan struct{}
}

func (t *turn) callTool(ctx context.Context, a *instance, step Step) error {
	var pending *toolCall
	if t.server.locked(func() { pending = t.requestTool(a, step) }); pending == nil {
		return nil
	}
	select {
	case <-pending.resolved:
	case <-time.After(pending.timeout):
		t.server.locked(func() {
			if pending.outcome == "" {
				output := encode(fields{"code": "tool_timeout", "message": "The client did not answer in time."})
				t.resolve(pending, "tool_timed_out", string(output), true)
			}
		})
	case <-ctx.Done():
	}
	return ctx.Err()
}

// requestTool gives nil when there is no answer to wait for.
func (t *turn) requestTool(a *instance, step Step) *toolCall {
	s := t.server
	pending := &toolCall{id: s.newID("tc"), tool: step.Tool, caller: a, resolved: make(chan struct{})}
	if s.isBuiltIn(step.Tool) && refersToTool(a.definition.builtInTools, step.Tool) {
		a.usage.toolCalls++
		t.toolStarted(pending, "server", step.Args)
		t.toolCompleted(pending, step.Result, false)
		t.quotes["output."+step.Tool] = step.Result
		return nil
	}
	registered, ok := s.tools.byName(t.project, step.Tool)
	if !ok || !refersToTool(a.definition.externalTools, step.Tool) {
		return nil
	}
	a.usage.toolCalls++
	pending.timeout = time.Duration(registered.timeoutSeconds) * time.Second
	t.calls[pending.id] = pending
	if s.quirks.ClientToolsBracketed {
		t.toolStarted(pending, "client", step.Args)
	}
	t.emit(a, "agent.tool.request", s.toolRequest(pending.id, step))
	if step.Kind != "" {
		return nil
	}
	return pending
}

func (t *turn) resolve(pending *toolCall, outcome, output string, isError bool) {
	pending.outcome, t.quotes["output."+pending.tool] = outcome, output
	t.emit(pending.caller, "agent.tool.result", fields{"call_id": pending.id, "output": output, "is_error": isError})
	if t.server.quirks.ClientToolsBracketed {
		t.toolCompleted(pending, output, isError)
	}
	close(pending.resolved)
}

func (t *turn) toolStarted(c *toolCall, kind string, args JSON) {
	t.emit(c.caller, "agent.tool.start", t.server.withArgs(args, fields{"call_id": c.id, "tool_name": c.tool, "kind": kind}))
}

func (t *turn) toolCompleted(c *toolCall, result string, isError bool) {
	t.emit(c.caller, "agent.tool.complete", fields{"call_id": c.id, "result": result, "is_error": isError, "usage": usage{}.view(0)})
}
