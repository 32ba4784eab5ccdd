package resources

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/values"
)

type agentKind struct {
	lifecycle.ListsAll[envaiclient.Agent]
}

func (agentKind) Describe() lifecycle.Description {
	return lifecycle.Description{
		TypeName:  "envai_agent",
		Noun:      "agent",
		Schema:    agentSchema(),
		Identity:  []string{"id"},
		IDPattern: rules.AgentID,
		Name:      "name",
	}
}

func (agentKind) Collection(s *session.Session, _ *models.Agent) *inventory.Collection[envaiclient.Agent] {
	return s.Inventory.Agents
}

func (agentKind) Model(agent envaiclient.Agent) models.Agent { return models.FromAgent(agent) }

func (agentKind) Create(ctx context.Context, s *session.Session, write lifecycle.Write[models.Agent, envaiclient.Agent]) (envaiclient.Agent, error) {
	return s.Client.CreateAgent(ctx, write.Changes.Fields())
}

func (agentKind) Update(ctx context.Context, s *session.Session, write lifecycle.Write[models.Agent, envaiclient.Agent]) (envaiclient.Agent, error) {
	id, fields := write.Prior.ID.ValueString(), write.Changes.Fields()
	if fields.ToolsEnabled != nil || fields.ExternalToolsEnabled != nil {
		// A tool in the list may have settings that the configuration cannot express.
		var err error
		if fields.StoredTools, err = s.Client.GetToolReferences(ctx, id); err != nil {
			return envaiclient.Agent{}, err
		}
	}
	agent, err := s.Client.UpdateAgent(ctx, id, fields)
	if fields.Mode != nil {
		err = explainRefusedMode(ctx, s, id, err)
	}
	return agent, err
}

func (agentKind) Prefetch(ctx context.Context, s *session.Session, agent *models.Agent) {
	if agent.Model.Clean() != "" {
		s.Inventory.PrefetchModels(ctx)
	}
}

func (agentKind) CheckPlan(ctx context.Context, s *session.Session, change *lifecycle.Change[models.Agent]) {
	checkModelInCatalog(ctx, s, change)
	checkClientTools(ctx, s, change)
	change.Forecast(func() { warnOfModeChange(ctx, s, change) })
}

func agentSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "An agent: a system prompt, a model and the tools it may use.",
		Attributes: map[string]schema.Attribute{
			"id":   idAttribute(descriptions.AgentID),
			"name": nameAttribute(descriptions.AgentName),
			"mode": schema.StringAttribute{
				MarkdownDescription: descriptions.AgentMode,
				Required:            true,
				Validators:          []validator.String{stringvalidator.OneOf(rules.ModePrimary, rules.ModeSubagent)},
			},
			"system_prompt": schema.StringAttribute{
				MarkdownDescription: descriptions.AgentSystemPrompt +
					fmt.Sprintf(" At most %d MiB. Line endings and leading or trailing white space are not a change.", rules.MaxPromptBytes>>20),
				Required:   true,
				CustomType: values.TextType{},
				Validators: validators.Of(rules.NotBlank, rules.PromptSize),
			},
			"description":            optionalText(descriptions.AgentDescription, rules.MaxDescriptionLength),
			"model":                  optionalText(descriptions.AgentModel, rules.MaxNameLength),
			"tools_enabled":          toolNamesAttribute(descriptions.AgentTools),
			"external_tools_enabled": toolNamesAttribute(descriptions.AgentExternalTools + " A plan that changes the list warns if no tool has one of its names."),
			"permissions":            optionalJSON(descriptions.AgentPermissions, rules.JSONObject),
			"config":                 optionalJSON(descriptions.AgentConfig+" It must not contain `max_tokens` at any depth.", rules.AgentConfig),
			"can_write_knowledge":    flagAttribute(descriptions.AgentCanWriteKnowledge+" The default is false.", false),
			"can_write_skills":       flagAttribute(descriptions.AgentCanWriteSkills+" The default is false.", false),
		},
	}
}

func toolNamesAttribute(description string) schema.SetAttribute {
	return schema.SetAttribute{
		MarkdownDescription: description,
		Optional:            true,
		Computed:            true,
		ElementType:         types.StringType,
		CustomType:          values.NameSetType,
		Default:             setdefault.StaticValue(models.StringSet(nil)),
		Validators: []validator.Set{
			setvalidator.NoNullValues(),
			setvalidator.ValueStringsAre(validators.Of(rules.NotBlank, rules.Trimmed, rules.MaxLength(rules.MaxNameLength))...),
		},
	}
}

// WithoutSideEffects leaves out the tools that this run has deleted, because the server may
// have removed them from the agent.
func (agentKind) WithoutSideEffects(s *session.Session, agent models.Agent) models.Agent {
	names := models.Strings(agent.ExternalToolsEnabled.SetValue)
	agent.ExternalToolsEnabled = models.NameSet(slices.DeleteFunc(names, s.Inventory.Tools.DeletedHere))
	return agent
}

func (agentKind) Delete(ctx context.Context, s *session.Session, agent *models.Agent) error {
	id := agent.ID.ValueString()
	isInTeam := len(teamsUsing(ctx, s, id)) > 0
	err := s.Client.DeleteAgent(ctx, id)
	if isInTeam {
		s.Inventory.Teams.Expire() // the server may have dropped it from its teams
	}
	return explainBlockedDelete(err, removeReferencesAdvice, func() []string {
		teams, _ := s.Inventory.Teams.FetchAll(ctx)
		return describeTeamsOf(id, teams)
	})
}
