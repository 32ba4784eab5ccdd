package sandbox

import (
	"encoding/json"
	"net/http"
	"slices"
)

const (
	primary  = "primary"
	subagent = "subagent"
)

type agent struct {
	record
	name, mode, systemPrompt          string
	description, model                *string
	builtInTools, externalTools       []toolRef
	permissions, config               json.RawMessage
	canWriteKnowledge, canWriteSkills bool

	leads, serves map[*team]bool // the teams that it orchestrates, and is a member of
}

// toolRef keeps the whole reference, since keys besides the name are allowed.
type toolRef struct {
	name string
	sent json.RawMessage
}

func refersToTool(refs []toolRef, tool string) bool {
	return slices.ContainsFunc(refs, func(ref toolRef) bool { return ref.name == tool })
}

func (a *agent) modelOr(fallback string) string {
	if a.model == nil {
		return fallback
	}
	return *a.model
}

func (s *Server) agentView(a *agent) fields {
	return s.owned(&a.record, fields{
		"name": a.name, "mode": a.mode, "system_prompt": a.systemPrompt, "description": a.description, "model": a.model,
		"tools_enabled": s.toolRefsView(a.builtInTools), "external_tools_enabled": s.toolRefsView(a.externalTools),
		"permissions": a.permissions, "config": a.config,
		"can_write_knowledge": a.canWriteKnowledge, "can_write_skills": a.canWriteSkills,
	})
}

func (s *Server) toolRefsView(refs []toolRef) []json.RawMessage {
	view := make([]json.RawMessage, len(refs))
	for i, ref := range refs {
		view[i] = ref.sent
	}
	return shuffled(s, s.quirks.ShuffleToolLists, view)
}

func (s *Server) findAgent(c *call) (*agent, error) {
	return s.agents.find(c, "agent", s.quirks.ForeignForbidden)
}

func (s *Server) listAgents(c *call) (*reply, error) {
	return unordered(s, s.agents.of(c.project), s.agentView)
}

func (s *Server) getAgent(_ *call, a *agent) (*reply, error) {
	return data(http.StatusOK, s.agentView(a)), nil
}

func (s *Server) createAgent(c *call) (*reply, error) {
	empty := s.quirks.stored(object{})
	a := &agent{record: s.newRecord("agt", c), permissions: empty, config: empty, leads: map[*team]bool{}, serves: map[*team]bool{}}
	return s.saveAgent(c, a, http.StatusCreated, "name", "mode", "system_prompt")
}

func (s *Server) updateAgent(c *call, a *agent) (*reply, error) {
	return s.saveAgent(c, a, http.StatusOK)
}

func (s *Server) saveAgent(c *call, a *agent, status int, required ...string) (*reply, error) {
	f, err := s.cleanForm(c)
	if err != nil {
		return nil, err
	}
	next := *a
	f.require(required...)
	if f.text("name", maxName, &next.name) {
		s.agents.refuseTaken(f, a, next.name, s.quirks)
	}
	f.oneOf("mode", &next.mode, primary, subagent)
	if next.mode != a.mode && len(a.leads)+len(a.serves) > 0 && s.quirks.ModeChangeBlocked {
		f.refuse("mode", "cannot change while a team uses the agent")
	}
	if f.text("system_prompt", unlimited, &next.systemPrompt) {
		if next.systemPrompt = s.quirks.trim(next.systemPrompt); next.systemPrompt == "" {
			f.refuse("system_prompt", "must not be blank")
		}
	}
	f.nullableText("description", maxDescription, &next.description)
	if f.nullableText("model", maxName, &next.model) && next.model != nil && !s.hasModel(*next.model) {
		f.refuse("model", "must name an available model")
	}
	s.readToolRefs(f, "tools_enabled", &next.builtInTools, func(name string) bool {
		return s.isBuiltIn(name) || name == "read_wiki"
	})
	s.readToolRefs(f, "external_tools_enabled", &next.externalTools, func(name string) bool {
		_, registered := s.tools.byName(c.project, name)
		return registered
	})
	if permissions, ok := typed[object](f, "permissions", "an object"); ok {
		next.permissions = s.quirks.stored(permissions)
	}
	if config, ok := typed[object](f, "config", "an object"); ok {
		if hasKey(config, "max_tokens") {
			f.refuse("config", "must not hold max_tokens")
		}
		next.config = s.quirks.stored(s.quirks.knownConfig(config))
	}
	f.boolean("can_write_knowledge", &next.canWriteKnowledge)
	f.boolean("can_write_skills", &next.canWriteSkills)
	if err := f.err(); err != nil {
		return nil, err
	}
	next.updatedAt = s.now()
	*a = next
	s.agents.put(a, a.name)
	return data(status, s.agentView(a)), nil
}

func (s *Server) readToolRefs(f *form, name string, into *[]toolRef, exists func(tool string) bool) {
	var refs []toolRef
	sent := f.objects(name, func(item *form) {
		ref := toolRef{sent: s.quirks.stored(item.input)}
		item.require("name")
		if item.text("name", maxName, &ref.name) && s.quirks.UnknownToolsRefused && !exists(ref.name) {
			item.refuse("name", "must name a tool that exists")
		}
		refs = append(refs, ref)
	})
	if sent {
		*into = refs
	}
}

// hasKey reports whether a JSON value has the key at any depth.
func hasKey(tree any, key string) (found bool) {
	rewrite(tree, func(value any) any {
		if o, ok := value.(object); ok && !found {
			_, found = o.get(key)
		}
		return value
	})
	return found
}

func (s *Server) deleteAgent(_ *call, a *agent) (*reply, error) {
	switch {
	case len(a.leads) > 0:
		return nil, invalid("agent", "The agent orchestrates a team.")
	case len(a.serves) > 0 && s.quirks.MemberDeleteBlocked:
		return nil, invalid("agent", "The agent is a member of a team.")
	}
	for t := range a.serves {
		t.members = slices.DeleteFunc(t.members, func(m member) bool { return m.agent == a })
	}
	s.agents.remove(a)
	return noContent(), nil
}

// knownConfig is an agent's config on a server that gives it a fixed shape.
func (q Quirks) knownConfig(config object) object {
	if q.UnknownConfigDropped {
		config = slices.DeleteFunc(config, func(p property) bool {
			return !slices.Contains([]string{"temperature", "top_p", "timeout_seconds"}, p.key)
		})
	}
	if _, has := config.get("top_p"); q.ConfigDefaultsAdded && !has {
		config = append(config, property{key: "top_p"})
	}
	return config
}
