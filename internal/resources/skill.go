package resources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
)

func skillKind() lifecycle.Kind[models.Skill, envaiclient.Skill] {
	return lifecycle.Kind[models.Skill, envaiclient.Skill]{
		TypeName:  "envai_skill",
		Noun:      "skill",
		Schema:    skillSchema(),
		Identity:  []string{"id"},
		IDPattern: rules.SkillID,
		Name:      "name",
		Listed:    lifecycle.Every[envaiclient.Skill],

		Collection: func(all *inventory.Inventory, _ *models.Skill) *inventory.Collection[envaiclient.Skill] {
			return all.Skills
		},
		Model: models.FromSkill,
		Create: func(ctx context.Context, s *session.Session, skill *models.Skill) (envaiclient.Skill, error) {
			return s.Client.CreateSkill(ctx, skill.Fields())
		},
		Update: func(ctx context.Context, s *session.Session, prior, changes *models.Skill) (envaiclient.Skill, error) {
			return s.Client.UpdateSkill(ctx, prior.ID.ValueString(), changes.Fields())
		},
		Delete: func(ctx context.Context, s *session.Session, skill *models.Skill) error {
			return s.Client.DeleteSkill(ctx, skill.ID.ValueString())
		},

		Check: func(ctx context.Context, s *session.Session, change *lifecycle.Change[models.Skill]) {
			if change.Prior == nil && isOperations65(ctx, s) {
				change.Diagnostics.AddError("This server has no skills",
					"Project skills are not in the 65-operation API. An envai_workspace_file under /skills is the nearest thing.")
			}
		},
	}
}

func skillSchema() schema.Schema {
	const nameShape = "a lower-case letter, then up to 63 lower-case letters, digits, underscores and hyphens"
	return schema.Schema{
		MarkdownDescription: "A skill: Markdown instructions that every agent of the project can read and none can change. " +
			"It needs the current API.",
		Attributes: map[string]schema.Attribute{
			"id": idAttribute("The skill's id."),
			"name": requiredString("Unique in the project: "+nameShape+".",
				validators.Name(rules.SkillName, nameShape, rules.ReservedSkillNames)),
			"description": optionalText("When an agent should read it.", rules.MaxDescriptionLength, validators.NoNUL),
			"content": requiredString("The Markdown, kept exactly as given. At most 65,535 characters.",
				validators.NotBlank, validators.NoNUL, validators.MaxLength(rules.MaxSkillLength)),
		},
	}
}
