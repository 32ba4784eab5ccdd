package inventory

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
)

// FindTeam returns the team that a person has given by name or by id.
func (i *Inventory) FindTeam(ctx context.Context, nameOrID string) (envaiclient.Team, error) {
	return i.Teams.find(ctx, "team", rules.TeamID, nameOrID)
}

// FindWorkspace returns the workspace that a person has given by name or by id.
func (i *Inventory) FindWorkspace(ctx context.Context, nameOrID string) (envaiclient.Workspace, error) {
	return i.Workspaces.find(ctx, "workspace", rules.WorkspaceID, nameOrID)
}

func (c *Collection[T]) find(ctx context.Context, noun string, idPattern *regexp.Regexp, nameOrID string) (T, error) {
	get := c.GetByName
	if idPattern.MatchString(nameOrID) {
		get = c.Get
	}
	object, err := get(ctx, nameOrID)
	if errors.Is(err, ErrGone) {
		return object, fmt.Errorf("there is no %s with the name or id %q", noun, nameOrID)
	}
	if err != nil {
		return object, fmt.Errorf("cannot find the %s %q: %w", noun, nameOrID, err)
	}
	return object, nil
}
