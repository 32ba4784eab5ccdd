package datasources

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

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
		"id":                     text("The agent's id."),
		"name":                   prose("The agent's name."),
		"mode":                   text("`primary` for an agent that can orchestrate a team, else `subagent`."),
		"system_prompt":          prose("The agent's instructions."),
		"description":            prose("What the agent is for, or empty."),
		"model":                  prose("The agent's model, or empty for the server's default."),
		"tools_enabled":          toolNames("The built-in tools that the agent may use."),
		"external_tools_enabled": toolNames("The registered tools that the agent may use."),
		"permissions":            jsonText("The agent's permissions, as JSON."),
		"config":                 jsonText("The agent's settings, as JSON."),
		"can_write_knowledge":    boolean("Whether the agent may write to the wiki."),
		"can_write_skills":       boolean("Whether the agent may write a workspace's skills."),
	},
	collection: func(i *inventory.Inventory) *inventory.Collection[envaiclient.Agent] { return i.Agents },
	model:      models.FromAgent,
}

func toolNames(description string) schema.SetAttribute {
	attribute := textSet(description)
	attribute.CustomType = values.NameSetType
	return attribute
}
