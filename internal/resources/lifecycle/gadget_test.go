package lifecycle_test

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

// gadget is a made-up resource that is kept in a workspace's metadata. Its limit
// may be null, its colour came with schema version 1, and its label is never returned.
type gadget struct {
	ID     types.String `tfsdk:"id"`
	Name   types.String `tfsdk:"name"`
	Limit  types.Int64  `tfsdk:"limit"`
	Colour values.Text  `tfsdk:"colour"`
	Label  types.String `tfsdk:"label"`
}

type gadgetMetadata struct {
	Limit  *int64 `json:"limit"`
	Colour string `json:"colour"`
}

type gadgetWrite = lifecycle.Write[gadget, envaiclient.Workspace]

type gadgetKind struct {
	// change lets a test spoil the description.
	change func(*lifecycle.Description)
	// updates collects what Update was given.
	updates *[]gadgetWrite
}

func (k gadgetKind) Describe() lifecycle.Description {
	description := lifecycle.Description{
		TypeName: "test_gadget", Noun: "gadget", Identity: []string{"id"}, Name: "name", NotReturned: []string{"label"},
		Schema: schema.Schema{Version: 1, Attributes: map[string]schema.Attribute{
			"id":     schema.StringAttribute{Computed: true},
			"name":   schema.StringAttribute{Required: true},
			"limit":  schema.Int64Attribute{Optional: true},
			"colour": schema.StringAttribute{Optional: true, Computed: true, CustomType: values.TextType{}, Default: stringdefault.StaticString("red")},
			"label":  schema.StringAttribute{Optional: true},
		}},
	}
	if k.change != nil {
		k.change(&description)
	}
	return description
}

func (gadgetKind) Collection(s *session.Session, _ *gadget) *inventory.Collection[envaiclient.Workspace] {
	return s.Inventory.Workspaces
}

func (gadgetKind) Model(workspace envaiclient.Workspace) gadget {
	metadata := gadgetMetadata{Colour: "red"}
	_ = json.Unmarshal(workspace.Metadata, &metadata) // an empty one is a list
	return gadget{
		ID: types.StringValue(workspace.ID), Name: types.StringValue(workspace.Name),
		Limit: types.Int64PointerValue(metadata.Limit), Colour: values.NewText(metadata.Colour),
	}
}

func (g gadget) fields() envaiclient.WorkspaceFields {
	metadata, _ := json.Marshal(gadgetMetadata{g.Limit.ValueInt64Pointer(), g.Colour.ValueString()}) // these types cannot fail
	return envaiclient.WorkspaceFields{Name: g.Name.ValueStringPointer(), Metadata: metadata}
}

func (gadgetKind) Create(ctx context.Context, s *session.Session, write gadgetWrite) (envaiclient.Workspace, error) {
	return s.Client.CreateWorkspace(ctx, write.Planned.fields())
}

func (k gadgetKind) Update(ctx context.Context, s *session.Session, write gadgetWrite) (envaiclient.Workspace, error) {
	*k.updates = append(*k.updates, write)
	return s.Client.UpdateWorkspace(ctx, write.Prior.ID.ValueString(), write.Planned.fields())
}

func (gadgetKind) Delete(ctx context.Context, s *session.Session, prior *gadget) error {
	return s.Client.DeleteWorkspace(ctx, prior.ID.ValueString())
}
