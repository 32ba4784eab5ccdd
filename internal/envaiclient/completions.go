package envaiclient

import (
	"context"
	"encoding/json"
	"time"
)

// Completion is the record of one turn, whose id it has. It holds no text.
type Completion struct {
	ID          string `json:"id"`
	WorkspaceID string `json:"workspace_id"`
	ChatID      string `json:"chat_id"`
	TeamID      string `json:"team_id"`
	APIKeyID    string `json:"api_key_id"`
	// Status is running, succeeded, failed or canceled.
	Status            string     `json:"status"`
	FinishReason      string     `json:"finish_reason"`
	ModelOrchestrator string     `json:"model_orchestrator"`
	ModelsSubagents   []string   `json:"models_subagents"`
	StartedAt         time.Time  `json:"started_at"`
	FinishedAt        *time.Time `json:"finished_at"`
	DurationMS        *int64     `json:"duration_ms"`
	Usage             Tokens     `json:"usage"`
	// CostUSD is nil while the cost is unknown.
	CostUSD          *float64        `json:"cost_usd"`
	UsageCost        *UsageCost      `json:"usage_cost"`
	TerminalSnapshot json.RawMessage `json:"terminal_snapshot"`
}

func (c Completion) hasRequiredFields() bool { return c.ID != "" }
func (c Completion) key() string             { return c.ID }

// Tokens counts what a turn used. A count that is not known is nil.
type Tokens struct {
	PromptTokens     *int64 `json:"prompt_tokens"`
	CompletionTokens *int64 `json:"completion_tokens"`
}

// UnmarshalJSON also accepts [], which is how PHP encodes an empty object.
func (t *Tokens) UnmarshalJSON(data []byte) error {
	type plain Tokens
	return unmarshalObject(data, (*plain)(t))
}

// UsageCost is what model providers charged. It can change after the work ends.
type UsageCost struct {
	// Status is pending or complete. Totals is nil while it is pending.
	Status          string  `json:"status"`
	Totals          []Money `json:"totals"`
	PricedSubtotals []Money `json:"priced_subtotals"`
}

// Money is an exact amount, as a decimal string.
type Money struct {
	Currency string `json:"currency"`
	Amount   string `json:"amount"`
}

// CompletionFilter filters a list of completions. Its zero value selects everything.
type CompletionFilter struct {
	Status            string
	ModelOrchestrator string
	// StartedFrom and StartedTo are inclusive RFC 3339 times.
	StartedFrom, StartedTo string
	// Limit, if positive, returns only that many of the newest completions.
	Limit int
}

// ListCompletions returns a chat's turns, newest first, from every page.
func (c *Client) ListCompletions(ctx context.Context, workspaceID, chatID string, filter CompletionFilter) ([]Completion, error) {
	r := c.call("listCompletions", "GET /workspaces/{}/chats/{}/completions", workspaceID, chatID).withContractVersion().
		param("status", filter.Status).
		param("model_orchestrator", filter.ModelOrchestrator).
		param("started_at[from]", filter.StartedFrom).
		param("started_at[to]", filter.StartedTo)
	return pages[Completion](ctx, c, r, filter.Limit)
}

// GetCompletion returns the record of one turn.
func (c *Client) GetCompletion(ctx context.Context, workspaceID, chatID, id string) (Completion, error) {
	return callForObject[Completion](ctx, c, c.call("getCompletion", "GET /workspaces/{}/chats/{}/completions/{}", workspaceID, chatID, id).withContractVersion())
}
