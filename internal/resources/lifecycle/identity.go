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
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-envai/internal/inventory"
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
}

func (r *managed[M, O]) setIdentity(ctx context.Context, identity *tfsdk.ResourceIdentity, model *M) {
	parts := make(map[string]tftypes.Value, len(r.description.Identity))
	for _, name := range r.description.Identity {
		parts[name] = tftypes.NewValue(tftypes.String, values.GetString(model, name))
	}
	identity.Raw = tftypes.NewValue(identity.Schema.Type().TerraformType(ctx), parts)
}

// scope lists the attributes that say which collection an object is in.
func (r *managed[M, O]) scope() []string {
	return r.description.Identity[:len(r.description.Identity)-1]
}

// importID is the import id of the object with this key in model's collection.
func (r *managed[M, O]) importID(model *M, key string) string {
	var parts []string
	for _, name := range r.scope() {
		parts = append(parts, values.GetString(model, name))
	}
	return strings.Join(append(parts, key), ":")
}

func (r *managed[M, O]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	s, _ := r.engine.Handle.Session(&resp.Diagnostics)
	parts := r.importParts(ctx, req, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	summary := fmt.Sprintf("Cannot import %s %q", r.description.Noun, strings.Join(parts, ":"))
	if len(parts) != len(r.description.Identity) || slices.Contains(parts, "") {
		resp.Diagnostics.AddError(summary, "The id must have the form "+strings.Join(r.description.Identity, ":")+".")
		return
	}

	object, err := r.find(ctx, s, parts)
	var rec record
	if err == nil {
		rec.Owner, err = s.Client.Owner(ctx)
	}
	if errors.Is(err, inventory.ErrGone) {
		resp.Diagnostics.AddError(summary, "This project has no such "+r.description.Noun+".")
		return
	} else if err != nil {
		session.Report(&resp.Diagnostics, summary, err)
		return
	}

	model := r.adopt(object)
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

func (r *managed[M, O]) importParts(ctx context.Context, req resource.ImportStateRequest, diags *diag.Diagnostics) []string {
	if req.ID != "" || req.Identity == nil {
		return strings.SplitN(req.ID, ":", len(r.description.Identity))
	}
	parts := make([]string, len(r.description.Identity))
	for i, name := range r.description.Identity {
		diags.Append(req.Identity.GetAttribute(ctx, path.Root(name), &parts[i])...)
	}
	return parts
}

func (r *managed[M, O]) find(ctx context.Context, s *session.Session, parts []string) (O, error) {
	address := new(M)
	for i, name := range r.scope() {
		setString(address, name, parts[i])
	}
	collection, key := r.kind.Collection(s, address), parts[len(parts)-1]
	if r.description.IDPattern != nil && !r.description.IDPattern.MatchString(key) {
		return collection.OneNamed(ctx, key)
	}
	return collection.Get(ctx, key)
}

// adopt is the whole state of an object that this provider did not create.
func (r *managed[M, O]) adopt(object O) *M {
	model := r.kind.Model(object)
	if filler, ok := r.kind.(ImportFiller[M, O]); ok {
		filler.FillImported(object, &model)
	}
	return &model
}
