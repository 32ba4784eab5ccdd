package atp

// presence says whether an envelope's turn_id or agent is set or null.
type presence int

const (
	never presence = iota
	always
	either
)

func (p presence) allows(set bool) bool { return p == either || set == (p == always) }

type kind struct {
	turn, agent presence
	newPayload  func() any
}

func of[T any](turn, agent presence) kind {
	return kind{turn, agent, func() any { return new(T) }}
}

var unknownKind = of[Unknown](either, either)

var kinds = map[string]kind{
	"ping": of[Ping](never, never),

	"turn.started":   of[TurnStarted](always, never),
	"turn.completed": of[TurnCompleted](always, never),
	"turn.cancelled": of[TurnCancelled](always, never),
	"turn.failed":    of[TurnFailed](always, never),
	"turn.steered":   of[TurnSteered](always, never),

	"agent.started":            of[AgentStarted](always, always),
	"agent.text.delta":         of[TextDelta](always, always),
	"agent.text.done":          of[TextDone](always, always),
	"agent.reasoning.delta":    of[ReasoningDelta](always, always),
	"agent.reasoning.done":     of[ReasoningDone](always, always),
	"agent.plan":               of[Plan](always, always),
	"agent.delegated":          of[Delegated](always, always),
	"agent.tool.start":         of[ToolStart](always, always),
	"agent.tool.delta":         of[ToolDelta](always, always),
	"agent.tool.complete":      of[ToolComplete](always, always),
	"agent.tool.request":       of[ToolRequest](always, always),
	"agent.tool.result":        of[ToolResult](always, always),
	"agent.escalate":           of[Escalate](always, always),
	"agent.escalation.result":  of[EscalationResult](always, always),
	"agent.artifact":           of[Artifact](always, always),
	"agent.context.compacting": of[ContextCompacting](always, always),
	"agent.context.compacted":  of[ContextCompacted](always, always),
	"agent.done":               of[AgentDone](always, always),
	"agent.failed":             of[AgentFailed](always, always),

	"approval.request":  of[ApprovalRequest](always, always),
	"approval.response": of[ApprovalResponse](always, never),
	"approval.expire":   of[ApprovalExpire](always, always),

	"chat.title.updated":      of[TitleUpdated](always, never),
	"chat.cron.wakeup":        of[CronWakeup](always, never),
	"chat.delivery.queued":    of[DeliveryQueued](never, never),
	"chat.delivery.delivered": of[DeliveryDelivered](never, never),
	"chat.extension":          of[Extension](never, never),

	"task.started":   of[TaskStarted](never, never),
	"task.event":     of[TaskEvent](never, either),
	"task.completed": of[TaskEnded](never, never),
	"task.failed":    of[TaskEnded](never, never),
	"task.cancelled": of[TaskEnded](never, never),

	"billing.limit_reached":    of[LimitReached](either, never),
	"billing.credit_exhausted": of[CreditExhausted](either, never),
}
