package datasources

import (
	"terraform-provider-envai/internal/descriptions"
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
		"id":              text(descriptions.TeamID),
		"name":            prose(descriptions.TeamName),
		"description":     prose(descriptions.TeamDescription),
		"orchestrator_id": text(descriptions.TeamOrchestrator),
		"members": objects(descriptions.TeamMembers, attributes{
			"agent_id": text(descriptions.TeamMemberAgentID),
			"role":     prose(descriptions.TeamMemberRole),
		}),
	},
	collection: func(i *inventory.Inventory) *inventory.Collection[envaiclient.Team] { return i.Teams },
	model:      models.FromTeam,
}
