package inventory

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
)

const (
	invitationPending = "pending"
	invitationRevoked = "revoked"
	invitationExpired = "expired"
)

// CompanyMember is a person who is in a company, or is invited to it.
type CompanyMember struct {
	CompanyID, Email, Role string
	// UserID is empty until the person accepts.
	UserID string
	// DoubtfulInviter is the id of an inviter who is not listed as an admin. The
	// invitation then no longer works, unless they are a super admin.
	DoubtfulInviter string

	expired bool
	// pendingInvitations are those that the server would revoke, expired or not.
	pendingInvitations []string
}

// CompanyMembers returns the members and the invited people of a company, by normalized email address.
func (a *Administration) CompanyMembers(companyID string) *Collection[CompanyMember] {
	email := func(m CompanyMember) string { return m.Email }
	expired := func(m CompanyMember) bool { return m.expired }
	return a.companyMembers.of(companyID, endpoints[CompanyMember]{
		key: email, name: email, uniqueNames: true, expired: expired,
		list: func(ctx context.Context) ([]CompanyMember, error) {
			// Invitations come first, so that a person who accepts between the two calls is not missed.
			invitations, err := a.client.ListInvitations(ctx, companyID)
			if err != nil {
				return nil, explainHidingNotFound(err)
			}
			members, err := a.client.ListCompanyMembers(ctx, companyID)
			return mergeMembers(companyID, members, invitations, time.Now()), explainHidingNotFound(err)
		},
	})
}

func mergeMembers(companyID string, members []envaiclient.Member, invitations []envaiclient.Invitation, now time.Time) []CompanyMember {
	admins := map[string]bool{}
	for _, member := range members {
		admins[member.UserID] = member.Role == rules.RoleAdmin
	}
	slices.SortFunc(invitations, func(a, b envaiclient.Invitation) int {
		return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.ID, b.ID))
	})

	people, pending, acceptedAs := map[string]CompanyMember{}, map[string][]string{}, map[string]string{}
	for _, invitation := range invitations {
		email := rules.NormalizeEmail(invitation.Email)
		acceptedAs[invitation.AcceptedUserID] = email
		if invitation.Status == invitationPending {
			pending[email] = append(pending[email], invitation.ID)
		}
		pastDate := invitation.ExpiresAt != nil && !now.Before(*invitation.ExpiresAt)
		switch earlier, ok := people[email]; {
		case invitation.Status == invitationPending && !pastDate:
			invited := CompanyMember{Role: invitation.Role}
			if !admins[invitation.InvitedByUserID] {
				invited.DoubtfulInviter = invitation.InvitedByUserID
			}
			people[email] = invited
		case ok && !earlier.expired: // An older invitation still works.
		case invitation.Status == invitationPending, invitation.Status == invitationExpired:
			people[email] = CompanyMember{expired: true}
		default:
			delete(people, email)
		}
	}
	for _, member := range members {
		// The server need not give a member's address, but their invitation has it.
		if email := cmp.Or(rules.NormalizeEmail(member.Email), acceptedAs[member.UserID]); email != "" {
			people[email] = CompanyMember{Role: member.Role, UserID: member.UserID}
		}
	}
	for email, person := range people {
		person.CompanyID, person.Email, person.pendingInvitations = companyID, email, pending[email]
		people[email] = person
	}
	return slices.Collect(maps.Values(people))
}

// Invite sends an invitation. It first revokes any older one that the server
// still lists as pending, which could otherwise block or outlive the new one.
func (a *Administration) Invite(ctx context.Context, companyID, email, role string) (CompanyMember, error) {
	known, _ := a.CompanyMembers(companyID).lookup(email)
	if err := a.revokeInvitations(ctx, known.object); err != nil {
		return CompanyMember{}, err
	}
	invitation, err := a.client.Invite(ctx, companyID, email, role)
	if err != nil && len(known.object.pendingInvitations) > 0 {
		err = fmt.Errorf("the earlier invitation is revoked, and the new one failed: %w", err)
	}
	return CompanyMember{CompanyID: companyID, Email: email, Role: invitation.Role, pendingInvitations: []string{invitation.ID}}, explainHidingNotFound(err)
}

// SetRole changes a member's role. An invitation cannot be changed, so it is revoked and sent again.
func (a *Administration) SetRole(ctx context.Context, member CompanyMember, role string) (CompanyMember, error) {
	if member.UserID == "" {
		return a.Invite(ctx, member.CompanyID, member.Email, role)
	}
	updated, err := a.client.SetCompanyMemberRole(ctx, member.CompanyID, member.UserID, role)
	member.Role = updated.Role
	return member, explainHidingNotFound(err)
}

// RemoveFromCompany revokes a person's invitations and, if they are a member, removes them.
func (a *Administration) RemoveFromCompany(ctx context.Context, member CompanyMember) error {
	if err := a.revokeInvitations(ctx, member); err != nil || member.UserID == "" {
		return err
	}
	return explainHidingNotFound(a.client.RemoveCompanyMember(ctx, member.CompanyID, member.UserID))
}

func (a *Administration) revokeInvitations(ctx context.Context, member CompanyMember) error {
	for _, id := range member.pendingInvitations {
		failure := a.client.RevokeInvitation(ctx, member.CompanyID, id)
		if failure == nil {
			continue
		}
		// The reply may have been lost, or the invitation may have ended by itself.
		invitations, _ := a.client.ListInvitations(ctx, member.CompanyID)
		if !slices.ContainsFunc(invitations, func(invitation envaiclient.Invitation) bool {
			return invitation.ID == id && (invitation.Status == invitationRevoked || invitation.Status == invitationExpired)
		}) {
			return fmt.Errorf("cannot revoke the invitation %s. If it has just been accepted, make a new plan: %w", id, explainHidingNotFound(failure))
		}
	}
	return nil
}
