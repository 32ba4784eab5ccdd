package sandbox

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

var (
	toolName     = regexp.MustCompile(`^[a-z][a-z0-9_]{0,254}$`)
	builtInTools = strings.Fields(`read list stat write execute wiki_read wiki_ls wiki_write
		skill_read skill_list skill_write exa_search exa_contents calculator convert_units
		delegate_task set_chat_title`)
)

type tool struct {
	record
	name           string
	description    *string
	parameters     json.RawMessage
	timeoutSeconds int
}

func (s *Server) isBuiltIn(name string) bool {
	return slices.Contains(builtInTools, name) || name == "cron" && s.generation == Current
}

func (s *Server) toolView(t *tool) fields {
	return s.dated(&t.record, fields{
		"name": t.name, "kind": "client", "description": t.description,
		"parameters": t.parameters, "timeout_seconds": t.timeoutSeconds,
	})
}

func (s *Server) findTool(c *call) (*tool, error) {
	if t, ok := s.tools.byName(c.project, c.PathValue("tool")); ok {
		return t, nil
	}
	return nil, notFound("Tool")
}

func (s *Server) listTools(c *call) (*reply, error) {
	return unordered(s, s.tools.of(c.project), s.toolView)
}

func (s *Server) getTool(_ *call, t *tool) (*reply, error) {
	return data(http.StatusOK, s.toolView(t)), nil
}

func (s *Server) createTool(c *call) (*reply, error) {
	f, err := s.cleanForm(c)
	if err != nil {
		return nil, err
	}
	t := &tool{record: s.newRecord("twl", c), timeoutSeconds: 120}
	f.require("name", "parameters")
	f.oneOf("kind", new(string), "client")
	switch {
	case !f.text("name", maxName, &t.name):
	case !toolName.MatchString(t.name):
		f.refuse("name", "must match %s", toolName)
	case s.isBuiltIn(t.name):
		f.refuse("name", "is reserved")
	default:
		s.tools.refuseTaken(f, t, t.name, s.quirks)
	}
	return s.saveTool(f, t, http.StatusCreated)
}

func (s *Server) updateTool(c *call, t *tool) (*reply, error) {
	f, err := s.cleanForm(c)
	if err != nil {
		return nil, err
	}
	return s.saveTool(f, t, http.StatusOK)
}

func (s *Server) saveTool(f *form, t *tool, status int) (*reply, error) {
	next := *t
	f.nullableText("description", maxDescription, &next.description)
	f.integer("timeout_seconds", 1, 600, &next.timeoutSeconds)
	if schema, ok := typed[object](f, "parameters", "an object"); ok {
		if root, _ := schema.get("type"); root != "object" {
			f.refuse("parameters", `must be a JSON Schema with "type": "object"`)
		}
		next.parameters = s.quirks.stored(schema)
	}
	if err := f.err(); err != nil {
		return nil, err
	}
	next.updatedAt = s.now()
	*t = next
	s.tools.put(t, t.name)
	return data(status, s.toolView(t)), nil
}

func (s *Server) deleteTool(c *call, t *tool) (*reply, error) {
	if s.quirks.ToolDeleteBlocked {
		for _, a := range s.agents.rows {
			if a.project == c.project && refersToTool(a.externalTools, t.name) {
				return nil, invalid("tool", "The tool is enabled on an agent.")
			}
		}
	}
	s.tools.remove(t)
	return noContent(), nil
}
