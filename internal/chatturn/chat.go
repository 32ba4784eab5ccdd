package chatturn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"terraform-provider-envai/internal/atp"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/tooling"
)

// deleteTime leaves room for the 5 seconds that the server may take to end a cancelled turn.
const deleteTime = 15 * time.Second

// Runner opens chats. Their turns share the tool definitions and signing keys that it fetches.
// It is safe for concurrent use.
type Runner struct {
	client *envaiclient.Client
	tools  *tooling.Registry
}

// NewRunner returns a runner. It sends no request.
func NewRunner(client *envaiclient.Client) *Runner {
	return &Runner{client: client, tools: tooling.NewRegistry(client)}
}

// CheckHandler returns an error unless the tool is registered and the handler's program exists.
func (r *Runner) CheckHandler(ctx context.Context, name string, handler tooling.Handler) error {
	return r.tools.Check(ctx, name, handler)
}

// ToolExists reports whether name is a built-in tool or a registered one. A check that forbids
// any other name could never fail.
func (r *Runner) ToolExists(ctx context.Context, name string) (bool, error) {
	if slices.Contains(rules.ReservedToolNames, name) {
		return true, nil
	}
	if rules.ToolName.MatchString(name) {
		if err := r.tools.Check(ctx, name, tooling.Handler{}); !errors.Is(err, tooling.ErrNotRegistered) {
			return err == nil, err
		}
	}
	// The server may have built-in tools that are newer than this provider.
	agents, err := r.client.ListAgents(ctx)
	return slices.ContainsFunc(agents, func(agent envaiclient.Agent) bool { return slices.Contains(agent.ToolsEnabled, name) }), err
}

// Chat is a conversation with a team. It runs one turn at a time.
type Chat struct {
	ID          string
	workspaceID string
	runner      *Runner
}

// OpenChat returns a chat that already exists.
func (r *Runner) OpenChat(ctx context.Context, workspaceID, chatID string) (*Chat, error) {
	// Turn records are read through the workspace, so a wrong one must not go unnoticed.
	chat, err := r.client.GetChat(ctx, workspaceID, chatID)
	if err != nil {
		return nil, err
	}
	return &Chat{chat.ID, workspaceID, r}, nil
}

// NewChat creates an empty chat with a team.
func (r *Runner) NewChat(ctx context.Context, workspaceID, teamID string) (*Chat, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	ctx, cancel := atp.WithGrace(ctx)
	defer cancel()
	chat, err := r.client.CreateChat(ctx, workspaceID, teamID)
	if envaiclient.IsOutcomeUnknown(err) {
		// A new chat in the list might belong to another turn of this run, so it is not deleted.
		return nil, fmt.Errorf("%w\nLook for a new, empty chat with team %s in workspace %s, and delete it", err, teamID, workspaceID)
	}
	if err != nil {
		return nil, err
	}
	return &Chat{chat.ID, workspaceID, r}, nil
}

// Delete deletes a scratch chat, and cancels any turn in it. It runs even when ctx has ended.
func (c *Chat) Delete(ctx context.Context) error {
	client, workspaceID, chatID := c.runner.client, c.workspaceID, c.ID
	ctx, cancel := atp.ForCleanup(ctx, deleteTime)
	defer cancel()
	pause := backoff.NewExponentialBackOff()
	pause.InitialInterval, pause.MaxInterval = 20*time.Millisecond, time.Second

	refusals := 0
	_, err := backoff.Retry(ctx, func() (none struct{}, err error) {
		switch err = client.DeleteChat(ctx, workspaceID, chatID); {
		case err == nil:
			return none, nil
		case envaiclient.IsNotFound(err), envaiclient.IsOutcomeUnknown(err):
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
