package chatturn

import (
	"context"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"terraform-provider-envai/internal/atp"
	"terraform-provider-envai/internal/envaiclient"
)

// deleteTime leaves room for the 5 seconds that the server may take to end a cancelled turn.
const deleteTime = 15 * time.Second

// UnsupportedError is a request that the server's generation cannot carry out.
type UnsupportedError struct{ Argument, Problem string }

func (e *UnsupportedError) Error() string {
	return "this server has the 65-operation API, which " + e.Problem
}

// CheckServer returns an *UnsupportedError before a chat is made that could never be deleted.
func CheckServer(ctx context.Context, client *envaiclient.Client, deletesChat, choosesModel bool) error {
	if !deletesChat && !choosesModel {
		return nil
	}
	generation, err := client.Generation(ctx)
	switch {
	case generation != envaiclient.Operations65:
		return err
	case choosesModel:
		return &UnsupportedError{"model", "cannot choose the model of one turn. Set the orchestrator's model instead"}
	}
	return &UnsupportedError{"team_id", "cannot delete a chat, and a team with chats cannot be deleted either. " +
		"Set keep_chat = true to accept that, or reuse one chat with chat_id"}
}

func (r Request) deletesChat() bool { return r.ChatID == "" && !r.KeepChat }

func openChat(ctx context.Context, client *envaiclient.Client, request Request) (id string, err error) {
	if request.ChatID != "" {
		// Turn records are read through the workspace, so a wrong one must not go unnoticed.
		chat, err := client.GetChat(ctx, request.WorkspaceID, request.ChatID)
		return chat.ID, err
	}
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	ctx, cancel := atp.WithGrace(ctx)
	defer cancel()
	chat, err := client.CreateChat(ctx, request.WorkspaceID, request.TeamID)
	if envaiclient.IsOutcomeUnknown(err) {
		// A new chat in the list could as well be that of another turn in this run.
		return "", fmt.Errorf("%w\nLook for a new, empty chat with team %s in workspace %s, and delete it", err, request.TeamID, request.WorkspaceID)
	}
	return chat.ID, err
}

// deleteChat runs even when ctx has ended. Any turn in a scratch chat is ours to cancel.
func deleteChat(ctx context.Context, client *envaiclient.Client, workspaceID, chatID string) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), deleteTime)
	defer cancel()
	pause := backoff.NewExponentialBackOff()
	pause.InitialInterval, pause.MaxInterval = 20*time.Millisecond, time.Second

	refusals := 0
	_, err := backoff.Retry(ctx, func() (none struct{}, err error) {
		switch err = client.DeleteChat(ctx, workspaceID, chatID); {
		case err == nil, envaiclient.IsNotFound(err):
			return none, nil
		case envaiclient.IsOutcomeUnknown(err):
			_, readBack := client.GetChat(ctx, workspaceID, chatID)
			if envaiclient.IsNotFound(readBack) {
				return none, nil
			}
			if readBack == nil && envaiclient.IsTransient(err) {
				return none, err // it did not run
			}
		case envaiclient.IsConflict(err):
			// The first refusals are usually a turn that is already ending.
			if refusals++; refusals == 3 {
				_, _ = client.CancelTurn(ctx, chatID)
			}
			return none, err
		}
		return none, backoff.Permanent(err)
	}, backoff.WithBackOff(pause), backoff.WithMaxElapsedTime(deleteTime-2*time.Second))
	return err
}
