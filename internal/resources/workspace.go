package resources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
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
	id := workspace.ID.ValueString()
	return explainDeleteConflict(ctx, s, s.Client.DeleteWorkspace(ctx, id), id, "")
}

// AfterRefresh remembers the workspace's project, so that the resources inside the workspace
// need no request to find it.
func (workspaceKind) AfterRefresh(_ context.Context, s *session.Session, _, workspace *workspaceModel, _ *diag.Diagnostics) {
	s.RememberWorkspace(workspace.ID.ValueString())
}

// CheckPlan runs the checks of a delete when the workspace is replaced, which happens if its
// project changes.
func (k workspaceKind) CheckPlan(ctx context.Context, _ *session.Session, change *lifecycle.Change[workspaceModel]) {
	if change.Replaces() {
		k.CheckDelete(ctx, change.PriorSession, change)
	}
}

func (workspaceKind) FillImported(_ envaiclient.Workspace, model *workspaceModel) {
	model.ForceDestroy = types.BoolValue(false)
}

func workspaceSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A workspace holds chats, files and a wiki. " +
			"The older API (without projects) cannot delete a workspace, so on that API a destroy only removes it from the state, with a warning.\n\n" +
			"A destroy fails while the workspace holds anything that Terraform does not delete first. " +
			"To delete that too, set `force_destroy`, or set the environment variable `" + forceDestroyVariable + "` to the workspace's id for one run. " +
			"The variable takes several ids, separated by commas, and works after the block is removed or replaced. " +
			"The server also refuses the delete while a turn runs or a cron is active. The plan warns of chats, crons and memory that will block it.",
		Attributes: map[string]schema.Attribute{
			"id":       idAttribute(descriptions.WorkspaceID),
			"name":     nameAttribute(descriptions.WorkspaceName),
			"metadata": optionalJSON(descriptions.WorkspaceMetadata, rules.JSONContainer),
			"force_destroy": flagAttribute("Lets a destroy delete the chats, files, wiki and memory in the workspace. "+
				"Apply it before the destroy. The default is false. A wiki source that the server does not list yet, "+
				"because it is not indexed, does not stop a destroy.", false),
		},
	}
}
