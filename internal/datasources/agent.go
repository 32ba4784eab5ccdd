package datasources

import (
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/rules"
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
		"tools_enabled":          textSet("The built-in tools that the agent may use."),
		"external_tools_enabled": textSet("The registered tools that the agent may use."),
		"permissions":            jsonText("The agent's permissions, as JSON."),
		"config":                 jsonText("The agent's settings, as JSON."),
		"can_write_knowledge":    boolean("Whether the agent may write to the wiki."),
		"can_write_skills":       boolean("Whether the agent may write a workspace's skills."),
	},
	collection: func(i *inventory.Inventory) *inventory.Collection[envaiclient.Agent] { return i.Agents },
	model:      models.FromAgent,
}
