package resources

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

type spendLimitModel struct {
	ID        types.String `tfsdk:"id"`
	ProjectID types.String `tfsdk:"project_id"`
	CompanyID types.String `tfsdk:"company_id"`
	models.SpendLimit
}

type spendLimitWrite = lifecycle.Write[spendLimitModel, inventory.ProjectSpendLimit]

type spendLimitKind struct{}

func (spendLimitKind) Describe() lifecycle.Description {
	return lifecycle.Description{
		TypeName:        "envai_spend_limit",
		Noun:            "spend limit",
		Schema:          spendLimitSchema(),
		InCompany:       true,
		Identity:        []string{"project_id"},
		Name:            "project_id",
		AlreadyExists:   "the project already has a cap",
		RequiresReplace: []string{"project_id"},
	}
}

func (spendLimitKind) Collection(s *session.Session, limit *spendLimitModel) *inventory.Collection[inventory.ProjectSpendLimit] {
	rememberCompany(s, limit.ProjectID, limit.CompanyID, limit.ID)
	return s.Administration.SpendLimits()
}

func (spendLimitKind) Model(limit inventory.ProjectSpendLimit) spendLimitModel {
	return spendLimitModel{
		ID:         types.StringValue(limit.ProjectID),
		ProjectID:  types.StringValue(limit.ProjectID),
		CompanyID:  types.StringValue(limit.CompanyID),
		SpendLimit: models.FromSpendLimit(limit.SpendLimit),
	}
}

func (spendLimitKind) ValidateConfig(config *spendLimitModel, diags *diag.Diagnostics) {
	config.Validate(path.Empty(), diags)
}

func (spendLimitKind) ModifyPlan(_ context.Context, change *lifecycle.Change[spendLimitModel]) {
	if change.Prior != nil {
		change.Planned.KeepAnchorSpelling(change.Prior.SpendLimit)
	}
}

func (spendLimitKind) CheckPlan(ctx context.Context, s *session.Session, change *lifecycle.Change[spendLimitModel]) {
	if change.Replaces() {
		warnCapIsLifted(change.Prior, change.Diagnostics)
	}
	project := change.Planned.ProjectID
	if !change.Writes(values.Names[spendLimitModel]()...) || project.IsUnknown() || s.ReportOnly {
		return
	}
	checkProjectAdmin(ctx, s, project, "Cannot set the spend limit of project "+project.ValueString(), change.Diagnostics)
	if change.Writes("project_id") { // Otherwise the refresh has shown that billing is on.
		if _, err := s.Administration.SpendLimits().Get(ctx, project.ValueString()); envaiclient.IsBillingDisabled(err) {
			// An error would also stop a destroy, because Terraform first plans the missing cap.
			change.Diagnostics.AddWarning("The apply will not set the spend limit of project "+project.ValueString(),
				plaintext.Diagnostic(envaiclient.Explain(err))+"\n\nThe apply will fail here, and the rest of the plan would still be applied.")
		}
	}
}

func (spendLimitKind) CheckDelete(_ context.Context, _ *session.Session, change *lifecycle.Change[spendLimitModel]) {
	warnCapIsLifted(change.Prior, change.Diagnostics)
}

func warnCapIsLifted(limit *spendLimitModel, diags *diag.Diagnostics) {
	diags.AddWarning("This plan lifts the cap of project "+limit.ProjectID.ValueString(),
		"It can then spend all of the company's credit. If the plan deletes the project too, the cap goes first, "+
			"and stays lifted if the apply stops before it reaches the project. "+
			"To keep the cap and stop managing it, use a `removed` block with destroy = false.")
}

func (spendLimitKind) Create(ctx context.Context, s *session.Session, write spendLimitWrite) (inventory.ProjectSpendLimit, error) {
	return s.Administration.SetSpendLimit(ctx, write.Planned.ProjectID.ValueString(), write.Planned.Fields())
}

// Update writes the whole limit, so it fails if any part has changed since the plan.
func (spendLimitKind) Update(ctx context.Context, s *session.Session, write spendLimitWrite) (inventory.ProjectSpendLimit, error) {
	if !write.Prior.Matches(write.Current.SpendLimit) {
		return write.Current, errors.New("it changed on the server after this plan was made, and nothing was written. Make a new plan")
	}
	return s.Administration.SetSpendLimit(ctx, write.Current.ProjectID, write.Planned.Fields())
}

func (spendLimitKind) Delete(ctx context.Context, s *session.Session, limit *spendLimitModel) error {
	return s.Administration.LiftSpendLimit(ctx, limit.ProjectID.ValueString(), limit.Fields())
}

func spendLimitSchema() schema.Schema {
	attributes := spendLimitAttributes(true)
	attributes["id"] = idAttribute("The project's id.")
	attributes["project_id"] = requiredProjectID("The project. It can have one spend limit. Changing this removes the limit of the old project.")
	attributes["company_id"] = recordedCompanyID()
	return schema.Schema{
		MarkdownDescription: "A limit on what all the keys of a project may spend together. Destroying it removes the limit. " +
			"The `envai_spend_limit` data source gives what is spent and left. The server's billing must be on." + needsAdminLogin,
		Attributes: attributes,
	}
}
