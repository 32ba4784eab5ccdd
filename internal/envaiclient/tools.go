package envaiclient

import (
	"context"
	"encoding/json"
	"time"
)

// Tool is a function that agents may ask a client to run. It is addressed by name.
type Tool struct {
	ID             string          `json:"id"`
	Name           string          `json:"name"`
	Kind           string          `json:"kind"`
	Description    string          `json:"description"`
	Parameters     json.RawMessage `json:"parameters"`
	TimeoutSeconds int64           `json:"timeout_seconds"`
	CreatedAt      time.Time       `json:"created_at"`
	UpdatedAt      time.Time       `json:"updated_at"`
}

func (t Tool) hasRequiredFields() bool { return t.ID != "" }

// ToolFields holds the writable fields of a tool. Name is used only on create.
type ToolFields struct {
	Name           *string         `json:"name,omitempty"`
	Description    *string         `json:"-"`
	Parameters     json.RawMessage `json:"parameters,omitempty"`
	TimeoutSeconds *int64          `json:"timeout_seconds,omitempty"`
}

func (f ToolFields) body() any {
	return struct {
		ToolFields
		Description *nullable `json:"description,omitempty"`
	}{f, (*nullable)(f.Description)}
}

// ListTools returns every tool, with all of its fields.
func (c *Client) ListTools(ctx context.Context) ([]Tool, error) {
	return callForList[Tool](ctx, c, c.call("listProjectTools", "GET /tools"))
}

// GetTool returns one tool.
func (c *Client) GetTool(ctx context.Context, name string) (Tool, error) {
	return callForObject[Tool](ctx, c, c.call("getProjectTool", "GET /tools/{}", name))
}

// CreateTool makes a tool.
func (c *Client) CreateTool(ctx context.Context, fields ToolFields) (Tool, error) {
	return callForObject[Tool](ctx, c, c.call("createProjectTool", "POST /tools").json(fields.body()))
}

// UpdateTool changes the fields that are set.
func (c *Client) UpdateTool(ctx context.Context, name string, fields ToolFields) (Tool, error) {
	fields.Name = nil
	return callForObject[Tool](ctx, c, c.call("updateProjectTool", "PUT /tools/{}", name).json(fields.body()))
}

// DeleteTool deletes a tool, even one that agents still name.
func (c *Client) DeleteTool(ctx context.Context, name string) error {
	return c.noContent(ctx, c.call("deleteProjectTool", "DELETE /tools/{}", name))
}
