package actions

import (
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework-validators/float64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/tooling"
	"terraform-provider-envai/internal/validators"
)

const defaultTurnTimeout = "5m"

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
				"Must be `true` with `team_id` on a 65-operation server, which cannot delete chats.",
		},
		"message": schema.StringAttribute{
			Required:            true,
			MarkdownDescription: "What to ask. It is sent once.",
			Validators:          validators.Of(validators.NotBlank, validators.NoNUL),
		},
		"model": optionalString(
			"A model id from `envai_models` for the orchestrator to use in this turn. Needs the current API.",
			validators.Check(validators.NotBlank), validators.Check(validators.Trimmed)),
		"timeout": optionalString(
			"How long to wait for the answer before the turn is cancelled, such as `90s`. Default: `"+defaultTurnTimeout+"`.",
			parses(parseTimeout)),
		"idempotency_key": optionalString(
			"A rerun with the same key and message joins the original turn instead of paying for another, and fails "+
				"if the server no longer has its events. Needs `chat_id`, and `claims_dir` if a tool has a `command`.",
			stringvalidator.RegexMatches(regexp.MustCompile(`^[!-~]{1,255}$`), "must be 1 to 255 ASCII characters with no spaces"),
			stringvalidator.AlsoRequires(path.MatchRoot("chat_id"))),
		"claims_dir": optionalString(
			"A directory that records each call before its command starts, so that no rerun or parallel run that "+
				"shares it starts the command again. It holds ids only, never arguments or output.", notEmpty),
		"transcript_file": optionalString(
			"A file to overwrite with the turn's events as JSON Lines, tool arguments and outputs included.", notEmpty),
		"tools": schema.MapNestedAttribute{
			Optional: true,
			MarkdownDescription: "How to answer calls of registered client tools, by tool name. " +
				"A call of any other client tool gets an error for an answer.",
			NestedObject: schema.NestedAttributeObject{Attributes: toolArguments()},
			Validators: []validator.Map{
				mapvalidator.NoNullValues(),
				mapvalidator.KeysAre(stringvalidator.RegexMatches(rules.ToolName, "must be a tool name")),
			},
		},
		"expect": schema.SingleNestedAttribute{
			Optional:            true,
			MarkdownDescription: "What a right answer is. The answer is the orchestrator's text, not that of members.",
			Attributes:          expectArguments(),
		},
	}
}

func toolArguments() map[string]schema.Attribute {
	command := path.MatchRelative().AtParent().AtName("command")
	return map[string]schema.Attribute{
		"command": schema.ListAttribute{
			Optional:    true,
			ElementType: types.StringType,
			MarkdownDescription: "A program and its arguments; no shell is involved. It reads the call's arguments as JSON on " +
				"standard input, finds the call's id in `ENVAI_CALL_ID`, and answers on standard output.",
			Validators: []validator.List{listvalidator.SizeAtLeast(1), listvalidator.NoNullValues()},
		},
		"env": schema.MapAttribute{
			Optional:    true,
			WriteOnly:   true,
			ElementType: types.StringType,
			MarkdownDescription: "Environment variables for `command`, which may be secret. " +
				"The command also inherits Terraform's environment, without any Envai credential.",
			Validators: []validator.Map{
				mapvalidator.AlsoRequires(command),
				mapvalidator.NoNullValues(),
				mapvalidator.KeysAre(stringvalidator.RegexMatches(regexp.MustCompile(`^[^=\x00]+$`), "must be a variable name")),
			},
		},
		"output": optionalString("A fixed answer to every call. Give this or `command`.",
			stringvalidator.ExactlyOneOf(command), validators.Check(tooling.CheckOutput)),
	}
}

func expectArguments() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"contains":     optionalTexts("Texts that must all be in the answer. Case matters."),
		"not_contains": optionalTexts("Texts that must not be in the answer. Case matters."),
		"tools_called": optionalTexts("Client or built-in tools that some agent of the team must have called without an error."),
		"matches": optionalString("A regular expression, in the syntax of `regex()`, that must match somewhere in the answer.",
			stringvalidator.LengthAtLeast(1), parses(regexp.Compile)),
		"json_schema": optionalString("A JSON Schema that the whole answer, read as JSON, must fit.", parses(parseAnswerSchema)),
		"max_cost_usd": schema.Float64Attribute{
			Optional: true,
			MarkdownDescription: "The most that the turn may have cost. It is checked afterwards and stops no spending. " +
				"An unknown cost does not pass.",
			Validators: []validator.Float64{float64validator.AtLeast(0)},
		},
	}
}

func optionalString(description string, checks ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{Optional: true, MarkdownDescription: description, Validators: checks}
}

func optionalTexts(description string) schema.ListAttribute {
	return schema.ListAttribute{
		Optional: true, ElementType: types.StringType, MarkdownDescription: description,
		Validators: []validator.List{listvalidator.NoNullValues(), listvalidator.ValueStringsAre(stringvalidator.LengthAtLeast(1))},
	}
}
