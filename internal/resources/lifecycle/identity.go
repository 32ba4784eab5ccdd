package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

func (r *managed[M, O]) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{}
	for _, name := range r.description.Identity {
		resp.IdentitySchema.Attributes[name] = identityschema.StringAttribute{
			RequiredForImport: true,
			Description:       fmt.Sprintf("The `%s` of the %s.", name, r.description.Noun),
		}
	}
	if r.location == inProject {
		resp.IdentitySchema.Attributes[projectID] = identityschema.StringAttribute{
			OptionalForImport: true,
			Description:       fmt.Sprintf("The project that the %s is in. The default is the provider's.", r.description.Noun),
		}
	}
}

// keepIdentity sets the identity only if the state has none. Terraform rejects any change to a
// stored identity, even adding the project_id that an older identity lacks.
func (r *managed[M, O]) keepIdentity(ctx context.Context, identity *tfsdk.ResourceIdentity, model *M) {
	if identity.Raw.IsFullyNull() {
		r.setIdentity(ctx, identity, model)
	}
}

func (r *managed[M, O]) setIdentity(ctx context.Context, identity *tfsdk.ResourceIdentity, model *M) {
	parts := make(map[string]tftypes.Value, len(r.description.Identity))
	for _, name := range r.description.Identity {
		parts[name] = tftypes.NewValue(tftypes.String, values.GetString(model, name))
	}
	if r.location == inProject {
		parts[projectID] = tftypes.NewValue(tftypes.String, r.projectOf(model).ValueStringPointer())
	}
	identity.Raw = tftypes.NewValue(identity.Schema.Type().TerraformType(ctx), parts)
}

// parentAttributes lists the identity attributes that select an object's collection, such as
// workspace_id.
func (r *managed[M, O]) parentAttributes() []string {
	return r.description.Identity[:len(r.description.Identity)-1]
}

// importID is the import id of the object with this key in model's collection.
func (r *managed[M, O]) importID(model *M, key string) string {
	var parts []string
	for _, name := range r.parentAttributes() {
		parts = append(parts, values.GetString(model, name))
	}
	id := strings.Join(append(parts, key), ":")
	if s, project := r.engine.Handle.Current(), r.projectOf(model); s != nil && values.IsKnown(project) && !s.Client.IsInProject(project.ValueString()) {
		return project.ValueString() + "/" + id
	}
	return id
}

func (r *managed[M, O]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	s, _ := r.engine.Handle.Session(&resp.Diagnostics)
	project, parts := r.importParts(ctx, req, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	summary := fmt.Sprintf("Cannot import %s %q", r.description.Noun, strings.Join(parts, ":"))
	if len(parts) != len(r.description.Identity) || slices.Contains(parts, "") {
		resp.Diagnostics.AddError(summary, "The id must have the form "+strings.Join(r.description.Identity, ":")+".")
		return
	}

	s, object, err := r.find(ctx, s, project, parts)
	switch {
	case errors.Is(err, inventory.ErrGone) && r.location == inCompany:
		resp.Diagnostics.AddError(summary, "There is no such "+r.description.Noun+". To create it, apply without the import.")
		return
	case errors.Is(err, inventory.ErrGone):
		resp.Diagnostics.AddError(summary, "This project has no such "+r.description.Noun+".")
		return
	case err != nil:
		session.Report(&resp.Diagnostics, summary, err)
		return
	}

	model := r.importedModel(object)
	r.setProject(ctx, s, model)
	var rec record
	r.recordOwner(ctx, s, &rec)
	r.locate(s, model)
	withKind(r.engine.Plan(), func(kind *kindPlan[M]) { kind.imported[idOf(model)] = true })
	rememberStored(&rec, model, model, r.arguments)
	r.encode(ctx, &resp.State.Raw, model, &resp.Diagnostics)
	r.setIdentity(ctx, resp.Identity, model)
	rec.save(ctx, resp.Private, &resp.Diagnostics)
}

// isImported reports whether this process has imported the object, as it does for an import block.
func (r *managed[M, O]) isImported(id string) (imported bool) {
	withKind(r.engine.Plan(), func(kind *kindPlan[M]) { imported = kind.imported[id] })
	return imported
}

// importParts returns the project that an import names, if any, and the values of the identity's attributes.
func (r *managed[M, O]) importParts(ctx context.Context, req resource.ImportStateRequest, diags *diag.Diagnostics) (project string, parts []string) {
	if req.ID != "" || req.Identity == nil {
		project, id, found := strings.Cut(req.ID, "/")
		if !found || r.location == inCompany || !rules.ProjectID.MatchString(project) {
			project, id = "", req.ID
		}
		return project, strings.SplitN(id, ":", len(r.description.Identity))
	}
	parts = make([]string, len(r.description.Identity))
	for i, name := range r.description.Identity {
		diags.Append(req.Identity.GetAttribute(ctx, path.Root(name), &parts[i])...)
	}
	var given types.String
	if r.location == inProject {
		diags.Append(req.Identity.GetAttribute(ctx, path.Root(projectID), &given)...)
	}
	return given.ValueString(), parts
}

// find returns the object to import, and the session of its project.
func (r *managed[M, O]) find(ctx context.Context, s *session.Session, project string, parts []string) (_ *session.Session, object O, err error) {
	address := new(M)
	for i, name := range r.description.Identity {
		if i < len(r.parentAttributes()) || name == workspaceID {
			setString(address, name, parts[i])
		}
	}
	if s, err = s.ForProject(ctx, project); err != nil {
		return nil, object, err
	}
	if r.location == inWorkspace {
		named := s
		if s, err = s.ForWorkspace(ctx, values.GetString(address, workspaceID)); err != nil {
			return nil, object, err
		}
		if project != "" && s != named {
			return nil, object, fmt.Errorf("the workspace is not in the project %s", project)
		}
	}

	collection, key := r.kind.Collection(s, address), r.normalizeKey(parts[len(parts)-1])
	if r.description.IDPattern != nil && !r.description.IDPattern.MatchString(key) {
		object, err = collection.GetByName(ctx, key)
	} else {
		object, err = collection.Get(ctx, key)
	}
	switch {
	case errors.Is(err, envaiclient.ErrNoProject):
		err = errors.New("the provider has no project of its own, so start the import id with the project's id and a slash")
	case errors.Is(err, envaiclient.ErrNoAPIKey):
		err = fmt.Errorf("%w. An import does not create a temporary key, so configure an API key of this project for this run", err)
	}
	return s, object, err
}

// importedModel returns the complete model of an object that is imported or listed.
func (r *managed[M, O]) importedModel(object O) *M {
	model := r.kind.Model(object)
	if filler, ok := r.kind.(ImportFiller[M, O]); ok {
		filler.FillImported(object, &model)
	}
	return &model
}
