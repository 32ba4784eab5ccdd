package envaiclient

import (
	"context"
	"errors"
	"io"
	"mime"
	"slices"
	"strconv"
)

// Message starts a turn.
type Message struct {
	Text string `json:"message"`
	// AttachmentIDs needs an IdempotencyKey.
	AttachmentIDs []string `json:"attachment_ids,omitempty"`
	// Model sets the orchestrator's model for this turn. StrictModel forbids a fallback to another.
	Model       string `json:"model,omitempty"`
	StrictModel bool   `json:"strict_model,omitempty"`
	// IdempotencyKey makes a repeated message return the original turn instead of starting a new one.
	IdempotencyKey string `json:"-"`
}

type turnReference struct {
	TurnID string `json:"turn_id"`
}

func (t turnReference) hasRequiredFields() bool { return t.TurnID != "" }

type acceptedMessage struct {
	turnReference
	AttachmentIDs []string `json:"attachment_ids"`
}

func (c *Client) chatCall(operation, action, chatID string) *request {
	return c.call(operation, "POST /atp/v3/chats/{}/"+action, chatID).withContractVersion()
}

// SendMessage starts a turn and returns its id. Even with an idempotency key,
// a message whose reply is lost is not sent again. If a turn started without the
// message's attachments, it returns both the id and an error.
func (c *Client) SendMessage(ctx context.Context, chatID string, message Message) (turnID string, err error) {
	r := c.chatCall("sendChatMessage", "messages", chatID).json(message)
	if message.IdempotencyKey != "" || len(message.AttachmentIDs) > 0 {
		r.withIdempotencyKey(message.IdempotencyKey)
	}
	if message.Model != "" || message.StrictModel {
		if err := c.CheckTurnModel(ctx); err != nil {
			return "", err
		}
	}
	accepted, err := callForUnwrapped[acceptedMessage](ctx, c, r)
	if err == nil && !slices.Equal(accepted.AttachmentIDs, message.AttachmentIDs) {
		err = errors.New("the server started the turn without confirming the message's attachments")
	}
	return accepted.TurnID, err
}

// CheckTurnModel fails if the server would ignore a message's model, and bill for another one. The
// capabilities have no flag for this. A server that lists strict_model supports it, and so do most
// servers with projects.
func (c *Client) CheckTurnModel(ctx context.Context) error {
	if generation, err := c.Generation(ctx); generation != Older {
		return err
	}
	return c.RequireFeature(ctx, "strict_model", "choosing the model of one turn")
}

// OpenEvents returns a chat's server-sent events, from the one that follows
// sequence number after. Only ctx and Close end the stream.
func (c *Client) OpenEvents(ctx context.Context, chatID string, after int64) (io.ReadCloser, error) {
	return c.openStream(ctx, c.call("streamChatEvents", "GET /atp/v3/chats/{}/events", chatID).withContractVersion(), after)
}

func (c *Client) openStream(ctx context.Context, r *request, after int64) (io.ReadCloser, error) {
	const eventStream = "text/event-stream"
	var body io.ReadCloser
	err := c.send(ctx, r.accepting(eventStream).param("after", strconv.FormatInt(after, 10)), func(resp *response) error {
		if mediaType, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type")); mediaType != eventStream {
			return notFromEnvai(resp.Response)
		}
		body = resp.keep(false)
		return nil
	})
	return body, err
}

// CancelTurn asks to stop whichever turn is active, and returns its id.
func (c *Client) CancelTurn(ctx context.Context, chatID string) (turnID string, err error) {
	turn, err := callForUnwrapped[turnReference](ctx, c, c.chatCall("cancelChatTurn", "cancel", chatID))
	return turn.TurnID, err
}

// Steering is a note to a running turn, or to one of its agents.
type Steering struct {
	Text          string `json:"text"`
	TargetAgentID string `json:"target_agent_id,omitempty"`
}

// SteerTurn sends a note to the active turn, and returns its id.
func (c *Client) SteerTurn(ctx context.Context, chatID string, steering Steering) (turnID string, err error) {
	turn, err := callForUnwrapped[turnReference](ctx, c, c.chatCall("steerChatTurn", "steer", chatID).json(steering))
	return turn.TurnID, err
}

// ToolOutput answers a client tool's request. Output must not be empty.
type ToolOutput struct {
	CallID  string `json:"call_id"`
	Output  string `json:"output"`
	IsError bool   `json:"is_error"`
}

// SubmitToolOutput sends a tool's output, and retries if the reply is lost. The server accepts one
// output for each call, and answers 409 to a second one.
func (c *Client) SubmitToolOutput(ctx context.Context, chatID string, output ToolOutput) error {
	r := c.chatCall("resolveChatTool", "tool-output", chatID).json(output)
	r.repeatable = true
	return c.noContent(ctx, r)
}

// Approval answers an approval request.
type Approval struct {
	ApprovalID string `json:"approval_id"`
	Approve    bool   `json:"approve"`
	Reason     string `json:"reason,omitempty"`
}

// ResolveApproval sends a decision. The API contract defines no success reply, so any 2xx is accepted.
func (c *Client) ResolveApproval(ctx context.Context, chatID string, approval Approval) error {
	return c.send(ctx, c.chatCall("resolveChatApproval", "approval", chatID).json(approval), func(*response) error { return nil })
}

type fork struct {
	DestinationChatID string `json:"destination_chat_id"`
}

func (f fork) hasRequiredFields() bool { return f.DestinationChatID != "" }

// ForkChat copies a chat's history into an empty chat of the same workspace.
func (c *Client) ForkChat(ctx context.Context, chatID, destinationChatID string) error {
	_, err := callForUnwrapped[fork](ctx, c, c.chatCall("forkChat", "fork", chatID).json(fork{destinationChatID}))
	return err
}

// ContextEntry is one piece of an orchestrator's history.
type ContextEntry struct {
	// Kind is "compacted" or "assistant".
	Kind    string `json:"kind"`
	Content string `json:"content"`
	TurnID  string `json:"turn_id,omitempty"`
}

// acknowledgement is a reply that holds only a status.
type acknowledgement struct {
	Status string `json:"status"`
}

func (a acknowledgement) hasRequiredFields() bool { return a.Status != "" }

// RestoreChat replaces a chat's history.
func (c *Client) RestoreChat(ctx context.Context, chatID string, history []ContextEntry) error {
	r := c.chatCall("restoreChat", "restore", chatID).json(map[string][]ContextEntry{"orchestrator_context": history})
	if len(history) == 0 || history[0].Kind != "compacted" {
		r.refuse(errors.New(`the history must start with a "compacted" entry`))
	}
	_, err := callForUnwrapped[acknowledgement](ctx, c, r)
	return err
}
