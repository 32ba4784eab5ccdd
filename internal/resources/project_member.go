package resources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
)

type projectMemberWrite = lifecycle.Write[models.ProjectMember, inventory.ProjectMember]

type projectMemberKind struct{}

func (projectMemberKind) Describe() lifecycle.Description {
	return lifecycle.Description{
		TypeName:        "envai_project_member",
		Noun:            "project member",
		Schema:          projectMemberSchema(),
		InCompany:       true,
		Identity:        []string{"project_id", "email"},
		Name:            "email",
		NormalizeKey:    rules.NormalizeEmail,
		AlreadyExists:   "this person is already assigned to the project",
		RequiresReplace: []string{"project_id", "email"},
		UpdatedComputed: []string{"status"},
	}
}

func isPending(member *models.ProjectMember) bool {
	return member.Status.ValueString() == models.StatusPending
}

// Collection depends on the status. An active member exists while they are
// assigned, and a pending one while they are in the company or invited to it.
func (projectMemberKind) Collection(s *session.Session, member *models.ProjectMember) *inventory.Collection[inventory.ProjectMember] {
	rememberCompany(s, member.ProjectID, member.CompanyID, member.ID)
	view := inventory.Assigned
	switch {
	case isPending(member):
		view = inventory.WholeCompany
	case member.Status.IsNull(): // an import
		view = inventory.AssignedOrInvited
	}
	return s.Administration.ProjectMembers(member.ProjectID.ValueString(), view)
}

func (projectMemberKind) Model(member inventory.ProjectMember) models.ProjectMember {
	return models.FromProjectMember(member)
}

// AbsenceIsNotDrift is true for a pending member, who disappears when their invitation
// expires.
func (projectMemberKind) AbsenceIsNotDrift(prior *models.ProjectMember) bool { return isPending(prior) }

// ModifyPlan assigns a pending member once a refresh has found their user id.
func (projectMemberKind) ModifyPlan(_ context.Context, change *lifecycle.Change[models.ProjectMember]) {
	if change.Replaces() {
		change.Planned.Status = types.StringUnknown() // The old status would choose the wrong Collection.
	} else if change.Prior != nil && isPending(change.Prior) && !change.Prior.UserID.IsNull() {
		change.Planned.Status = types.StringValue(models.StatusActive)
	}
}

func (projectMemberKind) CheckPlan(ctx context.Context, s *session.Session, change *lifecycle.Change[models.ProjectMember]) {
	if change.Writes("project_id") {
		checkProjectAdmin(ctx, s, change.Planned.ProjectID, "Cannot assign people to the project", change.Diagnostics)
	}
}

func (projectMemberKind) Create(ctx context.Context, s *session.Session, write projectMemberWrite) (inventory.ProjectMember, error) {
	return s.Administration.AddToProject(ctx, write.Planned.ProjectID.ValueString(), address(write.Planned.Email))
}

func (projectMemberKind) Update(ctx context.Context, s *session.Session, write projectMemberWrite) (inventory.ProjectMember, error) {
	return s.Administration.AddToProject(ctx, write.Current.ProjectID, write.Current.Email)
}

func (k projectMemberKind) Delete(ctx context.Context, s *session.Session, prior *models.ProjectMember) error {
	member, err := k.Collection(s, prior).Get(ctx, address(prior.Email))
	if err != nil || !member.Assigned {
		return err
	}
	return inventory.ExplainAdminRefusal(s.Client.UnassignProjectMember(ctx, member.ProjectID, member.UserID))
}

func projectMemberSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Gives a member of the company access to one project, where they can edit everything and manage all keys. " +
			"A person who is only invited is `pending`, and the first apply after they accept assigns them. " +
			"Admins need no assignment." + needsAdminLogin,
		Attributes: map[string]schema.Attribute{
			"id":         idAttribute("The project's id and the address, joined by a colon."),
			"project_id": requiredProjectID("The project. Changing this replaces the resource."),
			"company_id": recordedCompanyID(),
			"email":      emailArgument(),
			"status":     schema.StringAttribute{MarkdownDescription: "`pending`, or `active` once the person is assigned.", Computed: true},
			"user_id":    idAttribute(descriptions.MemberUserID + " Null until they join the company."),
		},
	}
}
