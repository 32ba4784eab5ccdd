package envaiclient

import (
	"context"
	"time"
)

// Skill is a Markdown instruction that all of a project's agents can read.
type Skill struct {
	Ownership
	ID          string    `json:"id"`
	Name        string    `json:"name"`
	Description string    `json:"description"`
	Content     string    `json:"content"`
	CreatedAt   time.Time `json:"created_at"`
	UpdatedAt   time.Time `json:"updated_at"`
}

func (s Skill) hasRequiredFields() bool { return s.ID != "" }

// SkillFields holds the writable fields of a skill.
type SkillFields struct {
	Name        *string `json:"name,omitempty"`
	Description *string `json:"-"`
	Content     *string `json:"content,omitempty"`
}

func (f SkillFields) body() any {
	return struct {
		SkillFields
		Description *nullable `json:"description,omitempty"`
	}{f, (*nullable)(f.Description)}
}

// ListSkills returns every skill, with all of its fields.
func (c *Client) ListSkills(ctx context.Context) ([]Skill, error) {
	return callForList[Skill](ctx, c, c.projectCall(ctx, "skills", "listProjectSkills", "GET /projects/{}/skills"))
}

// GetSkill returns one skill.
func (c *Client) GetSkill(ctx context.Context, id string) (Skill, error) {
	return callForObject[Skill](ctx, c, c.projectCall(ctx, "skills", "getProjectSkill", "GET /projects/{}/skills/{}", id))
}

// CreateSkill makes a skill.
func (c *Client) CreateSkill(ctx context.Context, fields SkillFields) (Skill, error) {
	return callForObject[Skill](ctx, c, c.projectCall(ctx, "skills", "createProjectSkill", "POST /projects/{}/skills").json(fields.body()))
}

// UpdateSkill changes the fields that are set.
func (c *Client) UpdateSkill(ctx context.Context, id string, fields SkillFields) (Skill, error) {
	return callForObject[Skill](ctx, c, c.projectCall(ctx, "skills", "updateProjectSkill", "PUT /projects/{}/skills/{}", id).json(fields.body()))
}

// DeleteSkill deletes a skill.
func (c *Client) DeleteSkill(ctx context.Context, id string) error {
	return c.noContent(ctx, c.projectCall(ctx, "skills", "deleteProjectSkill", "DELETE /projects/{}/skills/{}", id))
}
