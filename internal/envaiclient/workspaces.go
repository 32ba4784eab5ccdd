package envaiclient

import (
	"context"
	"encoding/json"
	"time"
)

// Workspace holds chats, files and a wiki.
type Workspace struct {
	Ownership
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Metadata  json.RawMessage `json:"metadata"`
	CreatedAt time.Time       `json:"created_at"`
	UpdatedAt time.Time       `json:"updated_at"`
}

func (w Workspace) complete() bool { return w.ID != "" }

// WorkspaceFields is what can be written to a workspace.
type WorkspaceFields struct {
	Name     *string         `json:"name,omitempty"`
	Metadata json.RawMessage `json:"metadata,omitempty"`
}

// cleanup is the reply to deleting a workspace or a chat.
type cleanup struct {
	ResourceID string `json:"resource_id"`
}

func (c cleanup) complete() bool { return c.ResourceID != "" }

// ListWorkspaces returns every workspace, whole.
func (c *Client) ListWorkspaces(ctx context.Context) ([]Workspace, error) {
	return list[Workspace](ctx, c, c.call("listWorkspaces", "GET /workspaces"))
}

// GetWorkspace returns one workspace.
func (c *Client) GetWorkspace(ctx context.Context, id string) (Workspace, error) {
	return one[Workspace](ctx, c, c.call("getWorkspace", "GET /workspaces/{}", id))
}

// CreateWorkspace makes a workspace.
func (c *Client) CreateWorkspace(ctx context.Context, fields WorkspaceFields) (Workspace, error) {
	return one[Workspace](ctx, c, c.call("createWorkspace", "POST /workspaces").json(fields))
}

// UpdateWorkspace changes the fields that are set.
func (c *Client) UpdateWorkspace(ctx context.Context, id string, fields WorkspaceFields) (Workspace, error) {
	return one[Workspace](ctx, c, c.call("updateWorkspace", "PUT /workspaces/{}", id).json(fields))
}

// DeleteWorkspace deletes a workspace with all that it holds.
func (c *Client) DeleteWorkspace(ctx context.Context, id string) error {
	_, err := one[cleanup](ctx, c, c.call("deleteWorkspace", "DELETE /workspaces/{}", id).currentOnly("deleting a workspace"))
	return err
}
