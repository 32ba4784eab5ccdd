package resources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
)

// chatModel has no title: the orchestrator sets that during a turn.
type chatModel struct {
	ID          types.String `tfsdk:"id"`
	WorkspaceID types.String `tfsdk:"workspace_id"`
	TeamID      types.String `tfsdk:"team_id"`
}

type chatKind struct{}

func (chatKind) Describe() lifecycle.Description {
	return lifecycle.Description{
		TypeName:        "envai_chat",
		Noun:            "chat",
		Schema:          chatSchema(),
		Identity:        []string{"workspace_id", "id"},
		Name:            "team_id",
		Label:           "id",
		RequiresReplace: []string{"workspace_id", "team_id"},
	}
}

func (chatKind) Collection(s *session.Session, chat *chatModel) *inventory.Collection[envaiclient.Chat] {
	return s.Inventory.Chats(chat.WorkspaceID.ValueString())
}

func (chatKind) Model(chat envaiclient.Chat) chatModel {
	return chatModel{types.StringValue(chat.ID), types.StringValue(chat.WorkspaceID), types.StringValue(chat.TeamID)}
}

func (chatKind) Create(ctx context.Context, s *session.Session, write lifecycle.Write[chatModel, envaiclient.Chat]) (envaiclient.Chat, error) {
	return s.Client.CreateChat(ctx, write.Planned.WorkspaceID.ValueString(), write.Planned.TeamID.ValueString())
}

func (chatKind) Delete(ctx context.Context, s *session.Session, chat *chatModel) error {
	if isOlderAPI(ctx, s) {
		return lifecycle.LeftBehindError("The older API (without projects) cannot delete a chat.")
	}
	workspaceID, id := chat.WorkspaceID.ValueString(), chat.ID.ValueString()
	return explainDeleteConflict(ctx, s, s.Client.DeleteChat(ctx, workspaceID, id), workspaceID, id)
}

// CheckDelete warns of the crons that will block the delete.
func (chatKind) CheckDelete(ctx context.Context, s *session.Session, change *lifecycle.Change[chatModel]) {
	workspaceID, id := change.Prior.WorkspaceID.ValueString(), change.Prior.ID.ValueString()
	warnDeleteBlocked(change.Diagnostics, "chat "+id, activeCrons(ctx, s, workspaceID, id), cronAdvice(workspaceID))
}

func (k chatKind) CheckPlan(ctx context.Context, s *session.Session, change *lifecycle.Change[chatModel]) {
	if change.Replaces() {
		k.CheckDelete(ctx, change.PriorSession, change)
	}
	if change.Prior == nil && isOlderAPI(ctx, s) {
		change.Diagnostics.AddWarning("This chat can never be deleted",
			"The older API (without projects) cannot delete a chat, nor a team that has one. Once it is made, its team is permanent.")
	}
}

func chatSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A persistent conversation with a team. Destroying or replacing it deletes its history. " +
			"The older API (without projects) cannot delete a chat, so on that API a destroy only removes it from the state, and its team cannot be deleted.",
		Attributes: map[string]schema.Attribute{
			"id":           idAttribute(descriptions.ChatID),
			"workspace_id": workspaceIDAttribute(),
			"team_id":      requiredString(descriptions.ChatTeamID+" Changing this replaces the chat.", validators.IDOf("envai_team", rules.TeamID)),
		},
	}
}
