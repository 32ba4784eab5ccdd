package envaiclient

import (
	"context"
	"io"
	"time"
)

// Attachment is a file for a chat's messages. It expires by itself.
type Attachment struct {
	ID           string `json:"attachment_id"`
	WorkspaceID  string `json:"workspace_id"`
	ChatID       string `json:"chat_id"`
	OriginalName string `json:"original_name"`
	MIMEType     string `json:"mime_type"`
	ByteSize     int64  `json:"byte_size"`
	// Lifecycle is one of these, in order: staging, uploaded, ready, deleting, deleted.
	Lifecycle  string     `json:"lifecycle"`
	Revision   int64      `json:"revision"`
	Conversion Conversion `json:"conversion"`
	Derived    *struct {
		SHA256 string `json:"sha256"`
		Bytes  int64  `json:"bytes"`
	} `json:"derived"`
	ExpiresAt  time.Time  `json:"expires_at"`
	AttachedAt *time.Time `json:"attached_at"`
	UsageCost  *UsageCost `json:"usage_cost"`
}

func (a Attachment) hasRequiredFields() bool { return a.ID != "" }

type attachmentList struct {
	Attachments items[Attachment] `json:"attachments"`
}

func (l attachmentList) hasRequiredFields() bool { return l.Attachments.hasRequiredFields() }

func (c *Client) attachmentCall(ctx context.Context, operation, route string, ids ...string) *request {
	r := c.call(operation, route, ids...).withContractVersion()
	return r.refuse(c.requireFeature(ctx, "chat_attachments", "chat attachments"))
}

// UploadAttachment uploads a file. If the reply is lost, it retries with the same idempotency key.
func (c *Client) UploadAttachment(ctx context.Context, workspaceID, chatID string, file Upload, idempotencyKey string) (Attachment, error) {
	r := c.attachmentCall(ctx, "uploadChatAttachment", "POST /workspaces/{}/chats/{}/attachments", workspaceID, chatID)
	r.refuse(c.requireFeature(ctx, "chat_attachment_originals", "uploading chat attachments"))
	return callForObject[Attachment](ctx, c, r.retryableWithKey(idempotencyKey).multipart(nil, "file", file))
}

// ListAttachments returns a chat's attachments.
func (c *Client) ListAttachments(ctx context.Context, workspaceID, chatID string) ([]Attachment, error) {
	reply, err := callForObject[attachmentList](ctx, c, c.attachmentCall(ctx, "listChatAttachments", "GET /workspaces/{}/chats/{}/attachments", workspaceID, chatID))
	return reply.Attachments, err
}

// GetAttachment returns one attachment.
func (c *Client) GetAttachment(ctx context.Context, workspaceID, chatID, id string) (Attachment, error) {
	return callForObject[Attachment](ctx, c, c.attachmentCall(ctx, "getChatAttachment", "GET /workspaces/{}/chats/{}/attachments/{}", workspaceID, chatID, id))
}

// DeleteAttachment starts to delete an attachment.
func (c *Client) DeleteAttachment(ctx context.Context, workspaceID, chatID, id string) (Attachment, error) {
	return callForObject[Attachment](ctx, c, c.attachmentCall(ctx, "deleteChatAttachment", "DELETE /workspaces/{}/chats/{}/attachments/{}", workspaceID, chatID, id))
}

// RetryAttachment converts an attachment again after a failure.
func (c *Client) RetryAttachment(ctx context.Context, workspaceID, chatID, id, idempotencyKey string) (Attachment, error) {
	r := c.attachmentCall(ctx, "retryChatAttachment", "POST /workspaces/{}/chats/{}/attachments/{}/retry", workspaceID, chatID, id)
	return callForObject[Attachment](ctx, c, r.retryableWithKey(idempotencyKey))
}

// DownloadAttachment returns an attachment's bytes, of kind "original" or "derived".
func (c *Client) DownloadAttachment(ctx context.Context, workspaceID, chatID, id, kind string) (io.ReadCloser, error) {
	r := c.attachmentCall(ctx, "downloadChatAttachment", "GET /workspaces/{}/chats/{}/attachments/{}/download", workspaceID, chatID, id)
	return c.download(ctx, r.param("kind", kind))
}
