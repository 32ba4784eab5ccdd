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
		"id":              computedString(descriptions.TeamID),
		"name":            computedText(descriptions.TeamName),
		"description":     computedText(descriptions.TeamDescription),
		"orchestrator_id": computedString(descriptions.TeamOrchestrator),
		"members": computedObjects(descriptions.TeamMembers, attributes{
			"agent_id": computedString(descriptions.TeamMemberAgentID),
			"role":     computedText(descriptions.TeamMemberRole),
		}),
	},
	collection: func(i *inventory.Inventory) *inventory.Collection[envaiclient.Team] { return i.Teams },
	model:      models.FromTeam,
}
