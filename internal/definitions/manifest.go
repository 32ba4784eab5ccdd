package definitions

import (
	"math"
	"slices"

	"terraform-provider-envai/internal/document"
	"terraform-provider-envai/internal/rules"
)

const (
	manifestFile  = "manifest.json"
	formatVersion = "1"
)

var manifestAgentKeys = slices.Concat(agentKeys, []string{"system_prompt", "tools_enabled", "external_tools_enabled"})

// manifest gives the three collections, each an object even if the manifest is
// absent or broken.
func (r *reader) manifest(text *string) (tools, agents, teams document.Field) {
	root := r.faults.Root(manifestFile)
	readable := true
	if text != nil && rules.CleanText(*text) == "" {
		// If an empty file counted as no manifest, a truncated file would destroy every tool and team.
		root.Faultf(`the file is empty; a manifest with no definitions is {"format_version": %q}`, formatVersion)
		readable = false
	} else if text != nil {
		var err error
		root.Value, err = rules.DecodeJSON([]byte(*text))
		if err != nil {
			root.Faultf("%v", err)
			root.Value = nil
		}
		readable = err == nil && root.Record("format_version", "tools", "agents", "teams")
		if version := root.Get("format_version"); readable && version.Value != formatVersion {
			version.MustBe("the text " + document.Quote(formatVersion))
		}
	}
	collection := func(name string) (document.Field, bool) {
		entries := root.Get(name)
		_, ok := entries.Value.(map[string]any)
		if !ok {
			if ok = entries.IsEmpty(); !ok {
				entries.MustBe("a mapping by key")
			}
			entries.Value = map[string]any{}
		}
		for key, entry := range entries.Members() {
			if rules.CleanText(key) == "" {
				entry.Faultf("has a blank key")
			}
		}
		return entries, ok && readable
	}
	tools, r.toolsKnown = collection("tools")
	agents, r.agentsKnown = collection("agents")
	teams, _ = collection("teams")
	return tools, agents, teams
}

func (r *reader) tool(key string, entry document.Field) Tool {
	if !entry.Record("name", "kind", "description", "parameters", "timeout_seconds") {
		return Tool{}
	}
	if name := entry.Get("name"); name.Value != key {
		name.MustBe("the tool's key, " + document.Quote(key))
	} else {
		check(name, key, rules.NewToolName)
	}
	kind := entry.Get("kind")
	if kind.Value != nil && kind.Value != "client" {
		kind.MustBe("client")
	}
	kind.Set("client")

	return Tool{
		Name:           key,
		Description:    entry.Get("description").OptionalText(rules.MaxDescriptionLength),
		Parameters:     toolSchema(entry.Get("parameters")),
		TimeoutSeconds: toolTimeout(entry.Get("timeout_seconds")),
	}
}

func toolSchema(parameters document.Field) string {
	if _, ok := parameters.Value.(map[string]any); !ok {
		parameters.MustBe("a JSON Schema")
		return ""
	}
	schema := parameters.JSON()
	check(parameters, schema, rules.ToolSchema) // envai_tool warns of one that does not compile
	return schema
}

// toolTimeout clamps the timeout to its limits, as the SDKs do, so that an imported tool needs no update.
func toolTimeout(timeout document.Field) int64 {
	seconds, ok := timeout.Number()
	if timeout.Value == nil {
		seconds = rules.DefaultToolTimeout
	} else if !ok || seconds != math.Trunc(seconds) {
		timeout.MustBe("a whole number")
	}
	clamped := int64(min(max(seconds, rules.MinToolTimeout), rules.MaxToolTimeout))
	timeout.Set(clamped)
	return clamped
}

func (r *reader) manifestAgent(entry document.Field) Agent {
	if !entry.Record(manifestAgentKeys...) {
		return Agent{}
	}
	agent := agentSettings(entry)
	agent.Name = entry.Get("name").Text(rules.MaxNameLength)
	r.checkNameUnique("agent", agent.Name, entry.Get("name"))
	agent.SystemPrompt = entry.Get("system_prompt").Text(document.Unlimited)
	agent.ServerTools = manifestToolList(entry.Get("tools_enabled"), toolNames)
	agent.ClientTools = manifestToolList(entry.Get("external_tools_enabled"), r.clientToolNames)
	return agent
}

func manifestToolList(list document.Field, read func([]document.Field) []string) []string {
	if list.Value == nil {
		return []string{}
	}
	var references []document.Field
	for _, item := range list.Items() {
		if item.Record("name") {
			references = append(references, item.Get("name"))
		}
	}
	names := read(references)
	list.Set(hashedToolList(names))
	return names
}

func (r *reader) team(entry document.Field) Team {
	if !entry.Record("name", "description", "orchestrator_id", "members") {
		return Team{}
	}
	team := Team{
		Name:            entry.Get("name").Text(rules.MaxNameLength),
		Description:     entry.Get("description").OptionalText(rules.MaxDescriptionLength),
		OrchestratorKey: r.agentKey(entry.Get("orchestrator_id"), rules.ModePrimary),
		Members:         []Member{},
	}
	r.checkNameUnique("team", team.Name, entry.Get("name"))

	seen := map[string]bool{}
	for _, member := range entry.Get("members").Items() {
		if !member.Record("agent_definition_id", "role") {
			continue
		}
		reference := member.Get("agent_definition_id")
		switch key, _ := reference.Value.(string); {
		case key != "" && key == team.OrchestratorKey:
			reference.Faultf("is %s, the orchestrator, which cannot be a member too", document.Quote(key))
		case key != "" && seen[key]:
			reference.Faultf("is %s, which is already a member", document.Quote(key))
		default:
			seen[key] = true
			team.Members = append(team.Members, Member{
				AgentKey: r.agentKey(reference, rules.ModeSubagent),
				Role:     member.Get("role").OptionalText(rules.MaxNameLength),
			})
		}
	}
	return team
}

// agentKey reads a reference to an agent that must have the given mode. An
// agent whose mode is unreadable has a fault of its own already.
func (r *reader) agentKey(reference document.Field, mode string) string {
	key := reference.Text(document.Unlimited)
	switch agent, defined := r.set.Agents[key]; {
	case key == "":
	case !defined && r.agentsKnown:
		reference.Faultf("is %s, which is not the key of an agent", document.Quote(key))
	case agent.Mode != "" && agent.Mode != mode:
		reference.Faultf("is %s, whose mode must be %s, not %s", document.Quote(key), mode, agent.Mode)
	}
	return key
}
