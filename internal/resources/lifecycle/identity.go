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
	for _, name := range r.kind.Identity {
		resp.IdentitySchema.Attributes[name] = identityschema.StringAttribute{
			RequiredForImport: true,
			Description:       fmt.Sprintf("The `%s` of the %s.", name, r.kind.Noun),
		}
	}
}

func (r *managed[M, O]) setIdentity(ctx context.Context, identity *tfsdk.ResourceIdentity, model *M) {
	parts := make(map[string]tftypes.Value, len(r.kind.Identity))
	for _, name := range r.kind.Identity {
		parts[name] = tftypes.NewValue(tftypes.String, values.GetString(model, name))
	}
	identity.Raw = tftypes.NewValue(identity.Schema.Type().TerraformType(ctx), parts)
}

// scope lists the attributes that say which collection an object is in.
func (r *managed[M, O]) scope() []string { return r.kind.Identity[:len(r.kind.Identity)-1] }

// importID is the import id of the object with this key in model's collection.
func (r *managed[M, O]) importID(model *M, key string) string {
	var parts []string
	for _, name := range r.scope() {
		parts = append(parts, values.GetString(model, name))
	}
	return strings.Join(append(parts, key), ":")
}

func (r *managed[M, O]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	s, _ := r.handle.Session(&resp.Diagnostics)
	parts := r.importParts(ctx, req, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	summary := fmt.Sprintf("Cannot import %s %q", r.kind.Noun, strings.Join(parts, ":"))
	if len(parts) != len(r.kind.Identity) || slices.Contains(parts, "") {
		resp.Diagnostics.AddError(summary, "The id must have the form "+strings.Join(r.kind.Identity, ":")+".")
		return
	}

	object, err := r.find(ctx, s, parts)
	var rec record
	if err == nil {
		rec.Owner, err = s.Client.Owner(ctx)
	}
	if errors.Is(err, inventory.ErrGone) {
		resp.Diagnostics.AddError(summary, "This project has no such "+r.kind.Noun+".")
		return
	} else if err != nil {
		session.Report(&resp.Diagnostics, summary, err)
		return
	}

	model := r.adopt(object)
	r.checkFate(s, model, inventory.Imported, &resp.Diagnostics)
	r.encode(ctx, &resp.State.Raw, model, &resp.Diagnostics)
	r.setIdentity(ctx, resp.Identity, model)
	rec.save(ctx, resp.Private, &resp.Diagnostics)
}

func (r *managed[M, O]) importParts(ctx context.Context, req resource.ImportStateRequest, diags *diag.Diagnostics) []string {
	if req.ID != "" || req.Identity == nil {
		return strings.SplitN(req.ID, ":", len(r.kind.Identity))
	}
	parts := make([]string, len(r.kind.Identity))
	for i, name := range r.kind.Identity {
		diags.Append(req.Identity.GetAttribute(ctx, path.Root(name), &parts[i])...)
	}
	return parts
}

func (r *managed[M, O]) find(ctx context.Context, s *session.Session, parts []string) (O, error) {
	address := new(M)
	for i, name := range r.scope() {
		setText(address, name, parts[i])
	}
	collection, key := r.kind.Collection(s.Inventory, address), parts[len(parts)-1]
	if r.kind.IDPattern != nil && !r.kind.IDPattern.MatchString(key) {
		return collection.OneNamed(ctx, key)
	}
	return collection.Get(ctx, key)
}

// adopt is the whole state of an object that this provider did not create.
func (r *managed[M, O]) adopt(object O) *M {
	model := r.kind.Model(object)
	if r.kind.Imported != nil {
		r.kind.Imported(object, &model)
	}
	return &model
}
