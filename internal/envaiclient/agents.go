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

func (a Agent) complete() bool { return a.ID != "" }

// AgentFields is what can be written to an agent.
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
}

func (f AgentFields) body() any {
	return struct {
		AgentFields
		Description          *nullable  `json:"description,omitempty"`
		Model                *nullable  `json:"model,omitempty"`
		ToolsEnabled         *ToolNames `json:"tools_enabled,omitempty"`
		ExternalToolsEnabled *ToolNames `json:"external_tools_enabled,omitempty"`
	}{f, (*nullable)(f.Description), (*nullable)(f.Model), (*ToolNames)(f.ToolsEnabled), (*ToolNames)(f.ExternalToolsEnabled)}
}

// ToolNames is a list of tools. On the wire each is an object with a name.
type ToolNames []string

type toolReference struct {
	Name string `json:"name"`
}

// MarshalJSON writes a nil list as an empty one.
func (n ToolNames) MarshalJSON() ([]byte, error) {
	references := make([]toolReference, len(n))
	for i, name := range n {
		references[i].Name = name
	}
	return json.Marshal(references)
}

// UnmarshalJSON keeps only the names.
func (n *ToolNames) UnmarshalJSON(data []byte) error {
	var references []toolReference
	if err := json.Unmarshal(data, &references); err != nil {
		return err
	}
	*n = make(ToolNames, len(references))
	for i, reference := range references {
		(*n)[i] = reference.Name
	}
	return nil
}

// ListAgents returns every agent, whole.
func (c *Client) ListAgents(ctx context.Context) ([]Agent, error) {
	return list[Agent](ctx, c, c.call("listAgents", "GET /agents"))
}

// GetAgent returns one agent.
func (c *Client) GetAgent(ctx context.Context, id string) (Agent, error) {
	return one[Agent](ctx, c, c.call("getAgent", "GET /agents/{}", id))
}

// CreateAgent makes an agent.
func (c *Client) CreateAgent(ctx context.Context, fields AgentFields) (Agent, error) {
	return one[Agent](ctx, c, c.call("createAgent", "POST /agents").json(fields.body()))
}

// UpdateAgent changes the fields that are set.
func (c *Client) UpdateAgent(ctx context.Context, id string, fields AgentFields) (Agent, error) {
	return one[Agent](ctx, c, c.call("updateAgent", "PUT /agents/{}", id).json(fields.body()))
}

// DeleteAgent deletes an agent. The server refuses while it orchestrates a team.
func (c *Client) DeleteAgent(ctx context.Context, id string) error {
	return c.noContent(ctx, c.call("deleteAgent", "DELETE /agents/{}", id))
}
