package envaiclient

import (
	"context"
	"time"
)

// Chat is a conversation with a team.
type Chat struct {
	Ownership
	ID          string `json:"id"`
	WorkspaceID string `json:"workspace_id"`
	TeamID      string `json:"team_id"`
	// Title is set by the orchestrator during a turn.
	Title     string    `json:"title"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

func (c Chat) hasRequiredFields() bool { return c.ID != "" }

// ListChats returns every chat of a workspace.
func (c *Client) ListChats(ctx context.Context, workspaceID string) ([]Chat, error) {
	return callForList[Chat](ctx, c, c.call("listChats", "GET /workspaces/{}/chats", workspaceID))
}

// GetChat returns one chat.
func (c *Client) GetChat(ctx context.Context, workspaceID, id string) (Chat, error) {
	return callForObject[Chat](ctx, c, c.call("getChat", "GET /workspaces/{}/chats/{}", workspaceID, id))
}

// CreateChat makes an empty chat with a team.
func (c *Client) CreateChat(ctx context.Context, workspaceID, teamID string) (Chat, error) {
	body := map[string]string{"team_id": teamID}
	return callForObject[Chat](ctx, c, c.call("createChat", "POST /workspaces/{}/chats", workspaceID).json(body))
}

// DeleteChat deletes a chat. The server refuses while a turn runs.
func (c *Client) DeleteChat(ctx context.Context, workspaceID, id string) error {
	_, err := callForObject[deletionReply](ctx, c, c.call("deleteChat", "DELETE /workspaces/{}/chats/{}", workspaceID, id).currentOnly("deleting a chat"))
	return err
}
