// Package chatturn runs the turns of a chat with a team: it uploads attachments, sends a message,
// answers tool calls, and reports what the team said and did. The assertion package judges that.
package chatturn

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-envai/internal/envaiclient"
)

// Request is a single turn, and the chat to run it in.
type Request struct {
	Turn
	WorkspaceID string
	ChatID      string // an existing chat; if empty, a scratch chat with TeamID
	TeamID      string
	KeepChat    bool
	// ForbiddenTools are the tools that the caller will check were not called. Each must exist.
	ForbiddenTools []string
}

// Report is what is known of a Request, whether or not its turn completed.
type Report struct {
	Result
	ChatID string
	// LeftBehind says why the scratch chat could not be deleted.
	LeftBehind error
}

// Run is the turn of envai_chat_turn. It returns an error unless the turn completed. When ctx
// ends it still takes a bounded time to cancel the turn and delete the scratch chat.
func Run(ctx context.Context, client *envaiclient.Client, request Request) (report Report, err error) {
	ctx, cancel := request.withTimeout(ctx)
	defer cancel(nil)

	needs := Needs{
		DeleteChat:     request.ChatID == "" && !request.KeepChat,
		Model:          request.Message.Model != "",
		StrictModel:    request.Message.StrictModel,
		IdempotencyKey: request.Message.IdempotencyKey != "",
		Attachments:    len(request.Attachments) > 0,
	}
	if err := CheckRequest(ctx, client, needs); err != nil {
		return report, err
	}
	// A mistake is found before the chat is made, because not every server can delete one.
	runner := NewRunner(client)
	for _, name := range request.ForbiddenTools {
		if exists, err := runner.ToolExists(ctx, name); err != nil {
			return report, err
		} else if !exists {
			return report, fmt.Errorf("tools_not_called: no registered or built-in tool has the name %q, so the check cannot fail", name)
		}
	}
	w, err := runner.prepare(ctx, request.Turn, cancel)
	if err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, w.transcript.close()) }()

	var chat *Chat
	if request.ChatID != "" {
		chat, err = runner.OpenChat(ctx, request.WorkspaceID, request.ChatID)
	} else {
		chat, err = runner.NewChat(ctx, request.WorkspaceID, request.TeamID)
	}
	if err != nil {
		return report, err
	}
	report.ChatID = chat.ID
	report.Result, err = chat.run(ctx, request.Turn, w)
	if needs.DeleteChat {
		report.LeftBehind = chat.Delete(ctx)
	}
	return report, err
}

// CheckRequest is CheckServer with advice in the terms of envai_chat_turn.
func CheckRequest(ctx context.Context, client *envaiclient.Client, needs Needs) error {
	err := CheckServer(ctx, client, needs)
	if errors.Is(err, ErrCannotDeleteChats) {
		return fmt.Errorf("%w. Set keep_chat = true to accept that, or reuse one chat with chat_id", err)
	}
	return err
}
