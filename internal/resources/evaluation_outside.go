package resources

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
)

// A pass releases what the configuration says, so it must not be owed to somebody's edit by hand.
// The functions in this file find such an edit between the plan and the end of the run.

// snapshotKey holds, in private state, the deployment as the last refresh or run saw it. That is
// all that a plan can pass to an update. It can pass nothing to a create.
const snapshotKey = "envai_deployment"

// Read leaves the attributes as they are, because they say what was tested. It only renews the
// snapshot. ModifyPlan reads the same objects, and reports any error.
func (r evaluationResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state evaluationModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	last := lifecycle.LoadPrivate[inventory.Snapshot](ctx, req.Private, snapshotKey, &resp.Diagnostics)
	provider := r.engine.Handle.Current()
	if provider == nil || last == nil {
		return
	}
	s, err := evaluationSession(ctx, provider, &state)
	if err != nil {
		return
	}
	deployment, err := s.Inventory.GetDeployment(ctx, state.TeamID.ValueString())
	if err != nil {
		return
	}
	if current := deployment.Snapshot(); !maps.Equal(last, current) {
		lifecycle.SavePrivate(ctx, resp.Private, snapshotKey, current, &resp.Diagnostics)
	}
}

// checkUnchangedSincePlan fails if somebody else has changed the deployment since the plan saw it.
func checkUnchangedSincePlan(s *session.Session, planned inventory.Snapshot, deployment inventory.Deployment) error {
	if _, isSameTeam := planned[deployment.Team.ID]; !isSameTeam {
		return nil
	}
	if changed := s.Inventory.OutsideChanges(planned, deployment.Snapshot(), time.Time{}); len(changed) > 0 {
		return fmt.Errorf("something else changed %s after this plan's refresh, so the suite would not test what the plan showed. "+
			"Make a new plan, without -refresh=false. If another provider block made the change, use that block for the evaluation too", listObjects(changed))
	}
	return nil
}

// changedDuringRun lists what somebody else changed while the suite ran. Skills do not count if the
// team may write them, because the run itself may have done so.
func changedDuringRun(s *session.Session, before, after inventory.Deployment, start time.Time) []inventory.ObjectHash {
	writesSkills := slices.ContainsFunc(before.Agents, func(agent envaiclient.Agent) bool { return agent.CanWriteSkills })
	return slices.DeleteFunc(s.Inventory.OutsideChanges(before.Snapshot(), after.Snapshot(), start),
		func(object inventory.ObjectHash) bool { return writesSkills && object.Noun == "skill" })
}

func listObjects(objects []inventory.ObjectHash) string {
	labels := make([]string, len(objects))
	for i, object := range objects {
		labels[i] = fmt.Sprintf("%s %q", object.Noun, object.Name)
	}
	return listNames(labels, maxNamesInSummary)
}
