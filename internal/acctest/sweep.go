package acctest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"terraform-provider-envai/internal/envaiclient"
)

// testName matches what Env.Name makes, and is too particular to match a name that a person chose.
var testName = regexp.MustCompile(`^tfacc_[a-z2-7]{8}_`)

func newPrefix() string { return "tfacc_" + strings.ToLower(rand.Text()[:8]) + "_" }

// sweep deletes the tests' objects whose names start with prefix, referrers
// first, and returns what it deleted. What the server cannot delete is left.
func (e *Env) sweep(ctx context.Context, prefix string) (deleted []string, err error) {
	api := e.API
	var errs []error
	remove := func(kind, name, id string, deleteByID func(context.Context, string) error) {
		if !testName.MatchString(name) || !strings.HasPrefix(name, prefix) {
			return
		}
		switch err := deleteByID(ctx, id); {
		case err == nil:
			deleted = append(deleted, kind+" "+name)
		case !envaiclient.IsNotFound(err) && !envaiclient.IsUnsupported(err):
			errs = append(errs, fmt.Errorf("%s %s: %w", kind, name, err))
		}
	}

	for _, workspace := range listed(ctx, &errs, api.ListWorkspaces) {
		remove("workspace", workspace.Name, workspace.ID, api.DeleteWorkspace)
	}
	for _, team := range listed(ctx, &errs, api.ListTeams) {
		remove("team", team.Name, team.ID, api.DeleteTeam)
	}
	for _, agent := range listed(ctx, &errs, api.ListAgents) {
		remove("agent", agent.Name, agent.ID, api.DeleteAgent)
	}
	for _, tool := range listed(ctx, &errs, api.ListTools) {
		remove("tool", tool.Name, tool.Name, api.DeleteTool)
	}
	for _, skill := range listed(ctx, &errs, api.ListSkills) {
		remove("skill", skill.Name, skill.ID, api.DeleteSkill)
	}
	if e.ManagesKeys() {
		for _, key := range listed(ctx, &errs, api.ListAPIKeys) {
			if key.RevokedAt == nil && !api.UsesKey(key.ID, "") {
				remove("key", key.Name, key.ID, api.RevokeAPIKey)
			}
		}
	}
	return deleted, errors.Join(errs...)
}

// listed notes a failed list in errs, so that the other kinds are still swept.
func listed[T any](ctx context.Context, errs *[]error, list func(context.Context) ([]T, error)) []T {
	objects, err := list(ctx)
	if !envaiclient.IsUnsupported(err) {
		*errs = append(*errs, err)
	}
	return objects
}
