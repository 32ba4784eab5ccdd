package sandbox

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
)

const (
	roleUser  = "user"
	roleAdmin = "admin"
)

// person is somebody who can sign in.
type person struct {
	id, name, email, password string
}

// membership joins a person to a company, with a role, or to a project, without one.
type membership struct {
	record
	userID string
	role   string
}

// roster lists memberships, oldest first.
type roster []*membership

func (r roster) find(userID string) *membership {
	if i := slices.IndexFunc(r, func(m *membership) bool { return m.userID == userID }); i >= 0 {
		return r[i]
	}
	return nil
}

func (r *roster) remove(userID string) {
	*r = slices.DeleteFunc(*r, func(m *membership) bool { return m.userID == userID })
}

func normalizeEmail(email string) string { return strings.ToLower(strings.TrimSpace(email)) }

func (s *Server) personByEmail(email string) *person {
	email = normalizeEmail(email)
	for _, p := range s.people {
		if p.email == email {
			return p
		}
	}
	return nil
}

// register returns the person with this address, and makes their account if they have none.
func (s *Server) register(email string) *person {
	if p := s.personByEmail(email); p != nil {
		return p
	}
	email = normalizeEmail(email)
	name, _, _ := strings.Cut(email, "@")
	p := &person{id: s.newID("usr"), name: name, email: email, password: rand.Text()}
	s.people[p.id] = p
	return p
}

func (s *Server) userView(p *person) fields {
	return fields{
		"id": p.id, "name": p.name, "email": p.email,
		"email_verified": true, "email_verified_at": s.timestamp(epoch), "is_super_admin": false,
	}
}

func (s *Server) me(c *call) (*reply, error) {
	return data(http.StatusOK, s.userView(c.person)), nil
}

func (s *Server) membershipView(m *membership) fields {
	p := s.people[m.userID]
	view := fields{"user_id": p.id, "name": p.name, "email": p.email}
	if s.quirks.MemberEmailsNull {
		view["name"], view["email"] = nil, nil
	}
	return s.dated(&m.record, view)
}
