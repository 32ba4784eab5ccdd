package lifecycle

import (
	"context"
	"time"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/values"
)

// A refreshResult passes what Read found to ModifyPlan. It is kept only in memory, because one
// process refreshes and plans an object, and the next process must compare again.
type refreshResult[M any] struct {
	current *M
	record  record
	readAt  time.Time
	// unplanned counts the addresses that have read the object and not planned it. A state can have it at several.
	unplanned int

	gone        bool
	drifted     []string
	lastApplied *M // nil unless something has drifted
}

func (r *managed[M, O]) storeRefresh(result refreshResult[M]) {
	withKind(r.engine.Plan(), func(kind *kindPlan[M]) {
		id := idOf(result.current)
		result.unplanned = kind.refreshed[id].unplanned + 1
		kind.refreshed[id] = result
	})
}

// takeRefresh removes and returns an object's refresh result. ok is false if this process has
// not refreshed the object.
func (r *managed[M, O]) takeRefresh(id string) (result refreshResult[M], ok bool) {
	withKind(r.engine.Plan(), func(kind *kindPlan[M]) {
		result, ok = kind.refreshed[id]
		if result.unplanned--; result.unplanned > 0 {
			kind.refreshed[id] = result
		} else {
			delete(kind.refreshed, id)
		}
	})
	return result, ok
}

// readToPlanTime is more than enough time for Terraform to plan an object that it has just
// read.
const readToPlanTime = 500 * time.Millisecond

// takeTaintedRefresh finds the tainted object that a create replaces. Terraform
// reads it and then plans a create with no prior state, so it is the object of
// that name that was read and is never planned.
func (r *managed[M, O]) takeTaintedRefresh(ctx context.Context, planned *M) (result refreshResult[M], ok bool) {
	return r.takeUnplannedRefresh(ctx, planned, r.nameAttributes(), readToPlanTime)
}

// takeUnplannedRefresh finds an object that equals planned in the attributes listed in
// address, and that is still not planned when wait has passed since it was read.
func (r *managed[M, O]) takeUnplannedRefresh(ctx context.Context, planned *M, address []string, wait time.Duration) (result refreshResult[M], ok bool) {
	if r.description.Name == "" {
		return result, false
	}
	isPlanned := func() bool {
		ok = false
		withKind(r.engine.Plan(), func(kind *kindPlan[M]) {
			for _, candidate := range kind.refreshed {
				if len(values.DifferingAttributes(candidate.current, planned, address)) == 0 {
					result, ok = candidate, true
				}
			}
		})
		return !ok
	}
	if isPlanned() {
		return refreshResult[M]{}, false
	}
	new(inventory.SharedDeadline).Await(ctx, time.Until(result.readAt.Add(wait)), isPlanned)
	if !ok {
		return refreshResult[M]{}, false
	}
	return r.takeRefresh(idOf(result.current))
}
