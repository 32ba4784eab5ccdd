package tfplan

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"terraform-provider-envai/internal/rules"
)

// Kind says how the values of an attribute are compared, shown and merged.
type Kind int

// The kinds of attribute.
const (
	// Exact values are the same only when they are equal.
	Exact Kind = iota
	// Prose is text whose line endings and outer white space do not matter.
	Prose
	// FileText is text whose line endings and byte order mark do not matter.
	FileText
	// JSON is a string that holds a JSON value.
	JSON
	// ToolNames is a set of strings.
	ToolNames
	// Members is a team's list of agent_id and role.
	Members
	// FileHashes is a directory's map of relative path to SHA-256.
	FileHashes
	// Amount is a string that holds a decimal number.
	Amount
)

// storedAttributes lists, for each resource type, the attributes that a person
// or an agent can edit on the server.
var storedAttributes = map[string]map[string]Kind{
	"envai_agent": {
		"name": Prose, "mode": Exact, "system_prompt": Prose, "description": Prose, "model": Prose,
		"tools_enabled": ToolNames, "external_tools_enabled": ToolNames, "permissions": JSON, "config": JSON,
		"can_write_knowledge": Exact, "can_write_skills": Exact,
	},
	"envai_tool":                {"name": Exact, "description": Prose, "parameters": JSON, "timeout_seconds": Exact},
	"envai_team":                {"name": Prose, "description": Prose, "orchestrator_id": Exact, "members": Members},
	"envai_skill":               {"name": Exact, "description": Prose, "content": FileText},
	"envai_workspace":           {"name": Prose, "metadata": JSON},
	"envai_workspace_file":      {"content": FileText},
	"envai_workspace_directory": {"files": FileHashes},
	"envai_project":             {"name": Prose, "description": Prose},
	"envai_company_member":      {"role": Exact},
	"envai_spend_limit":         {"amount_eur": Amount, "reset": Exact, "reset_every": Exact, "reset_timezone": Exact, "reset_anchor": Exact},
}

// Kind returns the kind of one of the resource's attributes.
func (r *Resource) Kind(name string) Kind { return storedAttributes[r.Type][name] }

// Stored returns the sorted names of the attributes that can be edited on the server.
func (r *Resource) Stored() []string { return slices.Sorted(maps.Keys(storedAttributes[r.Type])) }

// Same reports whether two values differ at most in ways that are no change.
func (k Kind) Same(a, b any) bool { return rules.SameJSON(k.Normalize(a), k.Normalize(b)) }

// Normalize removes from a value what is no change. JSON is returned decoded.
func (k Kind) Normalize(value any) any {
	switch value := value.(type) {
	case string:
		switch k {
		case Prose:
			return rules.CleanText(value)
		case FileText:
			return rules.UnifyFile(value)
		case Amount:
			return rules.CanonicalAmount(value)
		case JSON:
			if decoded, err := rules.DecodeJSON([]byte(value)); err == nil {
				return decoded
			}
		}
	case []any:
		if k == Members {
			members := make([]any, len(value))
			for i, item := range value {
				member, _ := item.(map[string]any)
				members[i] = map[string]any{"agent_id": member["agent_id"], "role": Prose.Normalize(member["role"])}
			}
			return members
		}
	}
	return value
}

// Lines lays a value out so that a line diff shows only what changed in it.
func (k Kind) Lines(value any) string {
	value = k.Normalize(value)
	text, isText := value.(string)
	switch {
	case isText && (k == FileText || text == ""):
		return text
	case isText:
		return text + "\n"
	}
	return IndentJSON(value)
}

// IndentJSON writes a decoded value for a person to read, with a final line break.
func IndentJSON(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // it was decoded from JSON
	return out.String()
}
