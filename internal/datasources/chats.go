package datasources

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/session"
)

type chatsModel struct {
	WorkspaceID string       `tfsdk:"workspace_id"`
	Chats       []listedChat `tfsdk:"chats"`
}

type listedChat struct {
	ID     string `tfsdk:"id"`
	TeamID string `tfsdk:"team_id"`
	Title  string `tfsdk:"title"`
}

func chats(h *session.Handle) datasource.DataSource {
	return source[chatsModel]{
		handle:      h,
		name:        "chats",
		description: "Lists the chats of a workspace. To import one as an `envai_chat`, join the workspace's id and the chat's id with a colon.",
		attributes: attributes{
			"workspace_id": workspaceID(),
			"chats": computedObjects("The chats, sorted by id, which puts the oldest first.", attributes{
				"id":      computedString(descriptions.ChatID),
				"team_id": computedString(descriptions.ChatTeamID),
				"title":   computedString("The title that the team gave the chat, or an empty string."),
			}),
		},
		subject: func(config chatsModel) string { return "the chats of workspace " + config.WorkspaceID },
		read:    readChats,
	}
}

func readChats(ctx context.Context, s *session.Session, model *chatsModel) error {
	found, err := s.Client.ListChats(ctx, model.WorkspaceID)
	model.Chats = mapSlice(found, func(chat envaiclient.Chat) listedChat {
		return listedChat{ID: chat.ID, TeamID: chat.TeamID, Title: chat.Title}
	})
	slices.SortFunc(model.Chats, func(a, b listedChat) int { return strings.Compare(a.ID, b.ID) })
	return err
}
