package tfplan

import (
	"context"
	"encoding/json"
	"fmt"
)

// Refreshed returns, by object id, the attributes whose value in state is an
// outside change that `apply -refresh-only` accepted, and not what was last
// applied. The provider records them in private state, which a plan leaves out.
func (c CLI) Refreshed(ctx context.Context) (map[string][]string, error) {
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

	refreshed := map[string][]string{}
	for _, resource := range state.Resources {
		for _, instance := range resource.Instances {
			var private struct{ Envai []byte }
			var record struct{ Refreshed []string }
			// Other providers' private state has other forms.
			if json.Unmarshal(instance.Private, &private) == nil && json.Unmarshal(private.Envai, &record) == nil {
				refreshed[fmt.Sprint(instance.Attributes.ID)] = record.Refreshed
			}
		}
	}
	return refreshed, nil
}
