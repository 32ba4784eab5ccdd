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

// FromProject converts an API project to its model.
func FromProject(project envaiclient.Project) Project {
	return Project{
		ID:          types.StringValue(project.ID),
		CompanyID:   types.StringValue(project.CompanyID),
		Name:        values.NewText(project.Name),
		Description: values.NewText(project.Description),
	}
}

// Fields returns the request body with every field, because the API requires the name even if
// it does not change.
func (p Project) Fields() envaiclient.ProjectFields {
	return envaiclient.ProjectFields{Name: p.Name.Clean(), Description: p.Description.Clean()}
}
