package resources

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"golang.org/x/sync/errgroup"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
)

// A chat blocks the delete of its workspace and its team. A cron blocks the delete of its chat
// and its workspace. The functions in this file ignore read errors, because they only add
// detail to an error, or warn about one that the apply reports anyway.

// warnDeleteBlocked warns during the plan that a delete will probably fail. Otherwise the apply
// would delete the object's dependents and only then stop.
func warnDeleteBlocked(diags *diag.Diagnostics, label string, blockers []string, advice string) {
	if len(blockers) > 0 {
		diags.AddWarning(plaintext.Diagnostic("Deleting "+label+" will probably fail"), plaintext.Diagnostic(fmt.Sprintf(
			"These block the delete, and the provider has not seen this plan remove them:\n%s\n\n"+
				"The rest of the plan would still be applied. %s.", listBlockers(blockers), advice)))
	}
}

// survivingChats returns the chats that the plan does not delete, either directly or with
// their workspace.
func survivingChats(ctx context.Context, plan *lifecycle.Plan, chats []envaiclient.Chat) []envaiclient.Chat {
	plan.Await(ctx, func() bool {
		chats = slices.DeleteFunc(chats, func(chat envaiclient.Chat) bool {
			ofWorkspace, _ := lifecycle.OperationOn[workspaceModel](plan, chat.WorkspaceID)
			return lifecycle.IsDestroyed[chatModel](plan, chat.ID) || ofWorkspace.Operation.Destroys() && mayDiscardContent(ofWorkspace.Prior)
		})
		return len(chats) == 0
	})
	return chats
}

// chatsOfTeam looks in every workspace, because the API lists chats only by workspace.
func chatsOfTeam(ctx context.Context, s *session.Session, teamID string,
	list func(*inventory.Collection[envaiclient.Chat], context.Context) ([]envaiclient.Chat, error),
) []envaiclient.Chat {
	return inEachWorkspace(ctx, s, func(workspaceID string) []envaiclient.Chat {
		chats, _ := list(s.Inventory.Chats(workspaceID), ctx)
		return slices.DeleteFunc(chats, func(chat envaiclient.Chat) bool { return chat.TeamID != teamID })
	})
}

// inEachWorkspace calls find for the project's workspaces in parallel, and joins the results.
func inEachWorkspace[T any](ctx context.Context, s *session.Session, find func(workspaceID string) []T) []T {
	workspaces, _ := s.Inventory.Workspaces.All(ctx)
	found := make([][]T, len(workspaces))
	var reads errgroup.Group
	reads.SetLimit(s.Client.MaxConcurrentRequests())
	for i, workspace := range workspaces {
		reads.Go(func() error {
			found[i] = find(workspace.ID)
			return nil
		})
	}
	_ = reads.Wait()
	return slices.Concat(found...)
}

func describeChats(ctx context.Context, s *session.Session, chats []envaiclient.Chat) (described []string) {
	for _, chat := range chats {
		workspace, _ := s.Inventory.Workspaces.Get(ctx, chat.WorkspaceID)
		described = append(described, fmt.Sprintf("chat %s in %s", chat.ID, describe("workspace", workspace.Name, chat.WorkspaceID)))
	}
	return described
}

// activeCrons describes a workspace's active crons, or those of one chat if chatID is not "".
func activeCrons(ctx context.Context, s *session.Session, workspaceID, chatID string) (described []string) {
	crons, _ := s.Client.ListCrons(ctx, workspaceID, envaiclient.CronFilter{Status: envaiclient.CronActive, OriginChatID: chatID})
	for _, cron := range crons {
		described = append(described, fmt.Sprintf("cron %s of chat %s", cron.ID, cron.OriginChatID))
	}
	return described
}

func cronAdvice(workspaceID string) string {
	return fmt.Sprintf("Wait for each cron to end, or delete it with DELETE /api/v1/workspaces/%s/crons/<cron id>. %s", workspaceID, forgetAdvice)
}

// explainDeleteConflict adds the likely cause and advice to the error of a refused workspace or chat
// delete.
func explainDeleteConflict(ctx context.Context, s *session.Session, err error, workspaceID, chatID string) error {
	if !envaiclient.IsConflict(err) {
		return err
	}
	if crons := activeCrons(ctx, s, workspaceID, chatID); len(crons) > 0 {
		return explainBlockedDelete(err, cronAdvice(workspaceID), func() []string { return crons })
	}
	return fmt.Errorf("%w\n\nA turn is probably running in it. Wait for the turn or cancel it, and apply again. %s", err, forgetAdvice)
}
