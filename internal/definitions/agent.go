package definitions

import (
	"slices"

	"terraform-provider-envai/internal/document"
	"terraform-provider-envai/internal/rules"
)

// agentKeys are the keys that an agent has both in Markdown and in a manifest.
var agentKeys = []string{
	"name", "mode", "description", "model", "permissions", "config", "can_write_knowledge", "can_write_skills",
}

// agentSettings reads all of agentKeys except the name, which only a manifest requires.
func agentSettings(entry document.Field) Agent {
	agent := Agent{
		Description:       entry.Get("description").OptionalText(rules.MaxDescriptionLength),
		Model:             entry.Get("model").OptionalText(rules.MaxNameLength),
		Permissions:       entry.Get("permissions").JSON(),
		Config:            entry.Get("config").JSON(),
		CanWriteKnowledge: entry.Get("can_write_knowledge").Flag(),
		CanWriteSkills:    entry.Get("can_write_skills").Flag(),
	}
	switch mode := entry.Get("mode"); mode.Value {
	case rules.ModePrimary, rules.ModeSubagent:
		agent.Mode = mode.Value.(string)
	default:
		mode.MustBe(rules.ModePrimary + " or " + rules.ModeSubagent)
	}
	check(entry.Get("config"), agent.Config, rules.AgentConfig)
	return agent
}

// check applies the rule that the resource has for the same argument.
func check(at document.Field, text string, rule rules.Check) {
	if err := rule(text); err != nil {
		at.Faultf("is not valid: %v", err)
	}
}

// toolNames reads references to tools as a sorted set.
func toolNames(references []document.Field) []string {
	names := make([]string, len(references))
	for i, reference := range references {
		names[i] = reference.Text(rules.MaxNameLength)
		check(reference, names[i], rules.Trimmed)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// clientToolNames is toolNames for tools that the set must define.
func (r *reader) clientToolNames(references []document.Field) []string {
	for _, reference := range references {
		name, _ := reference.Value.(string)
		if _, defined := r.set.Tools[name]; r.toolsKnown && name != "" && !defined {
			reference.Faultf("is %s, which is not among the tools of %s", document.Quote(name), manifestFile)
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
