package inventory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
)

// Deployment is everything that affects a team's answers: the team, its agents, their tools and the
// project's skills.
type Deployment struct {
	Team envaiclient.Team
	// Agents has the orchestrator, and then the members in order.
	Agents []envaiclient.Agent
	// ToolNames has every tool that an agent names, sorted. Tools has the tool at the same
	// index, or the zero value if it is not registered.
	ToolNames []string
	Tools     []envaiclient.Tool
	Skills    []envaiclient.Skill
}

// GetDeployment returns a team's deployment, from the cache if possible. The error is [ErrGone] if
// the team or one of its agents does not exist.
func (i *Inventory) GetDeployment(ctx context.Context, teamID string) (Deployment, error) {
	return i.deployment(ctx, teamID, deploymentReads{i.Teams.Get, i.Agents.Get, i.Tools.Get, i.Skills.All})
}

// FetchDeployment is like GetDeployment, but always reads from the server.
func (i *Inventory) FetchDeployment(ctx context.Context, teamID string) (Deployment, error) {
	return i.deployment(ctx, teamID, deploymentReads{i.Teams.Fetch, i.Agents.Fetch, i.Tools.Fetch, i.Skills.FetchAll})
}

type deploymentReads struct {
	team   func(context.Context, string) (envaiclient.Team, error)
	agent  func(context.Context, string) (envaiclient.Agent, error)
	tool   func(context.Context, string) (envaiclient.Tool, error)
	skills func(context.Context) ([]envaiclient.Skill, error)
}

func (i *Inventory) deployment(ctx context.Context, teamID string, read deploymentReads) (d Deployment, err error) {
	if d.Team, err = read.team(ctx, teamID); err != nil {
		return d, fmt.Errorf("team %s: %w", teamID, err)
	}
	agentIDs := []string{d.Team.OrchestratorID}
	for _, member := range d.Team.Members {
		agentIDs = append(agentIDs, member.AgentID)
	}
	limit := i.client.MaxConcurrentRequests()
	if d.Agents, err = readEach(ctx, agentIDs, limit, read.agent); err != nil {
		return d, fmt.Errorf("an agent of team %s: %w", teamID, err)
	}

	for _, agent := range d.Agents {
		d.ToolNames = append(d.ToolNames, agent.ExternalToolsEnabled...)
	}
	d.ToolNames = slices.Compact(slices.Sorted(slices.Values(d.ToolNames)))
	d.Tools, err = readEach(ctx, d.ToolNames, limit, func(ctx context.Context, name string) (none envaiclient.Tool, _ error) {
		if !rules.ToolName.MatchString(name) {
			return none, nil
		}
		if tool, err := read.tool(ctx, name); !errors.Is(err, ErrGone) {
			return tool, err
		}
		return none, nil
	})
	if err != nil {
		return d, err
	}

	generation, err := i.client.Generation(ctx)
	if generation == envaiclient.Current { // the older API has no skills
		d.Skills, err = read.skills(ctx)
	}
	return d, err
}

func readEach[T any](ctx context.Context, keys []string, limit int, read func(context.Context, string) (T, error)) ([]T, error) {
	objects := make([]T, len(keys))
	var group errgroup.Group
	group.SetLimit(limit)
	for index, key := range keys {
		group.Go(func() (err error) {
			objects[index], err = read(ctx, key)
			return err
		})
	}
	return objects, group.Wait()
}

// HasAgent reports whether the agent is the team's orchestrator or one of its members.
func (d Deployment) HasAgent(id string) bool {
	return slices.ContainsFunc(d.Agents, func(agent envaiclient.Agent) bool { return strings.EqualFold(agent.ID, id) })
}
