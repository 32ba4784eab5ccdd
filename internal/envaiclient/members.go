package envaiclient

import (
	"context"
	"time"
)

// Member is a person in a company or, without a role, in a project.
type Member struct {
	UserID string `json:"user_id"`
	// Name and Email are empty if the server does not give them.
	Name  string `json:"name"`
	Email string `json:"email"`
	Role  string `json:"role"`
}

func (m Member) hasRequiredFields() bool { return m.UserID != "" }
func (m Member) key() string             { return m.UserID }

// ListCompanyMembers returns every member of a company. Only its admins may read them.
func (c *Client) ListCompanyMembers(ctx context.Context, companyID string) ([]Member, error) {
	return wholeList[Member](ctx, c, c.adminCall("listCompanyMembers", "GET /companies/{}/members", companyID))
}

// SetCompanyMemberRole changes a member's role.
func (c *Client) SetCompanyMemberRole(ctx context.Context, companyID, userID, role string) (Member, error) {
	return callForObject[Member](ctx, c, c.adminCall("updateCompanyMember", "PUT /companies/{}/members/{}", companyID, userID).
		json(map[string]string{"role": role}))
}

// RemoveCompanyMember removes a person from a company and all its projects.
func (c *Client) RemoveCompanyMember(ctx context.Context, companyID, userID string) error {
	return c.noContent(ctx, c.adminCall("deleteCompanyMember", "DELETE /companies/{}/members/{}", companyID, userID))
}

// ListProjectMembers returns everybody who is assigned to a project. Only the company's admins may read them.
func (c *Client) ListProjectMembers(ctx context.Context, projectID string) ([]Member, error) {
	return wholeList[Member](ctx, c, c.adminCall("listProjectMembers", "GET /projects/{}/members", projectID))
}

// AssignProjectMember gives a member of the company access to a project.
func (c *Client) AssignProjectMember(ctx context.Context, projectID, userID string) (Member, error) {
	return callForObject[Member](ctx, c, c.adminCall("assignProjectMember", "PUT /projects/{}/members/{}", projectID, userID))
}

// UnassignProjectMember undoes AssignProjectMember.
func (c *Client) UnassignProjectMember(ctx context.Context, projectID, userID string) error {
	return c.noContent(ctx, c.adminCall("unassignProjectMember", "DELETE /projects/{}/members/{}", projectID, userID))
}

// Invitation asks a person, by email, to join a company.
type Invitation struct {
	ID    string `json:"id"`
	Email string `json:"email"`
	Role  string `json:"role"`
	// Status is pending, accepted, revoked or expired. It may stay pending after ExpiresAt.
	Status          string     `json:"status"`
	ExpiresAt       *time.Time `json:"expires_at"`
	InvitedByUserID string     `json:"invited_by_user_id"`
	CreatedAt       time.Time  `json:"created_at"`
	AcceptedUserID  string     `json:"accepted_user_id"`
}

func (i Invitation) hasRequiredFields() bool { return i.ID != "" }
func (i Invitation) key() string             { return i.ID }

// ListInvitations returns every invitation of a company, whatever its status.
func (c *Client) ListInvitations(ctx context.Context, companyID string) ([]Invitation, error) {
	return wholeList[Invitation](ctx, c, c.adminCall("listCompanyInvitations", "GET /companies/{}/invitations", companyID))
}

// Invite sends an invitation.
func (c *Client) Invite(ctx context.Context, companyID, email, role string) (Invitation, error) {
	return callForObject[Invitation](ctx, c, c.adminCall("inviteCompanyMember", "POST /companies/{}/invitations", companyID).
		json(map[string]string{"email": email, "role": role}))
}

// RevokeInvitation ends a pending invitation.
func (c *Client) RevokeInvitation(ctx context.Context, companyID, id string) error {
	return c.noContent(ctx, c.adminCall("deleteCompanyInvitation", "DELETE /companies/{}/invitations/{}", companyID, id))
}
