package lifecycle

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/values"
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
	if change.Prior != nil {
		r.markRead(change.Prior)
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

// protectedPlanTime is how long a protected object may stay unplanned before it
// counts as tainted. It is long, as a mistake would be a false error.
const protectedPlanTime = 5 * time.Second

// possiblyTainted returns the protected objects that a create may be replacing.
// A tainted object shows only by never being planned.
func (r *managed[M, O]) possiblyTainted(ctx context.Context, change *Change[M]) (tainted []*M) {
	if change.Tainted != nil {
		return []*M{change.Tainted}
	}
	var candidates []refreshResult[M]
	withKind(change.Plan, func(kind *kindPlan[M]) {
		candidates = slices.Collect(maps.Values(kind.refreshed))
		// An object that a removed block forgets also stays unread, so here the name must match.
		for _, unread := range kind.unread {
			if len(values.DifferingAttributes(unread.current, change.Planned, r.nameAddress())) == 0 {
				candidates = append(candidates, unread)
			}
		}
	})
	for _, candidate := range candidates {
		if r.destroyRefusal(ctx, candidate.current) == "" {
			continue
		}
		hasMovedOn := func() (moved bool) {
			withKind(change.Plan, func(kind *kindPlan[M]) {
				id := idOf(candidate.current)
				moved = kind.refreshed[id].current != candidate.current && kind.unread[id].current != candidate.current
			})
			return moved
		}
		if new(inventory.SharedDeadline).Await(ctx, time.Until(candidate.readAt.Add(protectedPlanTime)), hasMovedOn); !hasMovedOn() {
			tainted = append(tainted, candidate.current)
		}
	}
	return tainted
}

// NoteState is told of each object that Terraform takes from the state. With
// -refresh=false, a plan shows a provider nothing else of a tainted object.
func (e *Engine) NoteState(ctx context.Context, typeName string, saved *tfprotov6.RawState) {
	if protector, ok := e.protectors.Load(typeName); ok && saved != nil {
		protector.(stateNoter).noteState(ctx, saved)
	}
}

type stateNoter interface {
	noteState(context.Context, *tfprotov6.RawState)
}

// noteState leaves it to the state upgrade to report a state that it cannot read.
func (r *managed[M, O]) noteState(ctx context.Context, saved *tfprotov6.RawState) {
	raw, err := r.unmarshalState(ctx, saved)
	if err != nil {
		return
	}
	if model, ok := r.decode(ctx, raw, new(diag.Diagnostics)); ok {
		withKind(r.engine.Plan(), func(kind *kindPlan[M]) {
			kind.unread[idOf(model)] = refreshResult[M]{current: model, readAt: time.Now()}
		})
	}
}

func (r *managed[M, O]) markRead(model *M) {
	withKind(r.engine.Plan(), func(kind *kindPlan[M]) { delete(kind.unread, idOf(model)) })
}
