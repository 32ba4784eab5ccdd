package resources

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
)

// Teams refer to agents, and agents refer to tools. The functions in this file find those
// references. They ignore read errors, because the apply reports the problem.

func teamsUsing(ctx context.Context, s *session.Session, agentID string) []envaiclient.Team {
	teams, _ := s.Inventory.Teams.Matching(ctx, func(team envaiclient.Team) bool {
		return team.OrchestratorID == agentID || hasMember(team.Members, agentID)
	})
	return teams
}

func agentsUsing(ctx context.Context, s *session.Session, toolName string) []envaiclient.Agent {
	agents, _ := s.Inventory.Agents.Matching(ctx, func(agent envaiclient.Agent) bool { return slices.Contains(agent.ExternalToolsEnabled, toolName) })
	return agents
}

func (agentKind) RemainingReferrers(ctx context.Context, s *session.Session, plan *lifecycle.Plan, agent *models.Agent) []string {
	id := agent.ID.ValueString()
	isDestroyed := func(team envaiclient.Team) bool { return lifecycle.IsDestroyed[models.Team](plan, team.ID) }
	return describeTeamsOf(id, slices.DeleteFunc(teamsUsing(ctx, s, id), isDestroyed))
}

func (toolKind) RemainingReferrers(ctx context.Context, s *session.Session, plan *lifecycle.Plan, tool *models.Tool) []string {
	name := tool.Name.ValueString()
	isDestroyed := func(agent envaiclient.Agent) bool { return lifecycle.IsDestroyed[models.Agent](plan, agent.ID) }
	return describeAgentsUsing(name, slices.DeleteFunc(agentsUsing(ctx, s, name), isDestroyed))
}

// CheckDelete names the teams that would lose the agent without the plan showing it.
func (agentKind) CheckDelete(ctx context.Context, s *session.Session, change *lifecycle.Change[models.Agent]) {
	id := change.Prior.ID.ValueString()
	refers := func(team *models.Team) bool {
		return team.OrchestratorID.ValueString() == id || hasMember(team.MemberList(), id)
	}
	warnStillUsed(ctx, change, fmt.Sprintf("agent %q", change.Prior.Name.Clean()), func() []string {
		return describeTeamsOf(id, slices.DeleteFunc(teamsUsing(ctx, s, id), func(team envaiclient.Team) bool {
			return dropsReference(change.Plan, team.ID, refers)
		}))
	})
}

// CheckDelete names the agents that would lose the tool without the plan showing it.
func (toolKind) CheckDelete(ctx context.Context, s *session.Session, change *lifecycle.Change[models.Tool]) {
	name := change.Prior.Name.ValueString()
	refers := func(agent *models.Agent) bool {
		return slices.Contains(models.Strings(agent.ExternalToolsEnabled.SetValue), name)
	}
	warnStillUsed(ctx, change, fmt.Sprintf("tool %q", name), func() []string {
		return describeAgentsUsing(name, slices.DeleteFunc(agentsUsing(ctx, s, name), func(agent envaiclient.Agent) bool {
			return dropsReference(change.Plan, agent.ID, refers)
		}))
	})
}

// dropsReference reports whether the plan destroys an object, or updates it so that it no longer refers.
func dropsReference[M any](plan *lifecycle.Plan, id string, refers func(*M) bool) bool {
	planned, _ := lifecycle.OperationOn[M](plan, id)
	return planned.Operation.Destroys() || planned.Planned != nil && !refers(planned.Planned)
}

// warnStillUsed does not stop the plan, because Terraform may plan the referrers much later.
func warnStillUsed[M any](ctx context.Context, change *lifecycle.Change[M], label string, findReferrers func() []string) {
	change.Forecast(func() {
		var referrers []string
		change.Plan.Await(ctx, func() bool {
			referrers = findReferrers()
			return len(referrers) == 0
		})
		if len(referrers) > 0 {
			change.Diagnostics.AddWarning(plaintext.Diagnostic("This plan deletes "+label+", which is in use"), plaintext.Diagnostic(
				"These use it, and the provider has not seen this plan change that:\n"+listBlockers(referrers)+"\n\n"+
					"Unless the plan shows that they stop using it, they lose it, or the server refuses the delete."))
		}
	})
}

const changeModeAdvice = "A server may refuse to change the mode of an agent that is in a team. Take two applies. " +
	"In the first, only take the agent out of its teams, or remove those. In the second, change its mode."

// warnOfModeChange covers the teams that the plan removes or does not manage. The others stop the plan themselves.
func warnOfModeChange(ctx context.Context, s *session.Session, change *lifecycle.Change[models.Agent]) {
	if change.Prior == nil || !change.Writes("mode") {
		return
	}
	id := change.Prior.ID.ValueString()
	if users := describeTeamsOf(id, teamsUsing(ctx, s, id)); len(users) > 0 {
		change.Diagnostics.AddWarning(plaintext.Diagnostic(fmt.Sprintf("The server may refuse the new mode of agent %q", change.Prior.Name.Clean())),
			plaintext.Diagnostic("It is used by:\n"+listBlockers(users)+"\n\n"+changeModeAdvice))
	}
}

// explainRefusedMode adds the likely cause and advice to the error of an update that changes the mode.
func explainRefusedMode(ctx context.Context, s *session.Session, agentID string, err error) error {
	if !isDeleteBlocked(err) {
		return err
	}
	teams, _ := s.Inventory.Teams.FetchAll(ctx)
	if users := describeTeamsOf(agentID, teams); len(users) > 0 {
		return fmt.Errorf("%w\n\nIt is used by:\n%s\n\n%s", err, listBlockers(users), changeModeAdvice)
	}
	return err
}

func describeTeamsOf(agentID string, teams []envaiclient.Team) (found []string) {
	for _, team := range teams {
		if team.OrchestratorID == agentID {
			found = append(found, describe("team", team.Name, team.ID)+", as its orchestrator")
		} else if hasMember(team.Members, agentID) {
			found = append(found, describe("team", team.Name, team.ID)+", as a member")
		}
	}
	return found
}

func hasMember(members []envaiclient.TeamMember, agentID string) bool {
	return slices.ContainsFunc(members, func(member envaiclient.TeamMember) bool { return member.AgentID == agentID })
}

func describeAgentsUsing(toolName string, agents []envaiclient.Agent) (found []string) {
	for _, agent := range agents {
		if slices.Contains(agent.ExternalToolsEnabled, toolName) {
			found = append(found, describe("agent", agent.Name, agent.ID))
		}
	}
	return found
}
