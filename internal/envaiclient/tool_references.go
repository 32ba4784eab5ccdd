package envaiclient

import (
	"context"
	"encoding/json"
	"slices"
)

// ToolNames is a list of tools. On the wire each is an object with a name.
type ToolNames []string

// UnmarshalJSON keeps only the names.
func (n *ToolNames) UnmarshalJSON(data []byte) error {
	var references []toolReference
	if err := json.Unmarshal(data, &references); err != nil {
		return err
	}
	*n = make(ToolNames, len(references))
	for i, reference := range references {
		(*n)[i] = reference.name
	}
	return nil
}

// toolReference is one entry of an agent's tool list. The API allows keys
// besides the name, such as {"name": "exa_search", "max_results": 3}.
type toolReference struct {
	name   string
	stored json.RawMessage // nil for a reference that is new
}

func (r *toolReference) UnmarshalJSON(data []byte) error {
	var named struct {
		Name string `json:"name"`
	}
	err := json.Unmarshal(data, &named)
	r.name, r.stored = named.Name, slices.Clone(data)
	return err
}

func (r toolReference) MarshalJSON() ([]byte, error) {
	if r.stored != nil {
		return r.stored, nil
	}
	return json.Marshal(map[string]string{"name": r.name})
}

// ToolReferences holds an agent's two tool lists with all of their keys.
type ToolReferences struct {
	ID       string          `json:"id"`
	BuiltIn  []toolReference `json:"tools_enabled"`
	External []toolReference `json:"external_tools_enabled"`
}

func (r ToolReferences) hasRequiredFields() bool { return r.ID != "" }

// GetToolReferences reads an agent's tool lists, for [AgentFields.StoredTools].
func (c *Client) GetToolReferences(ctx context.Context, agentID string) (ToolReferences, error) {
	return callForObject[ToolReferences](ctx, c, c.call("getAgent", "GET /agents/{}", agentID))
}

// referencesTo builds the list to send, or nil if names is nil. A tool that is
// in the stored list keeps its reference as it is.
func referencesTo(names *[]string, stored []toolReference) *[]toolReference {
	if names == nil {
		return nil
	}
	storedByName := map[string][]toolReference{}
	for _, reference := range stored {
		storedByName[reference.name] = append(storedByName[reference.name], reference)
	}
	references := []toolReference{}
	for _, name := range *names {
		if kept, ok := storedByName[name]; ok {
			references = append(references, kept...)
		} else {
			references = append(references, toolReference{name: name})
		}
	}
	return &references
}
