package lifecycle

import (
	"context"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

// PlanProjectID returns the planned project_id of an object. The session is nil
// if the provider is not configured yet, and prior is nil if the object is new.
// A plan always names the project if it can, so that Terraform refuses to apply
// a saved plan with the credentials of another.
func PlanProjectID(ctx context.Context, s *session.Session, label string, configured types.String, prior *types.String, diags *diag.Diagnostics) types.String {
	switch {
	case !configured.IsNull():
		return configured
	case s == nil && prior == nil:
		return types.StringUnknown()
	case s == nil:
		return *prior
	}
	provider, err := s.Default().ProjectID(ctx)
	if err != nil {
		session.Report(diags, "Cannot plan "+label, err)
		return configured
	}

	if prior != nil {
		if !prior.IsNull() && !provider.IsNull() && !prior.Equal(provider) {
			reportChangedDefault(label, *prior, provider, diags)
		}
		return *prior
	}
	if generation, _ := s.Client.Generation(ctx); !provider.IsNull() || generation != envaiclient.Current {
		return provider
	}
	if !s.Default().Client.HasAPIKey() {
		diags.AddAttributeError(path.Root(projectID), "No project is chosen for "+label,
			"The provider has a login, but no api_key and no project. "+
				"Set project_id here or in the provider block, or set ENVAI_PROJECT_ID.")
	}
	return types.StringUnknown() // The key does not name its project, so the first object that is created will reveal it.
}

func reportChangedDefault(label string, actual, provider types.String, diags *diag.Diagnostics) {
	diags.AddAttributeError(path.Root(projectID), "The provider's project has changed for "+label,
		fmt.Sprintf("It is in the project %s and does not set project_id, but the provider's project is now %s. The provider does not move it automatically.\n\n"+
			"To keep it where it is, restore the provider's api_key, project_id or ENVAI_PROJECT_ID, or set project_id = %[1]s here. "+
			"To replace it with one in the other project, set project_id = %[2]s.", actual, provider))
}

// planProject fills in project_id, and replaces an object whose project changes.
func (r *managed[M, O]) planProject(ctx context.Context, change *Change[M]) {
	if r.location != inProject || change.Planned == nil {
		return
	}
	var prior *types.String
	if change.Prior != nil {
		prior = new(r.projectOf(change.Prior))
	}
	planned := PlanProjectID(ctx, r.engine.Handle.Current(), r.label(change.Planned), r.projectOf(change.Config), prior, change.Diagnostics)
	values.Set(change.Planned, projectID, planned)
	if prior == nil || prior.IsNull() || prior.Equal(planned) {
		return
	}
	if r.isImported(idOf(change.Prior)) {
		change.Diagnostics.AddAttributeError(path.Root(projectID), "The import of "+r.label(change.Prior)+" is from another project",
			fmt.Sprintf("It was found in the project %s, which is not this block's project_id, so the apply would delete it. "+
				"Start the import id with the block's project and a slash.", *prior))
	}
	change.Replace(projectID)
}

// rejectCreateInOtherProject reports a changed provider project for an object that is tainted, or was
// deleted outside Terraform. Terraform plans both as if they were new, so PlanProjectID misses them.
func (r *managed[M, O]) rejectCreateInOtherProject(ctx context.Context, change *Change[M], rec record) {
	// The wait is long, because giving up too early would report a false error.
	const wait = 5 * time.Second
	if r.location != inProject || change.Tainted != nil || !r.projectOf(change.Config).IsNull() || !values.IsKnown(r.projectOf(change.Planned)) {
		return
	}
	if rec.Gone {
		if was := types.StringValue(rec.project()); rec.project() != "" && !was.Equal(r.projectOf(change.Planned)) {
			reportChangedDefault(r.label(change.Planned), was, r.projectOf(change.Planned), change.Diagnostics)
		}
	} else if tainted, ok := r.takeUnplannedRefresh(ctx, change.Planned, []string{r.description.Name}, wait); ok {
		reportChangedDefault(r.label(change.Planned), r.projectOf(tainted.current), r.projectOf(change.Planned), change.Diagnostics)
	}
}

// planSessions returns the session of the planned object, and sets change.PriorSession. If the
// plan changes nothing, neither needs a request.
func (r *managed[M, O]) planSessions(ctx context.Context, s *session.Session, change *Change[M], private PrivateState) (planned *session.Session, err error) {
	planned, change.PriorSession = s, s
	switch r.location {
	case inProject:
		if change.Prior != nil {
			if change.PriorSession, err = s.ForProject(ctx, r.projectOf(change.Prior).ValueString()); err != nil {
				return nil, err
			}
		}
		if planned = change.PriorSession; change.Planned == nil {
			return planned, nil
		}
		if r.projectOf(change.Planned).IsUnknown() && !r.projectOf(change.Config).IsNull() {
			return s.ForUnknownProject(), nil
		}
		planned, err = s.ForProject(ctx, r.projectOf(change.Planned).ValueString())

	case inWorkspace:
		if !s.Client.HasLogin() {
			return s, nil
		}
		if change.Prior != nil {
			if change.PriorSession, err = s.ForProject(ctx, loadRecord(ctx, private, change.Diagnostics).project()); err != nil {
				return nil, err
			}
			planned = change.PriorSession
		}
		if change.Planned != nil && change.Writes(workspaceID) && values.IsKnown(values.Get(change.Planned, workspaceID)) {
			// If the workspace cannot be found, the apply says so.
			if found, err := s.ForWorkspace(ctx, values.GetString(change.Planned, workspaceID)); err == nil {
				planned = found
			}
		}

	case inDefaultProject, inCompany:
	}
	if change.Prior == nil {
		change.PriorSession = planned // A tainted object is matched only within the same project or workspace.
	}
	return planned, err
}

// rejectChangedDefaultProject stops a delete if the saved plan was made when the provider had another
// project. Other operations need no such check, because Terraform plans them again during the
// apply.
func rejectChangedDefaultProject(ctx context.Context, s *session.Session, rec record) error {
	own, _ := s.ProjectID(ctx)
	provider, _ := s.Default().ProjectID(ctx)
	if rec.PlannedFor == "" || rec.PlannedFor != own.ValueString() || provider.IsNull() || provider.Equal(own) {
		return nil
	}
	return fmt.Errorf("this plan was made for the project %s, but the provider's project is now %s, so nothing was deleted. "+
		"Apply with the credentials that made the plan, or make a new plan", own, provider)
}

// recordPlannedProject saves the provider's project in rec, for rejectChangedDefaultProject.
func (r *managed[M, O]) recordPlannedProject(ctx context.Context, rec *record) {
	if s := r.engine.Handle.Current(); s != nil && r.location != inCompany {
		project, _ := s.ProjectID(ctx)
		rec.PlannedFor = project.ValueString()
	}
}
