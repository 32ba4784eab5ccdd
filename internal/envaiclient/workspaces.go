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

func (w Workspace) hasRequiredFields() bool { return w.ID != "" }

// WorkspaceFields holds the writable fields of a workspace.
type WorkspaceFields struct {
	Name     *string         `json:"name,omitempty"`
	Metadata json.RawMessage `json:"metadata,omitempty"`
}

// deletionReply is the reply to deleting a project, a workspace or a chat.
type deletionReply struct {
	ResourceID string `json:"resource_id"`
}

func (c deletionReply) hasRequiredFields() bool { return c.ResourceID != "" }

// ListWorkspaces returns every workspace, with all of its fields.
func (c *Client) ListWorkspaces(ctx context.Context) ([]Workspace, error) {
	return callForList[Workspace](ctx, c, c.call("listWorkspaces", "GET /workspaces"))
}

// GetWorkspace returns one workspace.
func (c *Client) GetWorkspace(ctx context.Context, id string) (Workspace, error) {
	return callForObject[Workspace](ctx, c, c.call("getWorkspace", "GET /workspaces/{}", id))
}

// CreateWorkspace makes a workspace.
func (c *Client) CreateWorkspace(ctx context.Context, fields WorkspaceFields) (Workspace, error) {
	return callForObject[Workspace](ctx, c, c.call("createWorkspace", "POST /workspaces").json(fields))
}

// UpdateWorkspace changes the fields that are set.
func (c *Client) UpdateWorkspace(ctx context.Context, id string, fields WorkspaceFields) (Workspace, error) {
	return callForObject[Workspace](ctx, c, c.call("updateWorkspace", "PUT /workspaces/{}", id).json(fields))
}

// DeleteWorkspace deletes a workspace with all that it holds.
func (c *Client) DeleteWorkspace(ctx context.Context, id string) error {
	_, err := callForObject[deletionReply](ctx, c, c.call("deleteWorkspace", "DELETE /workspaces/{}", id).currentOnly("deleting a workspace"))
	return err
}
