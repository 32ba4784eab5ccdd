package inventory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
)

// ProjectMember is a person who is assigned to a project, or is waiting to be.
type ProjectMember struct {
	ProjectID, CompanyID, Email string
	// UserID is empty until the person has joined the company.
	UserID   string
	Assigned bool
}

// ProjectMemberView says who counts as a project's member. Envai stores only
// assignments, so a person who is waiting for one is found in the company instead.
type ProjectMemberView int

const (
	// Assigned has the people who are assigned to the project.
	Assigned ProjectMemberView = iota
	// AssignedOrInvited also has those who are invited to the company.
	AssignedOrInvited
	// WholeCompany also has the company's other members.
	WholeCompany

	projectMemberViews
)

// ProjectMembers returns the members of a project, by normalized email address. A deleted project has none.
func (a *Administration) ProjectMembers(projectID string, view ProjectMemberView) *Collection[ProjectMember] {
	email := func(m ProjectMember) string { return m.Email }
	return a.projectMembers[view].of(projectID, endpoints[ProjectMember]{
		key: email, name: email, uniqueNames: true,
		list: func(ctx context.Context) ([]ProjectMember, error) { return a.listProjectMembers(ctx, projectID, view) },
	})
}

func (a *Administration) listProjectMembers(ctx context.Context, projectID string, view ProjectMemberView) ([]ProjectMember, error) {
	companyID, err := a.locator.CompanyOf(ctx, projectID)
	if err != nil {
		return nil, explainHidingNotFound(err)
	}
	assignments, err := a.client.ListProjectMembers(ctx, projectID)
	if err = a.goneWithProject(ctx, err, projectID, companyID); errors.Is(err, ErrGone) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}

	var people []CompanyMember
	if view != Assigned || slices.ContainsFunc(assignments, func(m envaiclient.Member) bool { return m.Email == "" }) {
		if people, err = a.CompanyMembers(companyID).All(ctx); err != nil {
			return nil, err
		}
	}
	emails := map[string]string{}
	for _, person := range people {
		emails[person.UserID] = person.Email
	}

	var members []ProjectMember
	assigned := map[string]bool{}
	for _, assignment := range assignments {
		email := cmp.Or(rules.NormalizeEmail(assignment.Email), emails[assignment.UserID])
		assigned[email] = true
		members = append(members, ProjectMember{projectID, companyID, email, assignment.UserID, true})
	}
	for _, person := range people {
		inView := view == WholeCompany || view == AssignedOrInvited && person.UserID == ""
		if inView && !assigned[person.Email] && !person.expired {
			members = append(members, ProjectMember{projectID, companyID, person.Email, person.UserID, false})
		}
	}
	return members, nil
}

// invitationWait is how long AddToProject waits for the same apply to invite the person.
const invitationWait = 3 * time.Second

// AddToProject assigns a member of the company. For a person who is only invited it sends nothing.
func (a *Administration) AddToProject(ctx context.Context, projectID, email string) (ProjectMember, error) {
	companyID, err := a.locator.CompanyOf(ctx, projectID)
	if err != nil {
		return ProjectMember{}, explainHidingNotFound(err)
	}
	people := a.CompanyMembers(companyID)
	a.untilInvited.Await(ctx, invitationWait, func() bool {
		keys, err := people.keysNamed(ctx, email, 0)
		return err != nil || len(keys) > 0
	})
	person, err := people.Get(ctx, email)
	if errors.Is(err, ErrGone) {
		return ProjectMember{}, fmt.Errorf("%s is neither a member of the company %s nor invited to it. Check the address, or add an "+
			"envai_company_member and refer to it, as in email = envai_company_member.example.email", email, companyID)
	}
	member := ProjectMember{ProjectID: projectID, CompanyID: companyID, Email: email, UserID: person.UserID}
	if err != nil || member.UserID == "" {
		return member, err
	}
	_, err = a.client.AssignProjectMember(ctx, projectID, member.UserID)
	member.Assigned = true
	if envaiclient.IsConflict(err) && person.Role == rules.RoleAdmin {
		err = fmt.Errorf("%w\n\nThis person is an admin, and so can use every project without being assigned. Remove this resource", err)
	}
	return member, explainHidingNotFound(err)
}
