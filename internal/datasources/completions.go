package datasources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
)

type completionsModel struct {
	WorkspaceID       string            `tfsdk:"workspace_id"`
	ChatID            string            `tfsdk:"chat_id"`
	Status            types.String      `tfsdk:"status"`
	OrchestratorModel types.String      `tfsdk:"orchestrator_model"`
	StartedFrom       timetypes.RFC3339 `tfsdk:"started_from"`
	StartedTo         timetypes.RFC3339 `tfsdk:"started_to"`
	Limit             types.Int64       `tfsdk:"limit"`
	Completions       []completion      `tfsdk:"completions"`
}

type completion struct {
	ID                string            `tfsdk:"id"`
	TeamID            string            `tfsdk:"team_id"`
	APIKeyID          string            `tfsdk:"api_key_id"`
	Status            string            `tfsdk:"status"`
	FinishReason      string            `tfsdk:"finish_reason"`
	OrchestratorModel string            `tfsdk:"orchestrator_model"`
	SubagentModels    []string          `tfsdk:"subagent_models"`
	StartedAt         timetypes.RFC3339 `tfsdk:"started_at"`
	FinishedAt        timetypes.RFC3339 `tfsdk:"finished_at"`
	DurationMS        *int64            `tfsdk:"duration_ms"`
	InputTokens       *int64            `tfsdk:"input_tokens"`
	OutputTokens      *int64            `tfsdk:"output_tokens"`
	CostUSD           *float64          `tfsdk:"cost_usd"`
}

func completions(h *session.Handle) datasource.DataSource {
	bound := func(description string) schema.StringAttribute {
		return schema.StringAttribute{Optional: true, CustomType: timetypes.RFC3339Type{}, MarkdownDescription: description}
	}
	return source[completionsModel]{
		handle:      h,
		name:        "completions",
		description: "The turns of a chat, with their status, tokens and cost. The server keeps no text of them.",
		attributes: attributes{
			"workspace_id":       workspaceID(),
			"chat_id":            required("The chat's id.", validators.IDOf("envai_chat", rules.ChatID)),
			"status":             optional("Only turns of this status.", stringvalidator.OneOf("running", "succeeded", "failed", "canceled")),
			"orchestrator_model": optional("Only turns whose orchestrator used this model.", stringvalidator.LengthAtLeast(1)),
			"started_from":       bound("Only turns that started at this time (RFC 3339) or later."),
			"started_to":         bound("Only turns that started at this time (RFC 3339) or earlier."),
			"limit": schema.Int64Attribute{
				Optional:            true,
				MarkdownDescription: "Only this many of the newest turns. Default: all.",
				Validators:          []validator.Int64{int64validator.AtLeast(1)},
			},
			"completions": computedObjects("The turns, newest first.", attributes{
				"id":                 computedString("The turn's id."),
				"team_id":            computedString("The team that answered."),
				"api_key_id":         computedString("The key that started the turn, or empty."),
				"status":             computedString("`running`, `succeeded`, `failed` or `canceled`."),
				"finish_reason":      computedString("`stop`, `error` or `canceled`; empty while the turn runs."),
				"orchestrator_model": computedString("The model that the orchestrator used, or empty."),
				"subagent_models":    computedStringList("The models that members used."),
				"started_at":         computedTime("When the turn started (RFC 3339)."),
				"finished_at":        computedTime("When the turn ended (RFC 3339), or null."),
				"duration_ms":        computedInt("How long the turn took in milliseconds, or null."),
				"input_tokens":       computedInt("The tokens that all agents read, or null if unknown."),
				"output_tokens":      computedInt("The tokens that all agents wrote, or null if unknown."),
				"cost_usd": schema.Float64Attribute{
					Computed:            true,
					MarkdownDescription: "What the models cost in US dollars. An unknown cost is null, never 0, and may settle later.",
				},
			}),
		},
		subject: func(config completionsModel) string { return "the completions of chat " + config.ChatID },
		read:    readCompletions,
	}
}

func readCompletions(ctx context.Context, s *session.Session, model *completionsModel) error {
	found, err := s.Client.ListCompletions(ctx, model.WorkspaceID, model.ChatID, envaiclient.CompletionFilter{
		Status:            model.Status.ValueString(),
		ModelOrchestrator: model.OrchestratorModel.ValueString(),
		StartedFrom:       model.StartedFrom.ValueString(),
		StartedTo:         model.StartedTo.ValueString(),
		Limit:             int(model.Limit.ValueInt64()),
	})
	model.Completions = mapSlice(found, newCompletion)
	return err
}

func newCompletion(c envaiclient.Completion) completion {
	return completion{
		ID:                c.ID,
		TeamID:            c.TeamID,
		APIKeyID:          c.APIKeyID,
		Status:            c.Status,
		FinishReason:      c.FinishReason,
		OrchestratorModel: c.ModelOrchestrator,
		SubagentModels:    orEmpty(c.ModelsSubagents),
		StartedAt:         models.Time(&c.StartedAt),
		FinishedAt:        models.Time(c.FinishedAt),
		DurationMS:        c.DurationMS,
		InputTokens:       c.Usage.PromptTokens,
		OutputTokens:      c.Usage.CompletionTokens,
		CostUSD:           c.CostUSD,
	}
}
