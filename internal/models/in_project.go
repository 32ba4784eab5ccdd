package models

import "github.com/hashicorp/terraform-plugin-framework/types"

// InProject is embedded in the model of an object that takes a project_id. The
// FromX functions leave it null: the project is known from the session that read
// the object, and some replies do not have it.
type InProject struct {
	ProjectID types.String `tfsdk:"project_id"`
}

// MayShareProject reports whether two objects are in one project, or may turn out to be.
func (p InProject) MayShareProject(other InProject) bool {
	return p.ProjectID.IsUnknown() || other.ProjectID.IsUnknown() || p.ProjectID.Equal(other.ProjectID)
}

func (InProject) inProject() {}

// IsInProject reports whether the model M embeds InProject.
func IsInProject[M any]() bool {
	_, embeds := any(new(M)).(interface{ inProject() })
	return embeds
}
