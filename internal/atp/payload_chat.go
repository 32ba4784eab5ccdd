package atp

import (
	"encoding/json"
	"time"
)

// Ping shows that the stream is live and that any replay is over.
type Ping struct{}

// Extension holds the place of an event that needs an extension the client did not ask for.
type Extension struct{}

// TitleUpdated is the title that the orchestrator gave the chat.
type TitleUpdated struct {
	Title string `json:"title"`
}

// CronWakeup is a scheduled prompt.
type CronWakeup struct {
	CronID       string    `json:"cron_id" id:"cron_"`
	OccurrenceID string    `json:"occurrence_id" id:"occ_"`
	ScheduledAt  time.Time `json:"scheduled_at"`
	DeliveredAt  time.Time `json:"delivered_at"`
	Prompt       string    `json:"prompt"`
	TargetMode   string    `json:"target_mode"`
	DispatchMode string    `json:"dispatch_mode"`
}

// InTask names a background task and the turn that began it.
type InTask struct {
	TaskID       string `json:"task_id"`
	OriginTurnID string `json:"origin_turn_id"`
}

// TaskStarted opens a background task.
type TaskStarted struct {
	InTask
}

// TaskEvent wraps an event from inside a task.
type TaskEvent struct {
	InTask
	EventType    string          `json:"event_type"`
	EventPayload json.RawMessage `json:"event_payload" is:"object"`
}

// TaskEnded is the payload of task.completed, task.failed and task.cancelled.
type TaskEnded struct {
	InTask
	Status       string `json:"status"`
	Output       string `json:"output"`
	Error        string `json:"error"`
	ResultTurnID string `json:"result_turn_id,omitempty"`
}

// DeliveryQueued says that a task's result waits for the chat.
type DeliveryQueued struct {
	InTask
	Status  string `json:"status"`
	EventID string `json:"event_id"`
}

// DeliveryDelivered says which turn took a task's result.
type DeliveryDelivered struct {
	DeliveryQueued
	DeliveryTurnID string `json:"delivery_turn_id"`
}

// LimitReached says that a spend limit was reached. It does not end the turn.
type LimitReached struct {
	Reason    string     `json:"reason"`
	Scope     string     `json:"scope"`
	Currency  string     `json:"currency"`
	ResetAt   *time.Time `json:"reset_at,omitempty"`
	Amount    string     `json:"amount,omitempty"`
	Remaining string     `json:"remaining,omitempty"`
}

// CreditExhausted says that the company is out of credit. It does not end the turn.
type CreditExhausted struct {
	Reason   string `json:"reason"`
	Scope    string `json:"scope"`
	Currency string `json:"currency"`
}

// Unknown is the payload of an event type that is newer than this package.
type Unknown struct {
	Data json.RawMessage
}
