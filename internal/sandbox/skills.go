package sandbox

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
)

const maxSkillLength = 65535

var (
	skillName      = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,63}$`)
	reservedSkills = strings.Fields("filesystem read_wiki read_skills memory execute server_tools write_wiki create_skills")
)

type skill struct {
	record
	name, content string
	description   *string
}

func (s *Server) skillView(k *skill) fields {
	return s.owned(&k.record, fields{"name": k.name, "content": k.content, "description": k.description})
}

func (s *Server) findProject(c *call) (*project, error) {
	switch {
	case c.PathValue("project") == c.project.id:
		return c.project, nil
	case s.quirks.ForeignForbidden:
		return nil, forbidden("These credentials do not give access to that project.")
	default:
		return nil, notFound("Project")
	}
}

func (s *Server) findSkill(c *call) (*skill, error) {
	if _, err := s.findProject(c); err != nil {
		return nil, err
	}
	return s.skills.find(c, "skill", false)
}

func (s *Server) listSkills(_ *call, p *project) (*reply, error) {
	skills := s.skills.of(p)
	slices.SortFunc(skills, func(a, b *skill) int { return strings.Compare(a.name, b.name) })
	return data(http.StatusOK, views(skills, s.skillView)), nil
}

func (s *Server) getSkill(_ *call, k *skill) (*reply, error) {
	return data(http.StatusOK, s.skillView(k)), nil
}

func (s *Server) createSkill(c *call, _ *project) (*reply, error) {
	return s.saveSkill(c, &skill{record: s.newRecord("psk", c)}, http.StatusCreated, "name", "content")
}

func (s *Server) updateSkill(c *call, k *skill) (*reply, error) {
	return s.saveSkill(c, k, http.StatusOK)
}

func (s *Server) saveSkill(c *call, k *skill, status int, required ...string) (*reply, error) {
	f, err := s.cleanForm(c, "content")
	if err != nil {
		return nil, err
	}
	next := *k
	f.require(required...)
	switch {
	case !f.text("name", maxName, &next.name):
	case !skillName.MatchString(next.name):
		f.refuse("name", "must match %s", skillName)
	case slices.Contains(reservedSkills, next.name):
		f.refuse("name", "is reserved")
	default:
		s.skills.refuseTaken(f, k, next.name, s.quirks)
	}
	if f.nullableText("description", maxDescription, &next.description); next.description != nil && strings.Contains(*next.description, "\x00") {
		f.refuse("description", "must not hold NUL")
	}
	switch {
	case !f.text("content", maxSkillLength, &next.content):
	case strings.Contains(next.content, "\x00") || s.quirks.trim(next.content) == "":
		f.refuse("content", "must not be blank or hold NUL")
	case len(next.content) > maxSkillLength && s.quirks.SkillLimitInBytes:
		f.refuse("content", "must not be larger than %d bytes", maxSkillLength)
	}
	if err := f.err(); err != nil {
		return nil, err
	}
	next.updatedAt = s.now()
	*k = next
	s.skills.put(k, k.name)
	return data(status, s.skillView(k)), nil
}

func (s *Server) deleteSkill(_ *call, k *skill) (*reply, error) {
	s.skills.remove(k)
	return noContent(), nil
}
