package lifecycle

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

// checkMissingMove finds an object that the plan destroys at one address and creates at another,
// as it does for a renamed block or a reordered list. Whichever address is planned second reports
// it, so this needs neither a request nor a wait.
func (r *managed[M, O]) checkMissingMove(ctx context.Context, s *session.Session, change *Change[M], isGone bool) {
	checker, checksReplacement := r.kind.(ReplacementChecker[M])
	if r.description.AlreadyExists == "" && !checksReplacement || change.Plan.followsApply {
		return
	}
	removed, added := change.Prior, change.Planned
	if removed != nil && added != nil && r.haveSameName(removed, added) || change.isSecondHalfOfReplacement {
		return
	}
	if isGone {
		removed = nil
	}

	report := func(s *session.Session, old, successor *M) {
		if checksReplacement {
			checker.CheckReplacement(ctx, s, old, &Change[M]{Planned: successor, Plan: change.Plan, Diagnostics: change.Diagnostics})
			return
		}
		// Deleting first takes away a person's access. Creating first fails, and the delete still runs.
		change.Diagnostics.AddAttributeError(path.Root(r.description.Name), "This plan both destroys and creates "+r.label(old),
			"It is in the state at one address, and in the configuration at another. "+
				"If you renamed its block or its key, or changed its place in a `count` list, add a `moved` block from the old address to the new. "+
				"With `for_each`, the order does not matter.")
	}
	var predecessors, successors []*M
	withKind(change.Plan, func(kind *kindPlan[M]) {
		if removed != nil {
			successors = slices.Clip(kind.added[r.nameOf(removed)])
			kind.removed[r.nameOf(removed)] = append(kind.removed[r.nameOf(removed)], removed)
		}
		if added != nil {
			predecessors = slices.Clip(kind.removed[r.nameOf(added)])
			kind.added[r.nameOf(added)] = append(kind.added[r.nameOf(added)], added)
		}
	})
	for _, successor := range successors {
		if r.haveSameName(removed, successor) {
			report(change.PriorSession, removed, successor)
		}
	}
	for _, old := range predecessors {
		if r.haveSameName(old, added) {
			report(s, old, added)
		}
	}
}

// haveSameName reports whether planned has the name of existing, in the same parent. An unknown
// company is taken to be the same, because no plan creates one.
func (r *managed[M, O]) haveSameName(existing, planned *M) bool {
	return !slices.ContainsFunc(values.DifferingAttributes(existing, planned, r.nameAttributes()), func(name string) bool {
		return name != companyID || !values.Get(planned, name).IsUnknown()
	})
}
