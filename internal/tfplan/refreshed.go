package tfplan

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
)

// Refreshed returns, by object id, the attributes (or a directory's files) whose
// value in state is an outside change that a refresh took in, and not
// what was last applied. Each has the rules.HashJSON of the value that it replaced.
// The provider records them in private state, which a plan leaves out.
func (c CLI) Refreshed(ctx context.Context) (map[string]map[string]string, error) {
	document, err := c.run(ctx, "state", "pull")
	if err != nil {
		return nil, fmt.Errorf("the state cannot be read: %w", err)
	}
	var state struct {
		Resources []struct {
			Instances []struct {
				Attributes struct{ ID any }
				Private    []byte
			}
		}
	}
	if err := json.Unmarshal(document, &state); err != nil && len(document) > 0 {
		return nil, fmt.Errorf("the state cannot be read: %w", err)
	}

	refreshed := map[string]map[string]string{}
	for _, resource := range state.Resources {
		for _, instance := range resource.Instances {
			var private struct {
				Object    []byte `json:"envai"`
				Directory []byte `json:"envai_directory"`
			}
			if json.Unmarshal(instance.Private, &private) != nil {
				continue // other providers' private state has other forms
			}
			for _, encoded := range [][]byte{private.Object, private.Directory} {
				var record struct{ Refreshed map[string]string }
				if id, ok := instance.Attributes.ID.(string); ok && json.Unmarshal(encoded, &record) == nil && record.Refreshed != nil {
					maps.Copy(record.Refreshed, refreshed[id]) // a project and its spend limit have one id
					refreshed[id] = record.Refreshed
				}
			}
		}
	}
	return refreshed, nil
}
