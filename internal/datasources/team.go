package datasources

import (
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/rules"
)

var teams = kind[envaiclient.Team, models.Team]{
	typeName: "team",
	noun:     "team",
	id:       rules.TeamID,
	attributes: attributes{
		"id":              text("The team's id."),
		"name":            prose("The team's name."),
		"description":     prose("What the team is for, or empty."),
		"orchestrator_id": text("The agent that leads the team."),
		"members": objects("The agents that the orchestrator may delegate to, in order.", attributes{
			"agent_id": text("The member's id."),
			"role":     prose("The member's role, or empty."),
		}),
	},
	collection: func(i *inventory.Inventory) *inventory.Collection[envaiclient.Team] { return i.Teams },
	model:      models.FromTeam,
}
