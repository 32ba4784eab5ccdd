package datasources

import (
	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/rules"
)

var skills = kind[envaiclient.Skill, models.Skill]{
	typeName: "skill",
	noun:     "skill",
	note:     descriptions.NeedsCurrentAPI,
	id:       rules.SkillID,
	attributes: attributes{
		"id":          computedString(descriptions.SkillID),
		"name":        computedString(descriptions.SkillName),
		"description": computedText(descriptions.SkillDescription),
		"content":     computedDocument(descriptions.SkillContent),
	},
	collection: func(i *inventory.Inventory) *inventory.Collection[envaiclient.Skill] { return i.Skills },
	model:      models.FromSkill,
}
