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
		"id":                     computedString(descriptions.AgentID),
		"name":                   computedText(descriptions.AgentName),
		"mode":                   computedString(descriptions.AgentMode),
		"system_prompt":          computedText(descriptions.AgentSystemPrompt),
		"description":            computedText(descriptions.AgentDescription),
		"model":                  computedText(descriptions.AgentModel),
		"tools_enabled":          toolNames(descriptions.AgentTools),
		"external_tools_enabled": toolNames(descriptions.AgentExternalTools),
		"permissions":            computedJSON(descriptions.AgentPermissions),
		"config":                 computedJSON(descriptions.AgentConfig),
		"can_write_knowledge":    computedBool(descriptions.AgentCanWriteKnowledge),
		"can_write_skills":       computedBool(descriptions.AgentCanWriteSkills),
	},
	collection: func(i *inventory.Inventory) *inventory.Collection[envaiclient.Agent] { return i.Agents },
	model:      models.FromAgent,
}

func toolNames(description string) schema.SetAttribute {
	attribute := computedStringSet(description)
	attribute.CustomType = values.NameSetType
	return attribute
}
