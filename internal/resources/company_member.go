package resources

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
)

type companyMemberWrite = lifecycle.Write[models.CompanyMember, inventory.CompanyMember]

type companyMemberKind struct{}

func (companyMemberKind) Describe() lifecycle.Description {
	return lifecycle.Description{
		TypeName:        "envai_company_member",
		Noun:            "company member",
		Schema:          companyMemberSchema(),
		InCompany:       true,
		Identity:        []string{"company_id", "email"},
		Name:            "email",
		NormalizeKey:    rules.NormalizeEmail,
		AlreadyExists:   "this person is already a member, or is invited",
		RequiresReplace: []string{"company_id", "email"},
	}
}

func (companyMemberKind) Collection(s *session.Session, member *models.CompanyMember) *inventory.Collection[inventory.CompanyMember] {
	return s.Administration.CompanyMembers(member.CompanyID.ValueString())
}

func (companyMemberKind) Model(member inventory.CompanyMember) models.CompanyMember {
	return models.FromCompanyMember(member)
}

func (companyMemberKind) Create(ctx context.Context, s *session.Session, write companyMemberWrite) (inventory.CompanyMember, error) {
	member := write.Planned
	return s.Administration.Invite(ctx, member.CompanyID.ValueString(), address(member.Email), member.Role.ValueString())
}

func (companyMemberKind) Update(ctx context.Context, s *session.Session, write companyMemberWrite) (inventory.CompanyMember, error) {
	return s.Administration.SetRole(ctx, write.Current, write.Planned.Role.ValueString())
}

// Delete uses the member's status on the server and not the one in the state, because the
// person may have accepted the invitation since the plan.
func (k companyMemberKind) Delete(ctx context.Context, s *session.Session, prior *models.CompanyMember) error {
	member, err := k.Collection(s, prior).Get(ctx, address(prior.Email))
	if err != nil {
		return err
	}
	return s.Administration.RemoveFromCompany(ctx, member)
}

// AfterRefresh warns of an invitation that can no longer be accepted, though the server still lists it.
func (k companyMemberKind) AfterRefresh(ctx context.Context, s *session.Session, _, current *models.CompanyMember, diags *diag.Diagnostics) {
	member, err := k.Collection(s, current).Get(ctx, address(current.Email))
	if err != nil || member.DoubtfulInviter == "" || s.Administration.IsSignedInUser(ctx, member.DoubtfulInviter) {
		return
	}
	diags.AddWarning(fmt.Sprintf("The invitation of %q probably no longer works", member.Email),
		"The person who sent it is no longer an admin of the company. Send a new one with `terraform apply -replace=ADDRESS`.")
}

const anotherAdminAdvice = " Sign in as another admin to do this."

func (companyMemberKind) CheckPlan(ctx context.Context, s *session.Session, change *lifecycle.Change[models.CompanyMember]) {
	prior, planned := change.Prior, change.Planned
	if change.Writes("company_id") {
		checkAdmin(ctx, s, planned.CompanyID, "Cannot invite people to the company", change.Diagnostics)
	}
	switch {
	case prior == nil:
	case change.Replaces():
		warnKeysStillWork(prior, change.Diagnostics)
	case change.Writes("role") && planned.Role.ValueString() == rules.RoleUser && s.Client.SignsInAs(address(prior.Email)) && !s.ReportOnly:
		change.Diagnostics.AddAttributeError(path.Root("role"), fmt.Sprintf("Cannot demote company member %q", address(prior.Email)),
			"The provider signs in as this person, and could not manage the company afterwards."+anotherAdminAdvice)
	}
}

func (companyMemberKind) CheckDelete(_ context.Context, _ *session.Session, change *lifecycle.Change[models.CompanyMember]) {
	warnKeysStillWork(change.Prior, change.Diagnostics)
}

func warnKeysStillWork(member *models.CompanyMember, diags *diag.Diagnostics) {
	if member.Status.ValueString() == models.StatusActive {
		diags.AddWarning(fmt.Sprintf("API keys that %q made still work after they are removed", address(member.Email)),
			"Envai does not revoke a person's keys when they leave a company. Revoke or replace every key that they made or have seen.")
	}
}

func (companyMemberKind) RefuseDestroy(_ context.Context, s *session.Session, member *models.CompanyMember) string {
	if s == nil || !s.Client.SignsInAs(address(member.Email)) {
		return ""
	}
	return "The provider signs in as this person, and would be locked out of the company." + anotherAdminAdvice +
		" To stop managing the membership instead, use a `removed` block with destroy = false, or `terraform state rm`."
}

func companyMemberSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A person in a company. Creating it sends an invitation by email, and they become a member when they accept. " +
			"An invitation that expires is sent again by the next apply. Destroying it revokes the invitation or removes the member; " +
			"API keys that they made keep working." + needsAdminLogin,
		Attributes: map[string]schema.Attribute{
			"id":         idAttribute("The company's id and the address, joined by a colon."),
			"company_id": companyIDArgument("The company. Changing this replaces the resource."),
			"email":      emailArgument(),
			"role": schema.StringAttribute{
				MarkdownDescription: descriptions.MemberRole + " " +
					"Changing the role of an invited person revokes the invitation and sends a new one.",
				Required:   true,
				Validators: []validator.String{stringvalidator.OneOf(rules.RoleUser, rules.RoleAdmin)},
			},
			"status":  schema.StringAttribute{MarkdownDescription: "`invited`, or `active` once the person has accepted.", Computed: true},
			"user_id": idAttribute(descriptions.MemberUserID + " Null until they accept."),
		},
	}
}
