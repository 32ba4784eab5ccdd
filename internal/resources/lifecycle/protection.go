package lifecycle

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-envai/internal/inventory"
)

// destroyRefusal returns why an object must not be destroyed, or "".
func (r *managed[M, O]) destroyRefusal(ctx context.Context, existing *M) string {
	if protector, ok := r.kind.(Protector[M]); ok {
		return protector.RefuseDestroy(ctx, r.engine.Handle.Current(), existing)
	}
	return ""
}

// protect stops a plan that would destroy a protected object. Terraform shows a
// provider only some of those plans as what they are.
func (r *managed[M, O]) protect(ctx context.Context, change *Change[M], refresh refreshResult[M], resp *resource.ModifyPlanResponse) {
	if _, ok := r.kind.(Protector[M]); !ok || refresh.gone {
		return
	}
	rec := loadRecord(ctx, resp.Private, &resp.Diagnostics)
	switch {
	case change.operation().Destroys():
		r.refuseDestroy(change, change.Prior, r.destroyRefusal(ctx, change.Prior))
	case change.Prior != nil:
		// For -replace, Terraform plans again as a create, with this private state.
		rec.DestroyRefusal = r.destroyRefusal(ctx, change.Prior)
		rec.save(ctx, resp.Private, &resp.Diagnostics)
	case change.Tainted == nil && rec.DestroyRefusal != "":
		r.refuseDestroy(change, change.Planned, rec.DestroyRefusal)
	default:
		for _, tainted := range r.possiblyTainted(ctx, change) {
			if reason := r.destroyRefusal(ctx, tainted); reason != "" {
				r.refuseDestroy(change, tainted, reason+"\n\nIt is tainted, so Terraform would replace it. Run `terraform untaint` on it first.")
			}
		}
	}
}

func (r *managed[M, O]) refuseDestroy(change *Change[M], existing *M, reason string) {
	if reason == "" {
		return
	}
	report := change.Diagnostics.AddError
	if s := r.engine.Handle.Current(); s != nil && s.ReportOnly {
		report = change.Diagnostics.AddWarning
	}
	report("Cannot destroy "+r.label(existing), reason)
}

// protectedPlanTime is how long a protected object may stay unplanned after its
// read before it counts as tainted. It is long, as a mistake would be a false error.
const protectedPlanTime = 5 * time.Second

// possiblyTainted returns the objects that a create may be replacing. A tainted
// object that is also renamed shows only by being read and never planned.
func (r *managed[M, O]) possiblyTainted(ctx context.Context, change *Change[M]) (tainted []*M) {
	if change.Tainted != nil {
		return []*M{change.Tainted}
	}
	var unplanned []refreshResult[M]
	withKind(change.Plan, func(kind *kindPlan[M]) { unplanned = slices.Collect(maps.Values(kind.refreshed)) })
	for _, read := range unplanned {
		isPlanned := func() (planned bool) {
			withKind(change.Plan, func(kind *kindPlan[M]) { planned = kind.refreshed[idOf(read.current)].current == nil })
			return planned
		}
		if r.destroyRefusal(ctx, read.current) == "" {
			continue
		}
		if new(inventory.SharedDeadline).Await(ctx, time.Until(read.readAt.Add(protectedPlanTime)), isPlanned); !isPlanned() {
			tainted = append(tainted, read.current)
		}
	}
	return tainted
}
