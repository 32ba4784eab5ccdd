package resources

import (
	"context"
	"fmt"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
)

// CheckDelete warns of the crons that will block the delete.
func (projectKind) CheckDelete(ctx context.Context, s *session.Session, change *lifecycle.Change[projectModel]) {
	warnDeleteBlocked(change.Diagnostics, fmt.Sprintf("project %q", change.Prior.Name.Clean()),
		cronsOfProject(ctx, s, change.Prior.ID.ValueString()), cronAdvice("<workspace id>"))
}

// Delete sets the project's cap again if it fails. Terraform destroys the cap first, and does not
// tell it that the project is to follow.
func (projectKind) Delete(ctx context.Context, s *session.Session, project *projectModel) error {
	id := project.ID.ValueString()
	err := inventory.ExplainAdminRefusal(s.Client.DeleteProject(ctx, id))
	if err == nil || envaiclient.IsNotFound(err) {
		return err
	}
	wasLifted, restoreErr := s.Administration.RestoreSpendLimit(ctx, id)
	if envaiclient.IsConflict(err) {
		if crons := cronsOfProject(ctx, s, id); len(crons) > 0 {
			err = explainBlockedDelete(err, cronAdvice("<workspace id>"), func() []string { return crons })
		} else {
			err = fmt.Errorf("%w\n\nA turn is probably running in it. Wait for the turn or cancel it, and apply again", err)
		}
	}
	switch {
	case restoreErr != nil:
		return fmt.Errorf("%w\n\nThe project may have no cap now. This apply lifted it, and setting it again failed: %s", err, envaiclient.Explain(restoreErr))
	case wasLifted:
		return fmt.Errorf("%w\n\nThis apply had lifted the project's cap, and has set it again. It is no longer in the state, so import it if you keep the project", err)
	}
	return err
}

// cronsOfProject looks in every workspace, because the API lists crons only by workspace.
func cronsOfProject(ctx context.Context, s *session.Session, projectID string) []string {
	s, err := s.ForProject(ctx, projectID)
	if err != nil {
		return nil
	}
	return inEachWorkspace(ctx, s, func(workspaceID string) []string {
		crons := activeCrons(ctx, s, workspaceID, "")
		for i := range crons {
			crons[i] += " in workspace " + workspaceID
		}
		return crons
	})
}
