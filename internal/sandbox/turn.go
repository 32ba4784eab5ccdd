package sandbox

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
)

// turn is one message being answered, and afterwards its completion record.
// Methods that take a context take the server's lock; the others need it held.
type turn struct {
	record
	server  *Server
	chat    *chat
	keyID   string
	script  Turn
	message string
	model   string
	cancel  context.CancelFunc

	quotes         map[string]string // the values of a script's placeholders
	calls          map[string]*toolCall
	armed          []Step // glitches that wait for their event
	subagentModels []string
	usage          usage
	startedAt      time.Time

	// These are set when it ends.
	duration time.Duration
	terminal string
	snapshot fields
}

// instance is an agent at work in a turn.
type instance struct {
	ID       string  `json:"instance_id"`
	Name     string  `json:"name"`
	Role     string  `json:"role"`
	ParentID *string `json:"parent_id"`

	definition *agent
	text       strings.Builder
	usage      usage
	startedAt  time.Time
}

type usage struct {
	inputTokens, outputTokens, toolCalls int
	costUSD                              float64
	unknownCost                          bool
}

func (u *usage) add(other usage) {
	u.inputTokens += other.inputTokens
	u.outputTokens += other.outputTokens
	u.toolCalls += other.toolCalls
	u.costUSD += other.costUSD
	u.unknownCost = u.unknownCost || other.unknownCost
}

// cost is rounded to eight places, and null when unknown.
func (u usage) cost() *float64 {
	if u.unknownCost {
		return nil
	}
	return new(math.Round(u.costUSD*1e8) / 1e8)
}

func (u usage) view(duration time.Duration) fields {
	return fields{
		"input_tokens": u.inputTokens, "output_tokens": u.outputTokens, "tool_calls": u.toolCalls,
		"cost_usd": u.cost(), "duration_ms": duration.Milliseconds(),
	}
}

const (
	usdPerInputToken  = 3e-6
	usdPerOutputToken = 15e-6
	maxTitleWords     = 6
)

func tokens(bytes int) int { return (bytes + 3) / 4 }

func (t *turn) emit(by *instance, eventType string, payload any) {
	t.publish(envelope{Agent: by, Type: eventType, Data: payload})
}

func (t *turn) publish(e envelope) {
	e.V, e.TurnID = 3, &t.id
	if t.script.Legacy {
		e.V = 2
	}
	if !t.chat.dead {
		t.server.publish(t.chat, e, t.takeGlitch(e.Type))
	}
}

// begin emits the turn's opening events and plays the rest in the background.
func (t *turn) begin(attachments []*attachment) {
	ctx, cancel := context.WithCancel(t.server.lifetime)
	t.cancel, t.startedAt = cancel, time.Now()
	started := fields{"turn_id": t.id, "input": t.message}
	if len(attachments) > 0 {
		started["attachments"] = views(attachments, (*attachment).eventView)
	}
	t.emit(nil, "turn.started", started)
	root := t.startOrchestrator()
	if t.chat.title == nil {
		t.nameChat()
	}
	slowCancel := t.server.quirks.SlowCancel
	go func() {
		defer cancel()
		err := t.play(ctx, root, t.script.Steps)
		if ctx.Err() != nil && slowCancel {
			time.Sleep(quirkDelay)
		}
		t.server.locked(func() {
			err = cmp.Or(ctx.Err(), err)
			t.endAgent(root, err)
			t.end(err)
			t.chat.active = nil
			if t.chat.totals.add(t.usage); t.chat.dead {
				t.chat.detach(endCleanly)
			}
		})
	}()
}

func (t *turn) nameChat() {
	words := strings.Fields(t.message)
	title := []rune(cmp.Or(strings.Join(words[:min(len(words), maxTitleWords)], " "), "Untitled"))
	t.chat.title, t.chat.updatedAt = new(string(title[:min(len(title), maxName)])), t.server.now()
	t.emit(nil, "chat.title.updated", fields{"title": t.chat.title})
}

func (t *turn) newInstance(definition *agent, parent *instance) *instance {
	a := &instance{ID: t.server.newID("ag"), Name: definition.name, Role: "orchestrator", definition: definition, startedAt: time.Now()}
	a.usage.inputTokens = tokens(len(definition.systemPrompt) + len(t.message))
	if parent != nil {
		a.Role, a.ParentID = "member", &parent.ID
	}
	return a
}

func (t *turn) startOrchestrator() *instance {
	root := t.newInstance(t.chat.team.orchestrator, nil)
	t.announce(root, t.model)
	return root
}

func (t *turn) announce(a *instance, model string) {
	t.emit(a, "agent.started", fields{"name": a.Name, "role": a.Role, "model": model, "parent_id": a.ParentID})
}

// startMember gives nil if the team has no such member.
func (t *turn) startMember(parent *instance, step Step) *instance {
	i := slices.IndexFunc(t.chat.team.members, func(m member) bool { return m.agent.name == step.Delegate })
	if i < 0 {
		return nil
	}
	child := t.newInstance(t.chat.team.members[i].agent, parent)
	task := cmp.Or(step.Task, t.message)
	t.emit(parent, "agent.delegated", fields{
		"child_instance_id": child.ID, "child_name": child.Name, "mode": "foreground", "title": task, "task": task,
	})
	model := child.definition.modelOr(SubagentModel)
	if !slices.Contains(t.subagentModels, model) {
		t.subagentModels = append(t.subagentModels, model)
	}
	t.announce(child, model)
	return child
}

func (t *turn) say(a *instance, text string) {
	a.text.WriteString(text)
	for line := range strings.Lines(text) {
		t.emit(a, "agent.text.delta", fields{"delta": line})
	}
}

func (t *turn) endAgent(a *instance, err error) {
	status := "failed"
	if err == nil {
		status = "completed"
		t.emit(a, "agent.text.done", fields{"text": a.text.String()})
	}
	a.usage.outputTokens, a.usage.unknownCost = tokens(a.text.Len()), t.script.UnknownCost
	a.usage.costUSD = float64(a.usage.inputTokens)*usdPerInputToken + float64(a.usage.outputTokens)*usdPerOutputToken
	t.usage.add(a.usage)
	took := time.Since(a.startedAt)
	t.emit(a, "agent.done", fields{"status": status, "summary": "", "usage": a.usage.view(took), "duration_ms": took.Milliseconds()})
}

// end emits the terminal event.
func (t *turn) end(err error) {
	var payload fields
	switch {
	case err == nil:
		t.terminal, payload = "turn.completed", fields{"finish_reason": "stop"}
	case errors.Is(err, context.Canceled):
		t.terminal, payload = "turn.cancelled", fields{"reason": "user_cancelled"}
	case errors.Is(err, errKilled):
		t.terminal, payload = "turn.failed", fields{"code": "owner_lease_expired", "message": err.Error()}
		t.usage.unknownCost = true
	default:
		t.terminal, payload = "turn.failed", fields{"code": "provider_error", "message": err.Error()}
	}
	if t.script.CostUSD != nil {
		t.usage.costUSD = *t.script.CostUSD
	}
	t.duration, t.updatedAt = time.Since(t.startedAt), t.server.now()
	totals := t.chat.totals
	totals.add(t.usage)
	payload["turn_id"], payload["usage"], payload["cost"] = t.id, t.usage.view(t.duration), t.usage.cost()
	payload["chat_usage"], payload["chat_cost"] = totals.view(t.duration), totals.cost()
	eventID := t.server.newID("evt")
	t.snapshot = fields{"event_id": eventID, "occurred_at": t.updatedAt, "event_type": t.terminal, "data": maps.Clone(payload)}
	if !t.script.Legacy {
		payload["billing"], payload["usage_cost"] = inactiveBilling, t.server.usageCost(t.usage.cost())
	}
	t.publish(envelope{ID: eventID, Type: t.terminal, Data: payload})
}
