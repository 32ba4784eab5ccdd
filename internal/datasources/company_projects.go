package datasources

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/session"
)

func projectAttributes() attributes {
	return attributes{
		"id":          computedString(descriptions.ProjectID),
		"company_id":  computedString(descriptions.ProjectCompanyID),
		"name":        computedText(descriptions.ProjectName),
		"description": computedText(descriptions.ProjectDescription),
	}
}

func oneProject(h *session.Handle) datasource.DataSource {
	arguments := projectAttributes()
	arguments["id"] = projectIDOrDefault()
	return source[models.Project]{
		handle:      h,
		name:        "project",
		description: "One project that the signed-in person can see." + needsLogin,
		attributes:  arguments,
		subject:     func(config models.Project) string { return projectSubject(config.ID.ValueString()) },
		read:        readProject,
	}
}

func projectSubject(id string) string {
	if id == "" {
		return "the provider's project"
	}
	return "project " + id
}

func readProject(ctx context.Context, s *session.Session, model *models.Project) error {
	if err := fillProjectID(ctx, s, &model.ID); err != nil {
		return err
	}
	project, err := s.Client.GetProject(ctx, model.ID.ValueString())
	project.ID = model.ID.ValueString() // Terraform requires arguments to be returned as configured.
	*model = models.FromProject(project)
	return inventory.ExplainAdminRefusal(err)
}

type projectsModel struct {
	CompanyID string           `tfsdk:"company_id"`
	Projects  []models.Project `tfsdk:"projects"`
}

func allProjects(h *session.Handle) datasource.DataSource {
	return source[projectsModel]{
		handle:      h,
		name:        "projects",
		description: "Lists the projects of a company. An admin sees them all, and a user sees those that they are assigned to." + needsLogin,
		attributes: attributes{
			"company_id": companyID(),
			"projects":   computedObjects("The projects, ordered by name.", projectAttributes()),
		},
		subject: func(config projectsModel) string { return "the projects of company " + config.CompanyID },
		read: func(ctx context.Context, s *session.Session, model *projectsModel) error {
			all, err := s.Client.ListProjects(ctx, model.CompanyID)
			slices.SortFunc(all, func(a, b envaiclient.Project) int {
				return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
			})
			model.Projects = mapSlice(all, models.FromProject)
			return inventory.ExplainAdminRefusal(err)
		},
	}
}
