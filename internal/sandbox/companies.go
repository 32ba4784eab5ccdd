package sandbox

import (
	"net/http"
	"slices"
)

// company owns projects, and pays for them from one wallet.
type company struct {
	record
	name        string
	members     roster
	invitations []*invitation
	spent       string // euros, by all its projects, deleted ones too
}

func (co *company) isAdmin(userID string) bool {
	m := co.members.find(userID)
	return m != nil && m.role == roleAdmin
}

func (co *company) isLastAdmin(userID string) bool {
	return co.isAdmin(userID) &&
		!slices.ContainsFunc(co.members, func(m *membership) bool { return m.role == roleAdmin && m.userID != userID })
}

func adminOnly() *reply { return forbidden("This action needs the admin role in the company.") }

// findCompany hides a company from everybody but its members.
func (s *Server) findCompany(c *call) (*company, error) {
	co := s.companies[c.PathValue("company")]
	if co == nil || co.members.find(c.person.id) == nil {
		return nil, notFound("Company")
	}
	return co, nil
}

func (s *Server) findCompanyAsAdmin(c *call) (*company, error) {
	co, err := s.findCompany(c)
	if err == nil && !co.isAdmin(c.person.id) {
		return nil, adminOnly()
	}
	return co, err
}

func (s *Server) companyView(c *call, co *company) fields {
	view := fields{"name": co.name, "created_by_user_id": orNull(co.createdBy), "role": co.members.find(c.person.id).role}
	if s.quirks.CompanyRoleNull {
		view["role"] = nil
	}
	return s.dated(&co.record, view)
}

func (s *Server) listCompanies(c *call) (*reply, error) {
	var joined []*company
	for _, co := range s.companies {
		if co.members.find(c.person.id) != nil {
			joined = append(joined, co)
		}
	}
	return unorderedPage(s, c, oldestFirst(joined), func(co *company) fields { return s.companyView(c, co) })
}

func (s *Server) getCompany(c *call, co *company) (*reply, error) {
	return data(http.StatusOK, s.companyView(c, co)), nil
}

func (s *Server) memberView(co *company, m *membership) fields {
	view := s.membershipView(m)
	view["company_id"], view["role"] = co.id, m.role
	return view
}

func (s *Server) listMembers(c *call, co *company) (*reply, error) {
	return unorderedPage(s, c, co.members, func(m *membership) fields { return s.memberView(co, m) })
}

func lastAdmin() *reply { return conflict("", "A company must keep at least one admin.") }

func (s *Server) updateMember(c *call, co *company) (*reply, error) {
	m := co.members.find(c.PathValue("user"))
	if m == nil {
		return nil, notFound("Member")
	}
	f, err := s.cleanForm(c)
	if err != nil {
		return nil, err
	}
	var role string
	f.require("role")
	f.oneOf("role", &role, roleUser, roleAdmin)
	if err := f.err(); err != nil {
		return nil, err
	}
	if role != roleAdmin && co.isLastAdmin(m.userID) {
		return nil, lastAdmin()
	}
	m.role, m.updatedAt = role, s.now()
	return data(http.StatusOK, s.memberView(co, m)), nil
}

func (s *Server) deleteMember(c *call, co *company) (*reply, error) {
	switch userID := c.PathValue("user"); {
	case co.members.find(userID) == nil:
		return nil, notFound("Member")
	case co.isLastAdmin(userID):
		return nil, lastAdmin()
	default:
		s.removeMember(co, userID)
		return noContent(), nil
	}
}

// join makes a person a member, or changes the role that they have.
func (s *Server) join(co *company, p *person, role string) {
	if m := co.members.find(p.id); m != nil {
		m.role = role
		return
	}
	co.members = append(co.members, &membership{record: s.newRecord("cmb", &call{}), userID: p.id, role: role})
}

// removeMember also ends the person's assignments. The keys that they made keep working.
func (s *Server) removeMember(co *company, userID string) {
	co.members.remove(userID)
	for _, p := range s.projects {
		if p.companyID == co.id {
			p.assigned.remove(userID)
		}
	}
}

// unorderedPage answers with a page of a list whose order the contract does not give.
// The order stays the same between requests, or no client could read every page.
func unorderedPage[T any](s *Server, c *call, rows []T, view func(T) fields) (*reply, error) {
	if s.quirks.ShuffleLists {
		rows = slices.Clone(rows)
		slices.Reverse(rows)
	}
	return page(c, rows, defaultPageSize, view)
}
