package envaiclient

import (
	"context"
	"encoding/json"
	"time"
)

// Agent is a prompt, a model and the tools it may use.
type Agent struct {
	Ownership
	ID                   string          `json:"id"`
	Name                 string          `json:"name"`
	Mode                 string          `json:"mode"`
	SystemPrompt         string          `json:"system_prompt"`
	Description          string          `json:"description"`
	Model                string          `json:"model"`
	ToolsEnabled         ToolNames       `json:"tools_enabled"`
	ExternalToolsEnabled ToolNames       `json:"external_tools_enabled"`
	Permissions          json.RawMessage `json:"permissions"`
	Config               json.RawMessage `json:"config"`
	CanWriteKnowledge    bool            `json:"can_write_knowledge"`
	CanWriteSkills       bool            `json:"can_write_skills"`
	CreatedAt            time.Time       `json:"created_at"`
	UpdatedAt            time.Time       `json:"updated_at"`
}

func (a Agent) hasRequiredFields() bool { return a.ID != "" }

// AgentFields holds the writable fields of an agent.
type AgentFields struct {
	Name                 *string         `json:"name,omitempty"`
	Mode                 *string         `json:"mode,omitempty"`
	SystemPrompt         *string         `json:"system_prompt,omitempty"`
	Description          *string         `json:"-"`
	Model                *string         `json:"-"`
	ToolsEnabled         *[]string       `json:"-"`
	ExternalToolsEnabled *[]string       `json:"-"`
	Permissions          json.RawMessage `json:"permissions,omitempty"`
	Config               json.RawMessage `json:"config,omitempty"`
	CanWriteKnowledge    *bool           `json:"can_write_knowledge,omitempty"`
	CanWriteSkills       *bool           `json:"can_write_skills,omitempty"`

	// StoredTools holds the agent's current tool lists. An update replaces a whole list, so without
	// this it would erase the extra keys of the tools that stay.
	StoredTools ToolReferences `json:"-"`
}

func (f AgentFields) body() any {
	return struct {
		AgentFields
		Description          *nullable        `json:"description,omitempty"`
		Model                *nullable        `json:"model,omitempty"`
		ToolsEnabled         *[]toolReference `json:"tools_enabled,omitempty"`
		ExternalToolsEnabled *[]toolReference `json:"external_tools_enabled,omitempty"`
	}{
		f, (*nullable)(f.Description), (*nullable)(f.Model),
		referencesTo(f.ToolsEnabled, f.StoredTools.BuiltIn), referencesTo(f.ExternalToolsEnabled, f.StoredTools.External),
	}
}

// ListAgents returns every agent, with all of its fields.
func (c *Client) ListAgents(ctx context.Context) ([]Agent, error) {
	return callForList[Agent](ctx, c, c.call("listAgents", "GET /agents"))
}

// GetAgent returns one agent.
func (c *Client) GetAgent(ctx context.Context, id string) (Agent, error) {
	return callForObject[Agent](ctx, c, c.call("getAgent", "GET /agents/{}", id))
}

// CreateAgent makes an agent.
func (c *Client) CreateAgent(ctx context.Context, fields AgentFields) (Agent, error) {
	return callForObject[Agent](ctx, c, c.call("createAgent", "POST /agents").json(fields.body()))
}

// UpdateAgent changes the fields that are set.
func (c *Client) UpdateAgent(ctx context.Context, id string, fields AgentFields) (Agent, error) {
	return callForObject[Agent](ctx, c, c.call("updateAgent", "PUT /agents/{}", id).json(fields.body()))
}

// DeleteAgent deletes an agent. The server refuses while it orchestrates a team.
func (c *Client) DeleteAgent(ctx context.Context, id string) error {
	return c.noContent(ctx, c.call("deleteAgent", "DELETE /agents/{}", id))
}
