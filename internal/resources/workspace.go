package resources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
)

type workspaceModel struct {
	models.Workspace
	ForceDestroy types.Bool `tfsdk:"force_destroy"`
}

type workspaceKind struct {
	lifecycle.ListsAll[envaiclient.Workspace]
}

func (workspaceKind) Describe() lifecycle.Description {
	return lifecycle.Description{
		TypeName:    "envai_workspace",
		Noun:        "workspace",
		Schema:      workspaceSchema(),
		Identity:    []string{"id"},
		Name:        "name",
		NotReturned: []string{"force_destroy"},
	}
}

func (workspaceKind) Collection(s *session.Session, _ *workspaceModel) *inventory.Collection[envaiclient.Workspace] {
	return s.Inventory.Workspaces
}

func (workspaceKind) Model(workspace envaiclient.Workspace) workspaceModel {
	return workspaceModel{Workspace: models.FromWorkspace(workspace)}
}

func (workspaceKind) Create(ctx context.Context, s *session.Session, write lifecycle.Write[workspaceModel, envaiclient.Workspace]) (envaiclient.Workspace, error) {
	return s.Client.CreateWorkspace(ctx, write.Changes.Fields())
}

func (workspaceKind) Update(ctx context.Context, s *session.Session, write lifecycle.Write[workspaceModel, envaiclient.Workspace]) (envaiclient.Workspace, error) {
	return s.Client.UpdateWorkspace(ctx, write.Prior.ID.ValueString(), write.Changes.Fields())
}

func (workspaceKind) Delete(ctx context.Context, s *session.Session, workspace *workspaceModel) error {
	return explainBusy(s.Client.DeleteWorkspace(ctx, workspace.ID.ValueString()))
}

func (workspaceKind) FillImported(_ envaiclient.Workspace, model *workspaceModel) {
	model.ForceDestroy = types.BoolValue(false)
}

func workspaceSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A workspace: where chats, files and a wiki live. " +
			"The 65-operation API cannot delete one, so there a destroy only forgets it, with a warning.",
		Attributes: map[string]schema.Attribute{
			"id":       idAttribute("The workspace's id."),
			"name":     nameAttribute("It need not be unique."),
			"metadata": optionalJSON("Your own data, as a JSON object or array.", validators.JSONContainer),
			"force_destroy": flagAttribute("Lets a destroy delete the chats, files, wiki and memory in the workspace. "+
				"Apply it before the destroy. The default is false. A wiki source that the server does not list yet, "+
				"because it is not indexed, does not stop a destroy.", false),
		},
	}
}
