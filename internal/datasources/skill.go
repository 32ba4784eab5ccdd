package datasources

import (
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/rules"
)

var skills = kind[envaiclient.Skill, models.Skill]{
	typeName: "skill",
	noun:     "skill",
	note:     "Needs the current API.",
	id:       rules.SkillID,
	attributes: attributes{
		"id":          text("The skill's id."),
		"name":        text("The skill's name."),
		"description": prose("When an agent should use the skill, or empty."),
		"content":     document("The skill's Markdown."),
	},
	collection: func(i *inventory.Inventory) *inventory.Collection[envaiclient.Skill] { return i.Skills },
	model:      models.FromSkill,
}
