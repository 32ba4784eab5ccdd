package datasources

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

type catalogModel struct {
	Models                   []languageModel `tfsdk:"models"`
	DefaultOrchestratorModel types.String    `tfsdk:"default_orchestrator_model"`
	DefaultSubagentModel     types.String    `tfsdk:"default_subagent_model"`
}

type languageModel struct {
	ID                  string            `tfsdk:"id"`
	OwnedBy             string            `tfsdk:"owned_by"`
	DisplayName         string            `tfsdk:"display_name"`
	Description         string            `tfsdk:"description"`
	Deprecated          bool              `tfsdk:"deprecated"`
	SunsetAt            timetypes.RFC3339 `tfsdk:"sunset_at"`
	Selectable          *bool             `tfsdk:"selectable"`
	ContextLength       *int64            `tfsdk:"context_length"`
	MaxCompletionTokens *int64            `tfsdk:"max_completion_tokens"`
	SupportedParameters []string          `tfsdk:"supported_parameters"`
	Pricing             string            `tfsdk:"pricing"`
}

func modelCatalog(h *session.Handle) datasource.DataSource {
	return source[catalogModel]{
		handle:      h,
		name:        "models",
		description: "The language models that an agent may use.",
		attributes: attributes{
			"default_orchestrator_model": computedString("The model of a `primary` agent that sets no `model`."),
			"default_subagent_model":     computedString("The model of a `subagent` that sets no `model`."),
			"models": computedObjects("The models, by id. A model whose `sunset_at` has passed is not listed.", attributes{
				"id":                    computedString("What an agent's `model` takes, such as `anthropic/claude-sonnet-4-5`."),
				"owned_by":              computedString("The model's vendor."),
				"display_name":          computedString("The model's name, or empty."),
				"description":           computedString("What the model is, or empty."),
				"deprecated":            computedBool("Whether the model is deprecated and will be removed."),
				"sunset_at":             computedTime("When the model stops being accepted (RFC 3339), or null."),
				"selectable":            computedBool("Whether the server recommends it for new agents, or null if it does not say."),
				"context_length":        computedInt("The context window in tokens, or null."),
				"max_completion_tokens": computedInt("The longest answer in tokens, or null."),
				"supported_parameters":  computedStringList("The parameters that the model takes, such as `temperature`."),
				"pricing":               computedString("The vendor's prices, as JSON."),
			}),
		},
		subject: func(catalogModel) string { return "the model catalog" },
		read:    readCatalog,
	}
}

func readCatalog(ctx context.Context, s *session.Session, model *catalogModel) error {
	catalog, err := s.Inventory.Models(ctx)
	if err != nil {
		return err
	}
	// The API's catalog also lists the caller's teams. The envai_teams data source returns those.
	found := slices.DeleteFunc(slices.Clone(catalog.Models), func(m envaiclient.Model) bool { return m.Type == "team" })
	slices.SortFunc(found, func(a, b envaiclient.Model) int { return strings.Compare(a.ID, b.ID) })
	*model = catalogModel{
		Models:                   mapSlice(found, newLanguageModel),
		DefaultOrchestratorModel: types.StringValue(catalog.Defaults.Orchestrator),
		DefaultSubagentModel:     types.StringValue(catalog.Defaults.Subagent),
	}
	return nil
}

func newLanguageModel(m envaiclient.Model) languageModel {
	return languageModel{
		ID:                  m.ID,
		OwnedBy:             m.OwnedBy,
		DisplayName:         m.DisplayName,
		Description:         m.Description,
		Deprecated:          m.Deprecated,
		SunsetAt:            models.Time(m.SunsetAt),
		Selectable:          m.Selectable,
		ContextLength:       m.ContextLength,
		MaxCompletionTokens: m.MaxCompletionTokens,
		SupportedParameters: orEmpty(m.SupportedParameters),
		Pricing:             values.NewJSON(m.Pricing).ValueString(),
	}
}
