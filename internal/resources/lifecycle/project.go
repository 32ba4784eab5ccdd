package lifecycle

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/values"
)

// location says where a kind's objects belong, which decides the session that its methods
// receive.
type location int

const (
	inDefaultProject location = iota
	// inProject objects take an optional project_id, which the engine adds to the schema and manages.
	inProject
	// inWorkspace objects are in the project of their workspace_id.
	inWorkspace
	// inCompany objects are administered through the login.
	inCompany
)

func locationOf[M any](description Description) location {
	switch {
	case description.InCompany:
		return inCompany
	case models.IsInProject[M]():
		return inProject
	case slices.Contains(description.Identity, workspaceID):
		return inWorkspace
	}
	return inDefaultProject
}

const (
	companyID   = "company_id"
	projectID   = "project_id"
	workspaceID = "workspace_id"
)

// ProjectIDAttribute is the project_id of an object that may be in any project.
func ProjectIDAttribute(noun string) schema.StringAttribute {
	return schema.StringAttribute{
		MarkdownDescription: "The project that the " + noun + " is in. Changing it replaces the " + noun + "." + descriptions.DefaultProject,
		Optional:            true,
		Computed:            true,
		Validators:          validators.ProjectID(),
	}
}

// withProjectID adds the project_id attribute to a description.
func withProjectID(description Description) Description {
	description.Schema.Attributes = maps.Clone(description.Schema.Attributes)
	description.Schema.Attributes[projectID] = ProjectIDAttribute(description.Noun)
	description.Schema.Version = max(description.Schema.Version, 1) // version 0 had no project_id
	description.NotReturned = append(slices.Clone(description.NotReturned), projectID)
	return description
}

// projectOf returns an object's project_id, which is null if its kind has none.
func (r *managed[M, O]) projectOf(model *M) types.String {
	if r.location != inProject {
		return types.StringNull()
	}
	return values.Get(model, projectID).(types.String)
}

// setProject sets the model's project_id to the session's project, if that is known.
func (r *managed[M, O]) setProject(ctx context.Context, s *session.Session, model *M) {
	if r.location != inProject {
		return
	}
	if project, _ := s.ProjectID(ctx); !project.IsNull() {
		values.Set(model, projectID, project)
	}
}

// sessionFor returns the session of the project that an object is in, or is to be created in.
func (r *managed[M, O]) sessionFor(ctx context.Context, s *session.Session, model *M, rec record) (*session.Session, error) {
	if r.location != inWorkspace {
		project := r.projectOf(model)
		if r.location == inProject && project.IsNull() && s.Client.HasLogin() {
			return s.ForProject(ctx, rec.project())
		}
		return s.ForProject(ctx, project.ValueString())
	}
	found, err := s.ForWorkspace(ctx, values.GetString(model, workspaceID))
	if errors.Is(err, inventory.ErrGone) && rec.Owner != "" {
		return s.ForProject(ctx, rec.project()) // Only the project that had the workspace can prove that it is gone.
	}
	return found, err
}

// beginApply returns the session for a create, update or delete, and a context
// in which it can use the wiki and run turns. If there is no session, diags has
// an error. Otherwise the caller defers end.
func (r *managed[M, O]) beginApply(ctx context.Context, operation string, model *M, rec record, diags *diag.Diagnostics,
) (_ context.Context, s *session.Session, end func()) {
	provider, ok := r.engine.Handle.Session(diags)
	if !ok || diags.HasError() {
		return ctx, nil, nil
	}
	s, err := r.sessionFor(ctx, provider, model, rec)
	if err != nil {
		r.report(diags, operation, model, err)
		return ctx, nil, nil
	}
	r.engine.Plan().isBeingApplied.Store(true)
	ctx, end = s.WithTemporaryKey(ctx, diags)
	return ctx, s, end
}

// sessionForRefresh is like sessionFor, but if project_id and the private state disagree, it
// tries the project in the private state first. A state upgrade cannot read private state, so
// it sets project_id to the provider's project, which may have changed since the state was
// written.
func (r *managed[M, O]) sessionForRefresh(ctx context.Context, s *session.Session, prior *M, rec record) (*session.Session, error) {
	if project := r.projectOf(prior); !project.IsNull() && rec.project() != "" && rec.project() != project.ValueString() {
		if recorded, err := s.ForProject(ctx, rec.project()); err == nil {
			if _, _, err := r.readRemote(ctx, recorded, prior, &rec, r.kind.Collection(recorded, prior).Get); err == nil {
				return recorded, nil
			}
		}
	}
	return r.sessionFor(ctx, s, prior, rec)
}

// recordOwner saves the object's owner in rec. If the owner is not known yet, a later refresh
// saves it.
func (r *managed[M, O]) recordOwner(ctx context.Context, s *session.Session, rec *record) {
	if r.location == inCompany {
		return
	}
	if owner, _ := s.Client.Owner(ctx); owner != "" {
		rec.Owner = owner
	}
	// The company is needed only to confirm that a project was deleted. With an API key that never
	// happens, because the key is deleted with its project.
	if rec.Company == "" && !s.Client.HasAPIKey() {
		rec.Company, _ = s.CompanyOf(ctx, rec.Owner)
	}
}

// readInProject reads an object, and also detects that it was deleted with its workspace or
// project. The object's own endpoint cannot always tell: it answers "forbidden" for a deleted
// project, and the wiki does not accept a login.
func (r *managed[M, O]) readInProject(ctx context.Context, s *session.Session, prior *M, rec *record,
	read func(context.Context, string) (O, error),
) (object O, err error) {
	if r.location == inCompany || s.Client.HasAPIKey() {
		return read(ctx, r.keyOf(prior))
	}
	if r.location == inWorkspace {
		workspace := values.GetString(prior, workspaceID)
		if _, err = s.ForWorkspace(ctx, workspace); errors.Is(err, inventory.ErrGone) {
			_, err = s.Inventory.Workspaces.Get(ctx, workspace)
		}
	}
	if err == nil {
		object, err = read(ctx, r.keyOf(prior))
	}
	project, _ := s.ProjectID(ctx)
	if err == nil || errors.Is(err, inventory.ErrGone) || errors.Is(err, envaiclient.ErrNoAPIKey) || envaiclient.IsTransient(err) || project.IsNull() {
		return object, err
	}

	switch unproven := s.ConfirmProjectGone(ctx, project.ValueString(), rec.Company); {
	case unproven == nil:
		return object, inventory.ErrGone
	case errors.Is(unproven, session.ErrProjectVisible):
		return object, err
	default:
		return object, unproven
	}
}
