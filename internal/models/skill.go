package models

import (
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/values"
)

// Skill is the model of envai_skill. The server stores its content unchanged.
type Skill struct {
	InProject
	ID          types.String    `tfsdk:"id"`
	Name        types.String    `tfsdk:"name"`
	Description values.Text     `tfsdk:"description"`
	Content     values.Document `tfsdk:"content"`
}

// FromSkill converts an API skill to its model.
func FromSkill(skill envaiclient.Skill) Skill {
	return Skill{
		ID:          types.StringValue(skill.ID),
		Name:        types.StringValue(skill.Name),
		Description: values.NewText(skill.Description),
		Content:     values.NewDocument(skill.Content),
	}
}

// Fields returns the request body for a create or an update.
func (s Skill) Fields() envaiclient.SkillFields {
	return envaiclient.SkillFields{
		Name:        stringField(s.Name),
		Description: textField(s.Description),
		Content:     field(s.Content, s.Content.ValueString()),
	}
}
