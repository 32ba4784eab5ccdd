package atp

// InTurn repeats the envelope's turn in the payload of a turn.* event.
type InTurn struct {
	TurnID string `json:"turn_id"`
}

func (p InTurn) turn() string { return p.TurnID }

// TurnStarted is the first event of a turn.
type TurnStarted struct {
	InTurn
	Input string `json:"input"`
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

// Totals is what a turn has used. A nil cost is unknown, not zero.
type Totals struct {
	Usage Usage    `json:"usage"`
	Cost  *float64 `json:"cost"`
}

// Usage counts tokens, time and money.
type Usage struct {
	InputTokens  int64    `json:"input_tokens"`
	OutputTokens int64    `json:"output_tokens"`
	DurationMS   int64    `json:"duration_ms"`
	CostUSD      *float64 `json:"cost_usd"`
}
