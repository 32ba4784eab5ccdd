package resources

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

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

type toolKind struct {
	lifecycle.ListsAll[envaiclient.Tool]
}

func (toolKind) Describe() lifecycle.Description {
	return lifecycle.Description{
		TypeName:        "envai_tool",
		Noun:            "tool",
		Schema:          toolSchema(),
		Identity:        []string{"name"},
		Name:            "name",
		RequiresReplace: []string{"name"},
	}
}

func (toolKind) Collection(s *session.Session, _ *models.Tool) *inventory.Collection[envaiclient.Tool] {
	return s.Inventory.Tools
}

func (toolKind) Model(tool envaiclient.Tool) models.Tool { return models.FromTool(tool) }

func (toolKind) Create(ctx context.Context, s *session.Session, write lifecycle.Write[models.Tool, envaiclient.Tool]) (envaiclient.Tool, error) {
	return s.Client.CreateTool(ctx, write.Changes.Fields())
}

func (toolKind) Update(ctx context.Context, s *session.Session, write lifecycle.Write[models.Tool, envaiclient.Tool]) (envaiclient.Tool, error) {
	return s.Client.UpdateTool(ctx, write.Prior.Name.ValueString(), write.Changes.Fields())
}

func toolSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A client tool: a function that agents can call and your own program runs. " +
			"An agent sees it once its name is in that agent's `external_tools_enabled`.",
		Attributes: map[string]schema.Attribute{
			"id": idAttribute(descriptions.ToolID),
			"name": requiredString(descriptions.ToolName+" It must be "+rules.ToolNameShape+". Changing it replaces the tool.",
				rules.NewToolName),
			"description": optionalText(descriptions.ToolDescription, rules.MaxDescriptionLength),
			"parameters": schema.StringAttribute{
				MarkdownDescription: descriptions.ToolParameters + " It must have `\"type\": \"object\"` at its root. " +
					"A schema that does not compile, or that refers to a URL, gets a warning.",
				Required:   true,
				CustomType: values.JSONType{},
				Validators: validators.Of(validators.ToolSchema),
			},
			"timeout_seconds": schema.Int64Attribute{
				MarkdownDescription: descriptions.ToolTimeout +
					fmt.Sprintf(" It can be from %d to %d. The default is %d.", rules.MinToolTimeout, rules.MaxToolTimeout, rules.DefaultToolTimeout),
				Optional:   true,
				Computed:   true,
				Default:    int64default.StaticInt64(rules.DefaultToolTimeout),
				Validators: []validator.Int64{int64validator.Between(rules.MinToolTimeout, rules.MaxToolTimeout)},
			},
		},
	}
}

func (toolKind) Delete(ctx context.Context, s *session.Session, tool *models.Tool) error {
	name := tool.Name.ValueString()
	return explainBlockedDelete(s.Client.DeleteTool(ctx, name), removeReferencesAdvice, func() []string {
		agents, _ := s.Inventory.Agents.FetchAll(ctx)
		return describeAgentsUsing(name, agents)
	})
}
