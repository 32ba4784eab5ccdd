package resources

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"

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

// BeforeDelete names the teams that lose the agent. The plan cannot: Terraform plans a team only
// after the agents that it had, so a managed team looks like anybody's until then.
func (agentKind) BeforeDelete(ctx context.Context, s *session.Session, deletion lifecycle.Deletion[models.Agent, envaiclient.Agent]) error {
	agent := deletion.Current
	warnStillUsed(deletion.Diagnostics, fmt.Sprintf("agent %q", agent.Name), describeTeamsOf(agent.ID, teamsUsing(ctx, s, agent.ID)))
	return nil
}

// BeforeDelete names the agents that lose the tool.
func (toolKind) BeforeDelete(ctx context.Context, s *session.Session, deletion lifecycle.Deletion[models.Tool, envaiclient.Tool]) error {
	name := deletion.Current.Name
	warnStillUsed(deletion.Diagnostics, fmt.Sprintf("tool %q", name), describeAgentsUsing(name, agentsUsing(ctx, s, name)))
	return nil
}

func warnStillUsed(diags *diag.Diagnostics, label string, referrers []string) {
	if len(referrers) > 0 {
		diags.AddWarning(plaintext.Diagnostic("Deleting "+label+", which is still in use"), plaintext.Diagnostic(
			"If the server accepts the delete, these lose it:\n"+listBlockers(referrers)+"\n\n"+
				"Check each one that this apply does not go on to update. With create_before_destroy, Terraform updates its own first."))
	}
}

const changeModeAdvice = "A server may refuse to change the mode of an agent that is in a team. Take two applies. " +
	"In the first, only take the agent out of its teams, or remove those. In the second, change its mode."

// warnOfModeChange covers the teams that the plan removes or does not manage. The others stop the plan themselves.
func warnOfModeChange(ctx context.Context, s *session.Session, change *lifecycle.Change[models.Agent]) {
	if change.Prior == nil || !change.Writes("mode") || change.Planned.Mode.IsUnknown() {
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
	if !isRefusal(err) {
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
