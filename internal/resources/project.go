package resources

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

type projectModel struct {
	models.Project
	DeletionProtection types.Bool `tfsdk:"deletion_protection"`
}

type projectWrite = lifecycle.Write[projectModel, envaiclient.Project]

type projectKind struct {
	lifecycle.ListsAll[envaiclient.Project]
}

func (projectKind) Describe() lifecycle.Description {
	return lifecycle.Description{
		TypeName:        "envai_project",
		Noun:            "project",
		Schema:          projectSchema(),
		InCompany:       true,
		Identity:        []string{"id"},
		Name:            "name",
		RequiresReplace: []string{"company_id"},
		NotReturned:     []string{"deletion_protection"},
	}
}

func (projectKind) Collection(s *session.Session, project *projectModel) *inventory.Collection[envaiclient.Project] {
	return s.Administration.Projects(project.CompanyID.ValueString())
}

func (projectKind) Model(project envaiclient.Project) projectModel {
	return projectModel{Project: models.FromProject(project)}
}

func (projectKind) FillImported(_ envaiclient.Project, project *projectModel) {
	project.DeletionProtection = types.BoolValue(true)
}

// Prefetch remembers the project's company, so that the resources in the project need no
// request to find it.
func (projectKind) Prefetch(_ context.Context, s *session.Session, prior *projectModel) {
	s.RememberCompany(prior.ID.ValueString(), prior.CompanyID.ValueString())
}

func (projectKind) Create(ctx context.Context, s *session.Session, write projectWrite) (envaiclient.Project, error) {
	project, err := s.Client.CreateProject(ctx, write.Planned.CompanyID.ValueString(), write.Planned.Fields())
	if err == nil {
		s.RememberCompany(project.ID, project.CompanyID)
	}
	return project, inventory.ExplainAdminRefusal(err)
}

// Update sends the server's own value for what the plan does not change, as the API needs both fields.
func (k projectKind) Update(ctx context.Context, s *session.Session, write projectWrite) (envaiclient.Project, error) {
	updated := k.Model(write.Current)
	values.Copy(&updated, write.Planned, write.Changed...)
	project, err := s.Client.UpdateProject(ctx, write.Current.ID, updated.Fields())
	return project, inventory.ExplainAdminRefusal(err)
}

func (k projectKind) CheckPlan(ctx context.Context, s *session.Session, change *lifecycle.Change[projectModel]) {
	if change.Writes("company_id") {
		checkAdmin(ctx, s, change.Planned.CompanyID, fmt.Sprintf("Cannot create project %q", change.Planned.Name.Clean()), change.Diagnostics)
	}
	if change.Replaces() {
		k.CheckDelete(ctx, s, change)
	}
}

func (projectKind) RefuseDestroy(ctx context.Context, s *session.Session, project *projectModel) string {
	if s != nil && s.Client.HasAPIKey() {
		if own, _ := s.Client.Owner(ctx); strings.EqualFold(own, project.ID.ValueString()) {
			return "The provider's own api_key belongs to this project and would be deleted with it. " +
				"Configure the provider with only a login, or with a key of another project."
		}
	}
	if project.DeletionProtection.ValueBool() {
		return "It has deletion_protection, because deleting a project deletes everything in it for good. " +
			"To delete it, apply deletion_protection = false first, in an apply of its own. " +
			"To stop managing it instead, use a `removed` block with destroy = false."
	}
	return ""
}

func projectSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A project: it holds workspaces, tools, agents, teams, skills and keys. " +
			"**Destroying it permanently deletes all of them**, including those that Terraform does not manage." + needsAdminLogin,
		Attributes: map[string]schema.Attribute{
			"id":          idAttribute(descriptions.ProjectID),
			"company_id":  companyIDArgument(descriptions.ProjectCompanyID + " Changing this replaces the project."),
			"name":        nameAttribute(descriptions.ProjectName),
			"description": optionalText(descriptions.ProjectDescription, rules.MaxProjectDescriptionLength),
			"deletion_protection": flagAttribute("Stops any plan that would destroy or replace the project. The provider uses the value in the state, "+
				"so apply `false` before you destroy. The default is `true`, also after an import.", true),
		},
	}
}
