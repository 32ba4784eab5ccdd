package models

import (
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/values"
)

// Project is a project of a company.
type Project struct {
	ID          types.String `tfsdk:"id"`
	CompanyID   types.String `tfsdk:"company_id"`
	Name        values.Text  `tfsdk:"name"`
	Description values.Text  `tfsdk:"description"`
}

// FromProject maps a project.
func FromProject(project envaiclient.Project) Project {
	return Project{
		ID:          types.StringValue(project.ID),
		CompanyID:   types.StringValue(project.CompanyID),
		Name:        values.NewText(project.Name),
		Description: values.NewText(project.Description),
	}
}

// Fields is the whole project to send, as an update needs the name even if it does not change.
func (p Project) Fields() envaiclient.ProjectFields {
	return envaiclient.ProjectFields{Name: p.Name.Clean(), Description: p.Description.Clean()}
}
