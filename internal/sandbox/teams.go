package sandbox

import (
	"net/http"
	"time"
)

type team struct {
	record
	name         string
	description  *string
	orchestrator *agent
	members      []member

	chats        int
	cleanupUntil time.Time // when its last deleted chat stops blocking it
}

type member struct {
	agent    *agent
	role     *string
	position int // in the request that set it
}

func (s *Server) teamView(t *team) fields {
	members := make([]fields, len(t.members))
	for i, m := range t.members {
		position := i
		if s.quirks.MemberPositionGaps {
			position = m.position
		}
		members[i] = fields{"agent_definition_id": m.agent.id, "name": m.agent.name, "position": position, "role": m.role}
	}
	return s.owned(&t.record, fields{
		"name": t.name, "description": t.description, "orchestrator_id": t.orchestrator.id, "members": members,
	})
}

func (s *Server) findTeam(c *call) (*team, error) {
	return s.teams.find(c, "team", s.quirks.ForeignForbidden)
}

func (s *Server) listTeams(c *call) (*reply, error) {
	return unordered(s, s.teams.of(c.project), s.teamView)
}

func (s *Server) getTeam(_ *call, t *team) (*reply, error) {
	return data(http.StatusOK, s.teamView(t)), nil
}

func (s *Server) createTeam(c *call) (*reply, error) {
	return s.saveTeam(c, &team{record: s.newRecord("team", c)}, http.StatusCreated, "name", "orchestrator_id")
}

func (s *Server) updateTeam(c *call, t *team) (*reply, error) {
	return s.saveTeam(c, t, http.StatusOK)
}

func (s *Server) saveTeam(c *call, t *team, status int, required ...string) (*reply, error) {
	f, err := s.cleanForm(c)
	if err != nil {
		return nil, err
	}
	next := *t
	f.require(required...)
	if f.text("name", maxName, &next.name) {
		s.teams.refuseTaken(f, t, next.name, s.quirks)
	}
	f.nullableText("description", maxDescription, &next.description)
	if a := s.readAgent(f, c, "orchestrator_id"); a != nil {
		if next.orchestrator = a; a.mode != primary {
			f.refuse("orchestrator_id", "must name a primary agent")
		}
	}
	if !s.readMembers(f, c, &next) && next.orchestrator != nil && next.orchestrator.serves[t] {
		f.refuse("orchestrator_id", "must not name a member")
	}
	if err := f.err(); err != nil {
		return nil, err
	}
	next.updatedAt = s.now()
	t.releaseAgents()
	*t = next
	t.orchestrator.leads[t] = true
	for _, m := range t.members {
		m.agent.serves[t] = true
	}
	s.teams.put(t, t.name)
	return data(status, s.teamView(t)), nil
}

// readAgent gives the caller's agent that a field names, or nil.
func (s *Server) readAgent(f *form, c *call, name string) *agent {
	var id string
	if !f.text(name, maxName, &id) {
		return nil
	}
	a, ok := s.agents.byID(c.project, id)
	if !ok {
		f.refuse(name, "must name one of your agents")
		return nil
	}
	return a
}

func (s *Server) readMembers(f *form, c *call, t *team) (sent bool) {
	const idField = "agent_definition_id"
	var members []member
	seen := map[*agent]bool{}
	sent = f.objects("members", func(item *form) {
		item.require(idField)
		m := member{agent: s.readAgent(item, c, idField), position: len(members)}
		item.nullableText("role", maxName, &m.role)
		item.refuseUnknown()
		switch {
		case m.agent == nil:
		case m.agent == t.orchestrator:
			item.refuse(idField, "must not name the orchestrator")
		case seen[m.agent]:
			item.refuse(idField, "has a duplicate value")
		case m.agent.mode != subagent && s.quirks.SubagentMembersOnly:
			item.refuse(idField, "must name a subagent")
		}
		seen[m.agent] = true
		members = append(members, m)
	})
	if sent {
		t.members = members
	}
	return sent
}

func (t *team) releaseAgents() {
	if t.orchestrator != nil {
		delete(t.orchestrator.leads, t)
	}
	for _, m := range t.members {
		delete(m.agent.serves, t)
	}
}

func (s *Server) deleteTeam(_ *call, t *team) (*reply, error) {
	if t.chats > 0 || s.now().Before(t.cleanupUntil) {
		return nil, invalid("team", "The team has chats.")
	}
	t.releaseAgents()
	s.teams.remove(t)
	return noContent(), nil
}
