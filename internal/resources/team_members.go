package resources

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

func memberPath(i int) path.Path { return path.Root("members").AtListIndex(i).AtName("agent_id") }

// ValidateConfig checks only the ids that are known. Terraform validates again when more are
// known.
func (teamKind) ValidateConfig(team *models.Team, diags *diag.Diagnostics) {
	for i, element := range team.Members.Elements() {
		if member, _ := element.(types.Object); values.IsKnown(member) && member.Attributes()["agent_id"].IsNull() {
			diags.AddAttributeError(path.Root("members").AtListIndex(i), "A member has no agent_id", "Give it one, as in envai_agent.example.id.")
		}
	}

	positions := map[string]int{}
	for i, member := range team.MemberList() {
		first, repeated := positions[member.AgentID]
		switch {
		case !rules.AgentID.MatchString(member.AgentID): // unknown, or mocked: OpenTofu gives all mocked agents one id
		case member.AgentID == team.OrchestratorID.ValueString():
			diags.AddAttributeError(memberPath(i), "The orchestrator is among the members",
				"An agent leads a team or is a member of it, not both. Remove it from members.")
		case repeated:
			diags.AddAttributeError(memberPath(i), "A member is repeated",
				fmt.Sprintf("members[%d] is the same agent as members[%d]. Remove one of them.", i, first))
		default:
			positions[member.AgentID] = i
		}
	}
}

// CheckPlan checks the modes of the orchestrator and the members. A new agent has no id yet,
// so it is checked when Terraform plans again during the apply.
func (teamKind) CheckPlan(ctx context.Context, s *session.Session, change *lifecycle.Change[models.Team]) {
	check := func(at path.Path, written bool, agentID, want string) {
		mode, changing := plannedMode(change.Plan, agentID)
		if agentID == "" || !written && !changing {
			return
		}
		agent, err := s.Inventory.Agents.Get(ctx, agentID)
		if !changing {
			mode = agent.Mode
		}
		switch {
		case errors.Is(err, inventory.ErrGone):
			change.Diagnostics.AddAttributeError(at, "There is no agent "+agentID, "Use the id of an agent of this project.")
		case err != nil:
			change.Diagnostics.AddAttributeWarning(at, "Cannot check the mode of agent "+agentID, err.Error())
		case mode == rules.ModePrimary && want == rules.ModeSubagent:
			change.Diagnostics.AddAttributeWarning(at,
				fmt.Sprintf("Agent %q is a primary agent among the members of team %q", s.Client.Printable(agent.Name), change.Planned.Name.Clean()),
				fmt.Sprintf("The API allows that, but Envai's own tools do not, and a server may refuse it. Set its mode to %q, unless it leads another team.", want))
		case mode != "" && mode != want:
			change.Diagnostics.AddAttributeError(at, fmt.Sprintf("Agent %q has the wrong mode for team %q", s.Client.Printable(agent.Name), change.Planned.Name.Clean()),
				fmt.Sprintf("Its mode is %q, and it must be %q. Change its mode, or use another agent.", mode, want))
		}
	}

	change.Forecast(func() { rejectChangeOfRole(ctx, change) })
	check(path.Root("orchestrator_id"), change.Writes("orchestrator_id"), change.Planned.OrchestratorID.ValueString(), rules.ModePrimary)
	for i, member := range change.Planned.MemberList() {
		check(memberPath(i), change.Writes("members"), member.AgentID, rules.ModeSubagent)
	}
}

// rejectChangeOfRole stops a plan that changes an agent's mode as it leaves its role in the team.
// Terraform may update the agent before the team, and a server may refuse a new mode while the
// agent has its old role.
func rejectChangeOfRole(ctx context.Context, change *lifecycle.Change[models.Team]) {
	if change.Prior == nil {
		return
	}
	// The team may no longer refer to the agent, so Terraform may plan that one later.
	changesMode := func(agentID string) bool {
		lifecycle.AwaitOperationOn[models.Agent](ctx, change.Plan, agentID)
		_, changing := plannedMode(change.Plan, agentID)
		return changing && !isReplaced(change.Plan, agentID)
	}
	team, members := change.Planned.Name.Clean(), change.Planned.MemberList()
	leavesAndChangesMode := func(member envaiclient.TeamMember) bool {
		return !hasMember(members, member.AgentID) && changesMode(member.AgentID)
	}
	if change.Writes("members") && slices.ContainsFunc(change.Prior.MemberList(), leavesAndChangesMode) {
		change.Diagnostics.AddAttributeError(path.Root("members"), fmt.Sprintf("A member of team %q cannot leave and change its mode in one apply", team),
			"A server may refuse to change the mode of an agent that is in a team. Take two applies. "+
				"In the first, only remove the agent from members. In the second, change its mode and make it an orchestrator.")
	}
	if change.Writes("orchestrator_id") && changesMode(change.Prior.OrchestratorID.ValueString()) {
		change.Diagnostics.AddAttributeError(path.Root("orchestrator_id"), fmt.Sprintf("The orchestrator of team %q cannot become a subagent in one apply", team),
			"A server may refuse to change the mode of an agent that leads a team. Take two applies. "+
				"In the first, only give the team its new orchestrator. In the second, change the old one's mode.")
	}
}

// isReplaced reports whether a new agent takes the place of one that the plan seems to update.
// Under -replace, Terraform plans the update first, and then a create.
func isReplaced(plan *lifecycle.Plan, agentID string) bool {
	agent, _ := lifecycle.OperationOn[models.Agent](plan, agentID)
	return slices.ContainsFunc(lifecycle.Changes[models.Agent](plan), func(other lifecycle.PlannedOperation[models.Agent]) bool {
		return other.Operation == lifecycle.Create && other.Planned.Name.Equal(agent.Planned.Name) && other.Planned.MayShareProject(agent.Planned.InProject)
	})
}

// plannedMode returns the mode that this plan gives an agent, if it changes it.
// The mode is "" if it is not known yet. A team is planned after its agents.
func plannedMode(plan *lifecycle.Plan, agentID string) (mode string, changing bool) {
	agent, _ := lifecycle.OperationOn[models.Agent](plan, agentID)
	if agent.Planned == nil || agent.Planned.Mode.Equal(agent.Prior.Mode) {
		return "", false
	}
	return agent.Planned.Mode.ValueString(), true
}
