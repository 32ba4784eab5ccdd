package definitions

import (
	"slices"

	"terraform-provider-envai/internal/rules"
)

// agentKeys are those that a Markdown agent and a manifest's have in common.
var agentKeys = []string{
	"name", "mode", "description", "model", "permissions", "config", "can_write_knowledge", "can_write_skills",
}

// agentSettings reads agentKeys, less the name, which only a manifest requires.
func agentSettings(entry field) Agent {
	agent := Agent{
		Description:       entry.get("description").optionalText(rules.MaxDescriptionLength),
		Model:             entry.get("model").optionalText(rules.MaxNameLength),
		Permissions:       entry.get("permissions").json(),
		Config:            entry.get("config").json(),
		CanWriteKnowledge: entry.get("can_write_knowledge").flag(),
		CanWriteSkills:    entry.get("can_write_skills").flag(),
	}
	switch mode := entry.get("mode"); mode.value {
	case rules.ModePrimary, rules.ModeSubagent:
		agent.Mode = mode.value.(string)
	default:
		mode.mustBe(rules.ModePrimary + " or " + rules.ModeSubagent)
	}
	config := entry.get("config")
	if path, found := rules.FindMaxTokens(config.value); found {
		config.faultf("has %s: the server refuses max_tokens at any depth", bare(path))
	}
	return agent
}

// toolNames reads references to tools as a sorted set.
func toolNames(references []field) []string {
	names := make([]string, len(references))
	for i, reference := range references {
		names[i] = reference.text(rules.MaxNameLength)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// clientToolNames is toolNames for tools that the set must define.
func (r *reader) clientToolNames(references []field) []string {
	for _, reference := range references {
		name, _ := reference.value.(string)
		if _, defined := r.set.Tools[name]; r.toolsKnown && name != "" && !defined {
			reference.faultf("is %s, which is not among the tools of %s", quote(name), manifestFile)
		}
	}
	return toolNames(references)
}

// hashedToolList is the form in which the SDKs hash a set of tool names.
func hashedToolList(names []string) []any {
	list := make([]any, len(names))
	for i, name := range names {
		list[i] = map[string]any{"name": name}
	}
	return list
}
