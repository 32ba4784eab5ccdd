package definitions

import (
	"math"
	"slices"

	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/rules"
)

const (
	manifestFile  = "manifest.json"
	formatVersion = "1"
)

var manifestAgentKeys = slices.Concat(agentKeys, []string{"system_prompt", "tools_enabled", "external_tools_enabled"})

// manifest gives the three collections, each an object even if the manifest is
// absent or broken.
func (r *reader) manifest(text *string) (tools, agents, teams field) {
	root := r.root(manifestFile)
	readable := true
	if text != nil && rules.CleanText(*text) == "" {
		// Read as no manifest, a truncated file would destroy every tool and team.
		root.faultf(`the file is empty; a manifest with no definitions is {"format_version": %q}`, formatVersion)
		readable = false
	} else if text != nil {
		var err error
		root.value, err = rules.DecodeJSON([]byte(*text))
		if err != nil {
			root.faultf("%v", err)
			root.value = nil
		}
		readable = err == nil && root.record("format_version", "tools", "agents", "teams")
		if version := root.get("format_version"); readable && version.value != formatVersion {
			version.mustBe("the text " + quote(formatVersion))
		}
	}
	collection := func(name string) (field, bool) {
		entries := root.get(name)
		_, ok := entries.value.(map[string]any)
		if !ok {
			if ok = entries.empty(); !ok {
				entries.mustBe("a mapping by key")
			}
			entries.value = map[string]any{}
		}
		for key, entry := range entries.members() {
			if rules.CleanText(key) == "" {
				entry.faultf("has a blank key")
			}
		}
		return entries, ok && readable
	}
	tools, r.toolsKnown = collection("tools")
	agents, r.agentsKnown = collection("agents")
	teams, _ = collection("teams")
	return tools, agents, teams
}

func (r *reader) tool(key string, entry field) Tool {
	if !entry.record("name", "kind", "description", "parameters", "timeout_seconds") {
		return Tool{}
	}
	switch name := entry.get("name"); {
	case name.value != key:
		name.mustBe("the tool's key, " + quote(key))
	case !rules.ToolName.MatchString(key):
		name.faultf("must match %s", rules.ToolName)
	case slices.Contains(rules.ReservedToolNames, key):
		name.faultf("is reserved for a built-in tool")
	}
	kind := entry.get("kind")
	if kind.value != nil && kind.value != "client" {
		kind.mustBe("client")
	}
	kind.set("client")

	return Tool{
		Name:           key,
		Description:    entry.get("description").optionalText(rules.MaxDescriptionLength),
		Parameters:     toolSchema(entry.get("parameters")),
		TimeoutSeconds: toolTimeout(entry.get("timeout_seconds")),
	}
}

func toolSchema(parameters field) string {
	if _, ok := parameters.value.(map[string]any); !ok {
		parameters.mustBe("a JSON Schema")
		return ""
	}
	schema := parameters.json()
	if _, err := rules.CompileToolSchema([]byte(schema)); err != nil {
		parameters.faultf("is not a tool schema: %s", plaintext.Line(err.Error(), 500))
	}
	return schema
}

// toolTimeout clamps, as the SDKs do, so that an adopted tool needs no write.
func toolTimeout(timeout field) int64 {
	seconds, ok := timeout.number()
	if timeout.value == nil {
		seconds = rules.DefaultToolTimeout
	} else if !ok || seconds != math.Trunc(seconds) {
		timeout.mustBe("a whole number")
	}
	clamped := int64(min(max(seconds, rules.MinToolTimeout), rules.MaxToolTimeout))
	timeout.set(clamped)
	return clamped
}

func (r *reader) manifestAgent(entry field) Agent {
	if !entry.record(manifestAgentKeys...) {
		return Agent{}
	}
	agent := agentSettings(entry)
	agent.Name = entry.get("name").text(rules.MaxNameLength)
	r.claimName("agent", agent.Name, entry.get("name"))
	agent.SystemPrompt = entry.get("system_prompt").text(unlimited)
	agent.ServerTools = manifestToolList(entry.get("tools_enabled"), toolNames)
	agent.ClientTools = manifestToolList(entry.get("external_tools_enabled"), r.clientToolNames)
	return agent
}

func manifestToolList(list field, read func([]field) []string) []string {
	if list.value == nil {
		return []string{}
	}
	var references []field
	for _, item := range list.items() {
		if item.record("name") {
			references = append(references, item.get("name"))
		}
	}
	names := read(references)
	list.set(hashedToolList(names))
	return names
}

func (r *reader) team(entry field) Team {
	if !entry.record("name", "description", "orchestrator_id", "members") {
		return Team{}
	}
	team := Team{
		Name:            entry.get("name").text(rules.MaxNameLength),
		Description:     entry.get("description").optionalText(rules.MaxDescriptionLength),
		OrchestratorKey: r.agentKey(entry.get("orchestrator_id"), rules.ModePrimary),
		Members:         []Member{},
	}
	r.claimName("team", team.Name, entry.get("name"))

	seen := map[string]bool{}
	for _, member := range entry.get("members").items() {
		if !member.record("agent_definition_id", "role") {
			continue
		}
		reference := member.get("agent_definition_id")
		switch key, _ := reference.value.(string); {
		case key != "" && key == team.OrchestratorKey:
			reference.faultf("is %s, the orchestrator, which cannot be a member too", quote(key))
		case key != "" && seen[key]:
			reference.faultf("is %s, which is already a member", quote(key))
		default:
			seen[key] = true
			team.Members = append(team.Members, Member{
				AgentKey: r.agentKey(reference, rules.ModeSubagent),
				Role:     member.get("role").optionalText(rules.MaxNameLength),
			})
		}
	}
	return team
}

// agentKey reads a reference to an agent that must have the given mode. An
// agent whose mode is unreadable has a fault of its own already.
func (r *reader) agentKey(reference field, mode string) string {
	key := reference.text(unlimited)
	switch agent, defined := r.set.Agents[key]; {
	case key == "":
	case !defined && r.agentsKnown:
		reference.faultf("is %s, which is not the key of an agent", quote(key))
	case agent.Mode != "" && agent.Mode != mode:
		reference.faultf("is %s, whose mode must be %s, not %s", quote(key), mode, agent.Mode)
	}
	return key
}
