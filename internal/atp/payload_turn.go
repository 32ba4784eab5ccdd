package atp

import "encoding/json"

// InTurn repeats the envelope's turn in the payload of a turn.* event.
type InTurn struct {
	TurnID string `json:"turn_id"`
}

func (p InTurn) turn() string { return p.TurnID }

// TurnStarted is the first event of a turn.
type TurnStarted struct {
	InTurn
	Input       string       `json:"input"`
	Attachments []Attachment `json:"attachments,omitempty"`
	Source      string       `json:"source,omitempty"`
}

// Attachment is a file sent with a turn's message.
type Attachment struct {
	AttachmentID string          `json:"attachment_id"`
	OriginalName string          `json:"original_name"`
	Revision     int64           `json:"revision"`
	SHA256       string          `json:"sha256"`
	Bytes        int64           `json:"bytes"`
	Conversion   json.RawMessage `json:"conversion" is:"object"`
}

// TurnCompleted is the terminal event of a turn that succeeded.
type TurnCompleted struct {
	InTurn
	Totals
	FinishReason string `json:"finish_reason"`
}

// TurnCancelled is the terminal event of a turn that someone stopped.
type TurnCancelled struct {
	InTurn
	Totals
	Reason string `json:"reason"`
}

// TurnFailed is the terminal event of a turn that the server could not finish.
type TurnFailed struct {
	InTurn
	Totals
	Code    string `json:"code"`
	Message string `json:"message"`
}

// TurnSteered records a steering message.
type TurnSteered struct {
	InTurn
	Text          string `json:"text"`
	TargetAgentID string `json:"target_agent_id,omitempty" id:"ag_"`
}

// Totals is what a turn, and its chat so far, have used. A nil cost is unknown, not zero.
type Totals struct {
	Usage     Usage      `json:"usage"`
	Cost      *float64   `json:"cost"`
	ChatUsage Usage      `json:"chat_usage"`
	ChatCost  *float64   `json:"chat_cost"`
	Billing   *Billing   `json:"billing,omitempty"`
	UsageCost *UsageCost `json:"usage_cost,omitempty"`
}

// Usage counts tokens, time and money.
type Usage struct {
	InputTokens   int64      `json:"input_tokens"`
	OutputTokens  int64      `json:"output_tokens"`
	DurationMS    int64      `json:"duration_ms"`
	CostUSD       *float64   `json:"cost_usd"`
	SpriteMS      int64      `json:"sprite_ms,omitempty"`
	SpriteRAMGBMS int64      `json:"sprite_ram_gb_ms,omitempty"`
	ToolCalls     int64      `json:"tool_calls,omitempty"`
	Billing       *Billing   `json:"billing,omitempty"`
	UsageCost     *UsageCost `json:"usage_cost,omitempty"`
}

// Billing says whether the customer is charged.
type Billing struct {
	Status string `json:"status"`
}

// UsageCost is the model provider's cost. Totals is nil while it is pending.
type UsageCost struct {
	Status                 string   `json:"status"`
	Basis                  string   `json:"basis"`
	ScopeStatus            string   `json:"scope_status"`
	AsOf                   string   `json:"as_of"`
	Revision               int64    `json:"revision"`
	InvocationCount        int64    `json:"invocation_count"`
	PendingInvocationCount int64    `json:"pending_invocation_count"`
	Totals                 *[]Money `json:"totals"`
	PricedSubtotals        []Money  `json:"priced_subtotals"`
}

// Money is a decimal amount of a currency.
type Money struct {
	Currency string `json:"currency"`
	Amount   string `json:"amount"`
}
