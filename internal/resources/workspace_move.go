package resources

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/session"
)

// rejectMoveToMissingWorkspace stops a replacement that would delete the old object and then
// have nowhere to create the new one. Any other failure is left to the apply.
func rejectMoveToMissingWorkspace(ctx context.Context, s *session.Session, from, to types.String, diags *diag.Diagnostics) {
	if to.IsUnknown() || to.Equal(from) {
		return
	}
	s, err := s.ForWorkspace(ctx, to.ValueString())
	if err == nil {
		_, err = s.Inventory.Workspaces.Get(ctx, to.ValueString())
	}
	if errors.Is(err, inventory.ErrGone) {
		diags.AddAttributeError(path.Root("workspace_id"), "Cannot find the workspace "+to.String(),
			"The apply would delete what this resource has in "+from.String()+", and could not create it again. Check workspace_id.")
	}
}
