package sandbox

import (
	"net/http"
	"slices"
)

const maxProjectDescription = 5000

// project is a tenant.
type project struct {
	record
	companyID   string
	name        string
	description *string
	// userID is the person who made the project. On the older API they own its objects.
	userID   string
	assigned roster
	limit    spendLimit
	charges  []charge
	turns    []*turn // kept for accounting when their chats go
}

func (s *Server) addProject(co *company, creatorID, name string) *project {
	p := &project{record: s.newRecord("prj", &call{}), companyID: co.id, userID: creatorID, name: name}
	s.projects = append(s.projects, p)
	return p
}

func (s *Server) projectByID(id string) *project {
	if i := slices.IndexFunc(s.projects, func(p *project) bool { return p.id == id }); i >= 0 {
		return s.projects[i]
	}
	return nil
}

func (s *Server) administers(who *person, p *project) bool {
	return s.companies[p.companyID].isAdmin(who.id)
}

// canSee is false for a nil project.
func (s *Server) canSee(who *person, p *project) bool {
	return p != nil && (s.administers(who, p) || p.assigned.find(who.id) != nil)
}

// findVisibleProject answers alike for a deleted project and for one that the person cannot see.
func (s *Server) findVisibleProject(c *call) (*project, error) {
	if p := s.projectByID(c.PathValue("project")); s.canSee(c.person, p) {
		return p, nil
	}
	return nil, notFound("Project")
}

func (s *Server) findProjectAsAdmin(c *call) (*project, error) {
	p, err := s.findVisibleProject(c)
	if err == nil && !s.administers(c.person, p) {
		return nil, adminOnly()
	}
	return p, err
}

func (s *Server) findEditableProject(c *call) (*project, error) {
	if s.quirks.UsersEditProjects {
		return s.findVisibleProject(c)
	}
	return s.findProjectAsAdmin(c)
}

func (s *Server) projectView(p *project) fields {
	return s.dated(&p.record, fields{"company_id": p.companyID, "name": p.name, "description": p.description})
}

func (s *Server) listProjects(c *call, co *company) (*reply, error) {
	visible := slices.DeleteFunc(slices.Clone(s.projects), func(p *project) bool {
		return p.companyID != co.id || !s.canSee(c.person, p)
	})
	return unorderedPage(s, c, visible, s.projectView)
}

func (s *Server) getProject(_ *call, p *project) (*reply, error) {
	return data(http.StatusOK, s.projectView(p)), nil
}

// readProject returns the name and the description in a request's body.
func (s *Server) readProject(c *call, description *string) (string, *string, error) {
	f, err := s.cleanForm(c)
	if err != nil {
		return "", nil, err
	}
	var name string
	f.require("name")
	f.text("name", maxName, &name)
	f.nullableText("description", maxProjectDescription, &description)
	return name, description, f.err()
}

func (s *Server) createProject(c *call, co *company) (*reply, error) {
	name, description, err := s.readProject(c, nil)
	if err != nil {
		return nil, err
	}
	p := s.addProject(co, c.person.id, name)
	p.description = description
	return data(http.StatusCreated, s.projectView(p)), nil
}

func (s *Server) updateProject(c *call, p *project) (*reply, error) {
	kept := p.description
	if s.quirks.OmittedDescriptionCleared {
		kept = nil
	}
	name, description, err := s.readProject(c, kept)
	if err != nil {
		return nil, err
	}
	p.name, p.description, p.updatedAt = name, description, s.now()
	return s.getProject(c, p)
}

func (s *Server) deleteProject(_ *call, p *project) (*reply, error) {
	for _, ch := range s.chats.of(p) {
		if !s.quirks.BusyProjectsDeleted && s.refuseBusy(ch) != nil {
			return nil, conflict("", "The project has a running turn or an active cron.")
		}
	}
	s.removeProject(p)
	return s.cleanup("project", p.id), nil
}

// removeProject deletes a project with everything in it.
func (s *Server) removeProject(p *project) {
	for _, ch := range s.chats.of(p) {
		if ch.active != nil {
			ch.active.cancel()
		}
		s.removeChat(ch)
	}
	for digest, k := range s.tokens {
		if k.project == p {
			delete(s.tokens, digest)
		}
	}
	s.keys.removeAll(p)
	s.workspaces.removeAll(p)
	s.tools.removeAll(p)
	s.agents.removeAll(p)
	s.teams.removeAll(p)
	s.skills.removeAll(p)
	s.projects = slices.DeleteFunc(s.projects, func(other *project) bool { return other == p })
}

func (s *Server) assignmentView(p *project, m *membership) fields {
	view := s.membershipView(m)
	view["project_id"] = p.id
	return view
}

func (s *Server) listAssignments(c *call, p *project) (*reply, error) {
	return unorderedPage(s, c, p.assigned, func(m *membership) fields { return s.assignmentView(p, m) })
}

func (s *Server) assignMember(c *call, p *project) (*reply, error) {
	userID := c.PathValue("user")
	switch m := s.companies[p.companyID].members.find(userID); {
	case m == nil && s.quirks.AssignStrangerConflict:
		return nil, conflict("", "Only a member of the company can be assigned.")
	case m == nil:
		return nil, notFound("Member")
	case m.role == roleAdmin && s.quirks.AssignAdminConflict:
		return nil, conflict("", "An admin has access to every project.")
	case p.assigned.find(userID) != nil && s.quirks.AssignTwiceConflict:
		return nil, conflict("", "The member is already assigned.")
	}
	return data(http.StatusOK, s.assignmentView(p, s.assign(p, userID))), nil
}

func (s *Server) assign(p *project, userID string) *membership {
	m := p.assigned.find(userID)
	if m == nil {
		m = &membership{record: s.newRecord("pmb", &call{}), userID: userID}
		p.assigned = append(p.assigned, m)
	}
	return m
}

func (s *Server) unassignMember(c *call, p *project) (*reply, error) {
	userID := c.PathValue("user")
	if p.assigned.find(userID) == nil && s.quirks.UnassignTwiceNotFound {
		return nil, notFound("Assignment")
	}
	p.assigned.remove(userID)
	return noContent(), nil
}
