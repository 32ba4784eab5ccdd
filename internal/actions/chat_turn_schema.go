package actions

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/chatturn"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/validators"
)

// chatTurnArguments are the action's arguments, from which the ephemeral resource's are made.
func chatTurnArguments() map[string]schema.Attribute {
	notEmpty := stringvalidator.LengthAtLeast(1)
	return map[string]schema.Attribute{
		"workspace_id": schema.StringAttribute{
			Required:            true,
			MarkdownDescription: "The workspace that holds the chat.",
			Validators:          validators.Of(validators.IDOf("envai_workspace", rules.WorkspaceID)),
		},
		"team_id": optionalString(
			"The team to ask, in a scratch chat that is deleted afterwards, pass or fail. Give this or `chat_id`.",
			validators.IDOf("envai_team", rules.TeamID),
			stringvalidator.ExactlyOneOf(path.MatchRoot("chat_id"))),
		"chat_id": optionalString(
			"An existing chat to continue. It is never deleted.",
			validators.IDOf("envai_chat", rules.ChatID)),
		"keep_chat": schema.BoolAttribute{
			Optional: true,
			MarkdownDescription: "Keep the scratch chat. Its team cannot be deleted while it exists. " +
				"Must be `true` with `team_id` on the older API (without projects), which cannot delete chats.",
		},
		"message": schema.StringAttribute{
			Required:            true,
			MarkdownDescription: "What to ask. It is sent once.",
			Validators:          validators.Of(rules.NotBlank, rules.NoNUL),
		},
		"attachments": schema.ListAttribute{
			Optional:    true,
			ElementType: types.StringType,
			MarkdownDescription: fmt.Sprintf("The paths of up to %d local files to send with the message. Their names must end in `%s`. "+
				"They are read when the turn runs.", chatturn.MaxAttachments, strings.Join(chatturn.AttachmentExtensions, "`, `")),
			Validators: []validator.List{
				listvalidator.SizeAtMost(chatturn.MaxAttachments),
				listvalidator.NoNullValues(),
				listvalidator.ValueStringsAre(validators.Check(chatturn.CheckAttachmentName)),
			},
		},
		"strict_model": schema.BoolAttribute{
			Optional: true,
			MarkdownDescription: "Forbid the server to fall back to another model when the orchestrator's model, or `model`, is not available. " +
				"A server without this feature is refused before the message is sent.",
		},
		"model": optionalString(
			"A model id from `envai_models` for the orchestrator to use in this turn. The turn fails if the server starts another. Needs the current API.",
			validators.Check(rules.NotBlank), validators.Check(rules.Trimmed)),
		"timeout": optionalString(
			fmt.Sprintf("How long to wait for the answer before the turn is cancelled, such as `90s`. Default: `%.0fm`.", chatturn.DefaultTimeout.Minutes()),
			validators.Check(rules.Timeout)),
		"idempotency_key": optionalString(
			"A rerun with the same key and message joins the original turn instead of paying for another, and fails "+
				"if the server no longer has its events. Needs `chat_id`, and `claims_dir` if a tool has a `command`. "+
				"A server that would ignore the key is refused before the message is sent.",
			stringvalidator.RegexMatches(regexp.MustCompile(`^[!-~]{1,255}$`), "must be 1 to 255 ASCII characters with no spaces"),
			stringvalidator.AlsoRequires(path.MatchRoot("chat_id"))),
		"claims_dir": optionalString(
			"A directory that records each call before its command starts, so that no rerun or parallel run that "+
				"shares it starts the command again. It holds ids only, never arguments or output.", notEmpty),
		"transcript_file": optionalString(
			"A file to overwrite with the turn's events as JSON Lines, tool arguments and outputs included.", notEmpty),
		// These two are dynamic so that a misspelt key can be refused; see dynamicReader.
		"tools":  schema.DynamicAttribute{Optional: true, WriteOnly: true, MarkdownDescription: toolsDescription},
		"expect": schema.DynamicAttribute{Optional: true, MarkdownDescription: describeExpect()},
	}
}

func optionalString(description string, checks ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{Optional: true, MarkdownDescription: description, Validators: checks}
}
