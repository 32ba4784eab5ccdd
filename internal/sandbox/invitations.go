package sandbox

import (
	"net/http"
	"net/mail"
	"slices"
	"time"
)

const (
	invitationLifetime = 7 * day

	invitationPending  = "pending"
	invitationAccepted = "accepted"
	invitationRevoked  = "revoked"
	invitationExpired  = "expired"
)

// invitation asks a person to join a company. Its record's createdBy is the inviter.
type invitation struct {
	record
	email, role string
	status      string // stays pending after expiresAt; see invitationStatus
	expiresAt   time.Time
	acceptedBy  string
	acceptedAt  time.Time
}

// invitationStatus is the status that the API reports.
func (s *Server) invitationStatus(co *company, inv *invitation) string {
	switch {
	case inv.status != invitationPending:
		return inv.status
	case !s.now().Before(inv.expiresAt) && !s.quirks.ExpiredInvitationsPending:
		return invitationExpired
	case !co.isAdmin(inv.createdBy) && s.quirks.OrphanedInvitationsRevoked:
		return invitationRevoked
	}
	return invitationPending
}

// acceptable reports whether the invitee can still use the invitation, whatever its status says.
func (s *Server) acceptable(co *company, inv *invitation) bool {
	return inv.status == invitationPending && s.now().Before(inv.expiresAt) && co.isAdmin(inv.createdBy)
}

func (s *Server) invitationView(co *company, inv *invitation) fields {
	return s.dated(&inv.record, fields{
		"company_id": co.id, "email": inv.email, "role": inv.role, "status": s.invitationStatus(co, inv),
		"expires_at": s.timestamp(inv.expiresAt), "invited_by_user_id": orNull(inv.createdBy),
		"accepted_user_id": orNull(inv.acceptedBy), "accepted_at": s.timestamp(inv.acceptedAt),
	})
}

func (s *Server) listInvitations(c *call, co *company) (*reply, error) {
	listed := co.invitations
	switch c.URL.Query().Get("exclude_accepted") {
	case "", "0":
	case "1":
		listed = slices.DeleteFunc(slices.Clone(listed), func(inv *invitation) bool { return inv.status == invitationAccepted })
	default:
		return nil, invalid("exclude_accepted", "The exclude_accepted field must be 0 or 1.")
	}
	return unorderedPage(s, c, listed, func(inv *invitation) fields { return s.invitationView(co, inv) })
}

func isEmail(text string) bool {
	address, err := mail.ParseAddress(text)
	return err == nil && address.Address == text
}

func (s *Server) createInvitation(c *call, co *company) (*reply, error) {
	f, err := s.cleanForm(c)
	if err != nil {
		return nil, err
	}
	inv := &invitation{record: s.newRecord("inv", c), status: invitationPending, expiresAt: s.now().Add(invitationLifetime)}
	f.require("email", "role")
	f.oneOf("role", &inv.role, roleUser, roleAdmin)
	if f.text("email", maxName, &inv.email) {
		if inv.email = normalizeEmail(inv.email); !isEmail(inv.email) {
			f.refuse("email", "must be a valid email address")
		}
	}
	if err := f.err(); err != nil {
		return nil, err
	}
	if err := s.refuseRepeatedInvitation(co, inv.email); err != nil {
		return nil, err
	}
	co.invitations = append(co.invitations, inv)
	return data(http.StatusCreated, s.invitationView(co, inv)), nil
}

func (s *Server) refuseRepeatedInvitation(co *company, email string) error {
	if s.quirks.RepeatedInvitationsAllowed {
		return nil
	}
	if p := s.personByEmail(email); p != nil && co.members.find(p.id) != nil {
		return conflict("", "This person is already a member.")
	}
	for _, inv := range co.invitations {
		if inv.email == email && s.invitationStatus(co, inv) == invitationPending {
			return conflict("", "This address already has a pending invitation.")
		}
	}
	return nil
}

func (s *Server) revokeInvitation(c *call, co *company) (*reply, error) {
	i := slices.IndexFunc(co.invitations, func(inv *invitation) bool { return inv.id == c.PathValue("invitation") })
	if i < 0 {
		return nil, notFound("Invitation")
	}
	inv := co.invitations[i]
	if s.invitationStatus(co, inv) != invitationPending {
		return nil, conflict("", "Only a pending invitation can be revoked.")
	}
	inv.status, inv.updatedAt = invitationRevoked, s.now()
	return noContent(), nil
}

// accept plays an invitee who follows every invitation that still works. It returns nil if none does.
func (s *Server) accept(email string) *person {
	var invitee *person
	for _, co := range s.companies {
		for _, inv := range co.invitations {
			if inv.email == normalizeEmail(email) && s.acceptable(co, inv) {
				invitee = s.register(email)
				inv.status, inv.acceptedBy, inv.acceptedAt, inv.updatedAt = invitationAccepted, invitee.id, s.now(), s.now()
				s.join(co, invitee, inv.role)
			}
		}
	}
	return invitee
}
