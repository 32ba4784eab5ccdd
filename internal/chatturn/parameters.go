package chatturn

import (
	"context"
	"errors"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/tooling"
)

// ToolParameters returns the schema of a tool's arguments. It is nil unless the tool is registered.
func (r *Runner) ToolParameters(ctx context.Context, name string) (*jsonschema.Schema, error) {
	if !rules.ToolName.MatchString(name) || slices.Contains(rules.ReservedToolNames, name) {
		return nil, nil
	}
	schema, err := r.tools.Parameters(ctx, name)
	if errors.Is(err, tooling.ErrNotRegistered) {
		return nil, nil
	}
	return schema, err
}
