package envaiclient

import (
	"context"
	"encoding/json"
	"time"
)

// Catalog lists what an agent or a turn may name as its model.
type Catalog struct {
	Models   []Model `json:"data"`
	Defaults struct {
		Orchestrator string `json:"orchestrator"`
		Subagent     string `json:"subagent"`
	} `json:"defaults"`
}

func (c Catalog) hasRequiredFields() bool { return items[Model](c.Models).hasRequiredFields() }

// Model is a language model (Type "llm") or one of the caller's teams ("team").
type Model struct {
	ID                  string          `json:"id"`
	Type                string          `json:"type"`
	OwnedBy             string          `json:"owned_by"`
	DisplayName         string          `json:"display_name"`
	Description         string          `json:"description"`
	Deprecated          bool            `json:"deprecated"`
	SunsetAt            *time.Time      `json:"sunset_at"`
	Selectable          *bool           `json:"selectable"`
	ContextLength       *int64          `json:"context_length"`
	MaxCompletionTokens *int64          `json:"max_completion_tokens"`
	SupportedParameters []string        `json:"supported_parameters"`
	Pricing             json.RawMessage `json:"pricing"`
}

func (m Model) hasRequiredFields() bool { return m.ID != "" }

// ListModels returns the model catalog. It includes deprecated models until their sunset date.
func (c *Client) ListModels(ctx context.Context) (Catalog, error) {
	return callForUnwrapped[Catalog](ctx, c, c.call("listModels", "GET /models"))
}
