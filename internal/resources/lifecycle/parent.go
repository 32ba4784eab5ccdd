package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

// A parent is the company, project, workspace or team that an object belongs to. Envai cannot move
// an object, so a new parent means a replacement, which deletes first. This file keeps a plan
// from doing that for an id that is only unknown, or that names nothing.

// recordAsParent notes that the plan creates an object of this kind, under the name of the argument
// that would refer to it. It needs no session, so it also works while the provider block has unknown values.
func (r *managed[M, O]) recordAsParent(change *Change[M]) {
	if change.Prior == nil {
		change.Plan.newParents.Store(strings.TrimPrefix(r.description.TypeName, "envai_")+"_id", true)
	}
}

// KeepsParent reports whether to plan an object in place although this argument is known only
// after apply. A data source that Terraform reads during the apply makes an id unknown too, so the
// id is taken to change only if the plan creates an object that it could name. Terraform plans the
// object that an id comes from first.
func (p *Plan) KeepsParent(argument string) bool {
	_, hasNewParent := p.newParents.Load(argument)
	return !hasNewParent
}

// staysInForeignProject reports whether the object was placed in a project that this state does
// not manage. Such an id usually comes from a data source, so a new project in the same plan is
// not reason enough to revoke keys and delete workspaces.
func (r *managed[M, O]) staysInForeignProject(ctx context.Context, change *Change[M], private PrivateState) bool {
	if r.location == inProject && !loadRecord(ctx, private, change.Diagnostics).SetsProject {
		return false
	}
	var isManaged bool
	change.Plan.Await(ctx, func() bool {
		_, isManaged = change.Plan.protectedIDs.Load(values.GetString(change.Prior, projectID))
		return isManaged
	})
	if !isManaged {
		change.Diagnostics.AddAttributeWarning(path.Root(projectID), "This plan keeps "+r.label(change.Prior)+" in its project",
			"Its project_id is known only after apply. If it turns out to be another project, the apply stops before it changes this object, "+
				"and the next plan replaces it. To move it to a new project in one apply, use -replace.")
	}
	return !isManaged
}

func (r *managed[M, O]) setsProject(config *M) bool {
	return r.location == inProject && !r.projectOf(config).IsNull()
}

// parentArguments lists the arguments that say where an object belongs. For a member that includes
// the address, because a replacement would take away a person's access.
func (r *managed[M, O]) parentArguments() (names []string) {
	for _, name := range r.description.RequiresReplace {
		if r.location == inCompany || strings.HasSuffix(name, "_id") {
			names = append(names, name)
		}
	}
	if r.location == inProject {
		names = append(names, projectID)
	}
	return names
}

// assumeSameParents gives the prior value to each unknown parent id that is not taken to change,
// so that all checks see an object that stays. The plan must make them unknown again.
func (r *managed[M, O]) assumeSameParents(ctx context.Context, change *Change[M], private PrivateState) (assumed bool) {
	if change.Prior == nil || change.Planned == nil {
		return false
	}
	for _, name := range r.parentArguments() {
		if values.Get(change.Config, name).IsUnknown() && (change.Plan.KeepsParent(name) || name == projectID && r.staysInForeignProject(ctx, change, private)) {
			values.Copy(change.Config, change.Prior, name)
			values.Copy(change.Planned, change.Prior, name)
			assumed = true
		}
	}
	return assumed
}

// checkNewParents calls CheckNewParent for each known parent id that replaces the object.
func (r *managed[M, O]) checkNewParents(ctx context.Context, s *session.Session, change *Change[M]) {
	for _, name := range change.replacing {
		if slices.Contains(r.parentArguments(), name) && values.IsKnown(values.Get(change.Planned, name)) {
			CheckNewParent(ctx, s, r.label(change.Prior), name, values.GetString(change.Planned, name), change.refreshed, change.Diagnostics)
		}
	}
}

// CheckNewParent stops a replacement whose create would fail after the delete, because the new
// parent does not exist. If the object was not refreshed, this may be the apply of a plan for
// which KeepsParent guessed wrong, and Terraform is about to blame the provider.
func CheckNewParent(ctx context.Context, s *session.Session, label, attribute, id string, refreshed bool, diags *diag.Diagnostics) {
	if !refreshed {
		diags.AddAttributeWarning(path.Root(attribute), fmt.Sprintf("The %s of %s has changed", attribute, label),
			`That needs a replacement. If the plan did not know the new value, the apply stops with an "inconsistent final plan". `+
				"That is not a bug, and nothing was written to this object. Plan again, with -replace if the value is still unknown.")
	}
	if err := findParent(ctx, s, attribute, id); (errors.Is(err, inventory.ErrGone) || envaiclient.IsNotFound(err)) && !s.ReportOnly {
		diags.AddAttributeError(path.Root(attribute), "Cannot replace "+label, fmt.Sprintf(
			"The %s %q does not exist, or the provider's credentials cannot see it. The apply would delete the old object, and fail to create the new one.",
			strings.TrimSuffix(attribute, "_id"), id))
	}
}

// findParent leaves out companies, because their kinds check that the person is an admin.
func findParent(ctx context.Context, s *session.Session, attribute, id string) (err error) {
	switch attribute {
	case projectID:
		if !s.Client.HasAPIKey() || !s.Client.IsInProject(id) { // A key proves that its project exists.
			_, err = s.CompanyOf(ctx, id)
		}
	case workspaceID:
		if s, err = s.ForWorkspace(ctx, id); err == nil {
			_, err = s.Inventory.Workspaces.Get(ctx, id)
		}
	case "team_id":
		_, err = s.Inventory.Teams.Get(ctx, id)
	}
	return err
}
