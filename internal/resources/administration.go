package resources

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/values"
)

// This file has the helpers that the resources for projects, members and spend limits share.

const needsAdminLogin = descriptions.NeedsAdminLogin

func companyIDArgument(description string) schema.StringAttribute {
	return requiredString(description, validators.IDOf("envai_company", rules.CompanyID))
}

func requiredProjectID(description string) schema.StringAttribute {
	return requiredString(description, validators.IDOf("envai_project", rules.ProjectID))
}

func recordedCompanyID() schema.StringAttribute {
	return schema.StringAttribute{
		MarkdownDescription: "The company of the project. It lets the provider tell a deleted project from one that the login can no longer see.",
		Computed:            true,
	}
}

func emailArgument() schema.StringAttribute {
	return schema.StringAttribute{
		MarkdownDescription: descriptions.MemberEmail + " Letter case is ignored. Changing it replaces the resource.",
		Required:            true,
		CustomType:          values.EmailType{},
		Validators:          validators.Of(rules.CheckEmail, rules.MaxTextLength(rules.MaxNameLength)),
	}
}

// address returns an email address as the server stores it.
func address(email values.Email) string { return rules.NormalizeEmail(email.ValueString()) }

// rememberCompany passes the company in the state to the session, because the API cannot return
// the company of a deleted project. If the id does not start with projectID, the plan is
// moving the resource to another project, and the stored company may not apply.
func rememberCompany(s *session.Session, projectID, companyID, id types.String) {
	if values.IsKnown(projectID) && values.IsKnown(companyID) && strings.HasPrefix(id.ValueString(), projectID.ValueString()) {
		s.RememberCompany(projectID.ValueString(), companyID.ValueString())
	}
}

// checkAdmin stops a plan whose apply the server would refuse because of the person's role.
func checkAdmin(ctx context.Context, s *session.Session, companyID types.String, summary string, diags *diag.Diagnostics) {
	if !values.IsKnown(companyID) || s.ReportOnly {
		return
	}
	if err := s.Administration.CheckAdmin(ctx, companyID.ValueString()); err != nil {
		session.Report(diags, summary, err)
	}
}

// checkProjectAdmin is checkAdmin for the company of a project. The apply reports a project that cannot be read.
func checkProjectAdmin(ctx context.Context, s *session.Session, projectID types.String, summary string, diags *diag.Diagnostics) {
	if !values.IsKnown(projectID) {
		return
	}
	if companyID, err := s.CompanyOf(ctx, projectID.ValueString()); err == nil {
		checkAdmin(ctx, s, types.StringValue(companyID), summary, diags)
	}
}
