package resources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/values"
)

type skillKind struct {
	lifecycle.ListsAll[envaiclient.Skill]
}

func (skillKind) Describe() lifecycle.Description {
	return lifecycle.Description{
		TypeName:  "envai_skill",
		Noun:      "skill",
		Schema:    skillSchema(),
		Identity:  []string{"id"},
		IDPattern: rules.SkillID,
		Name:      "name",
	}
}

func (skillKind) Collection(s *session.Session, _ *models.Skill) *inventory.Collection[envaiclient.Skill] {
	return s.Inventory.Skills
}

func (skillKind) Model(skill envaiclient.Skill) models.Skill { return models.FromSkill(skill) }

func (skillKind) Create(ctx context.Context, s *session.Session, write lifecycle.Write[models.Skill, envaiclient.Skill]) (envaiclient.Skill, error) {
	return s.Client.CreateSkill(ctx, write.Changes.Fields())
}

func (skillKind) Update(ctx context.Context, s *session.Session, write lifecycle.Write[models.Skill, envaiclient.Skill]) (envaiclient.Skill, error) {
	return s.Client.UpdateSkill(ctx, write.Prior.ID.ValueString(), write.Changes.Fields())
}

func (skillKind) Delete(ctx context.Context, s *session.Session, skill *models.Skill) error {
	return s.Client.DeleteSkill(ctx, skill.ID.ValueString())
}

func (skillKind) CheckPlan(ctx context.Context, s *session.Session, change *lifecycle.Change[models.Skill]) {
	if change.Prior == nil && isOlderAPI(ctx, s) {
		change.Diagnostics.AddError("This server has no skills",
			"The older API (without projects) has no skills. The closest alternative is an envai_workspace_file under /skills.")
	}
}

func skillSchema() schema.Schema {
	const nameShape = "a lower-case letter, then up to 63 lower-case letters, digits, underscores and hyphens"
	return schema.Schema{
		MarkdownDescription: "A skill: Markdown instructions that every agent of the project can read, but not change." +
			descriptions.NeedsCurrentAPI,
		Attributes: map[string]schema.Attribute{
			"id": idAttribute(descriptions.SkillID),
			"name": requiredString(descriptions.SkillName+" It must be "+nameShape+".",
				rules.Name(rules.SkillName, nameShape, rules.ReservedSkillNames)),
			"description": optionalText(descriptions.SkillDescription, rules.MaxDescriptionLength, rules.NoNUL),
			"content": schema.StringAttribute{
				MarkdownDescription: descriptions.SkillContent + " The text is stored exactly as given. Different line endings are not a change." +
					descriptions.MaxLength(rules.MaxSkillLength),
				Required:   true,
				CustomType: values.DocumentType{},
				Validators: validators.Of(rules.NotBlank, rules.NoNUL, rules.MaxLength(rules.MaxSkillLength)),
			},
		},
	}
}
