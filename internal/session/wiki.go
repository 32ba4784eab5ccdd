package session

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/wiki"
)

// RunWiki does a wiki run in the workspace's project, for the action and for the
// resource. It returns the run's id, or adds an error to diags and returns "".
func (s *Session) RunWiki(ctx context.Context, request wiki.Request, diags *diag.Diagnostics) string {
	summary := "Cannot update the wiki of workspace " + request.WorkspaceID
	s, err := s.ForWorkspace(ctx, request.WorkspaceID)
	if err != nil {
		Report(diags, summary, err)
		return ""
	}
	ctx, release := s.WithTemporaryKey(ctx, diags)
	defer release()

	result, err := wiki.Run(ctx, s.Client, request)
	if result.Problems != "" {
		diags.AddWarning("The wiki run reported problems with its sources", plaintext.Diagnostic(result.Problems))
	}
	if err != nil {
		Report(diags, summary, err)
		return ""
	}
	return result.RunID
}
