package datasources

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/values"
)

var agents = kind[envaiclient.Agent, models.Agent]{
	typeName: "agent",
	noun:     "agent",
	id:       rules.AgentID,
	attributes: attributes{
		"id":                     text(descriptions.AgentID),
		"name":                   prose(descriptions.AgentName),
		"mode":                   text(descriptions.AgentMode),
		"system_prompt":          prose(descriptions.AgentSystemPrompt),
		"description":            prose(descriptions.AgentDescription),
		"model":                  prose(descriptions.AgentModel),
		"tools_enabled":          toolNames(descriptions.AgentTools),
		"external_tools_enabled": toolNames(descriptions.AgentExternalTools),
		"permissions":            jsonText(descriptions.AgentPermissions),
		"config":                 jsonText(descriptions.AgentConfig),
		"can_write_knowledge":    boolean(descriptions.AgentCanWriteKnowledge),
		"can_write_skills":       boolean(descriptions.AgentCanWriteSkills),
	},
	collection: func(i *inventory.Inventory) *inventory.Collection[envaiclient.Agent] { return i.Agents },
	model:      models.FromAgent,
}

func toolNames(description string) schema.SetAttribute {
	attribute := textSet(description)
	attribute.CustomType = values.NameSetType
	return attribute
}
