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

// protect stops a plan that would destroy a protected object. Terraform presents -replace and
// tainted objects to a provider as plain creates, so those need extra detection.
func (r *managed[M, O]) protect(ctx context.Context, change *Change[M], refresh refreshResult[M], resp *resource.ModifyPlanResponse) {
	if change.Replaces() && !change.refreshed {
		change.Plan.runTaintChecks(ctx, change.Diagnostics)
	}
	if _, ok := r.kind.(Protector[M]); !ok || refresh.gone {
		return
	}
	if change.Prior != nil {
		r.markRead(change.Prior)
		change.Plan.protectedIDs.Store(idOf(change.Prior), true)
	}
	rec := loadRecord(ctx, resp.Private, &resp.Diagnostics)
	switch {
	case change.operation().Destroys():
		r.refuseDestroy(change.Diagnostics, change.Prior, r.destroyRefusal(ctx, change.Prior))
	case change.Prior != nil:
		// For -replace, Terraform plans again as a create, with this private state.
		rec.DestroyRefusal = r.destroyRefusal(ctx, change.Prior)
		rec.save(ctx, resp.Private, &resp.Diagnostics)
	case change.Tainted == nil && rec.DestroyRefusal != "":
		r.refuseDestroy(change.Diagnostics, change.Planned, rec.DestroyRefusal)
	default:
		r.protectTainted(ctx, change)
	}
}

func (r *managed[M, O]) refuseDestroy(diags *diag.Diagnostics, existing *M, reason string) {
	if reason == "" {
		return
	}
	report := diags.AddError
	if s := r.engine.Handle.Current(); s != nil && s.ReportOnly {
		report = diags.AddWarning
	}
	report("Cannot destroy "+r.label(existing), reason)
}

const untaintAdvice = "It is tainted, so Terraform would replace it. Run `terraform untaint` on it first."

// protectTainted stops a create that replaces a protected object. A tainted
// object shows only by never being planned.
func (r *managed[M, O]) protectTainted(ctx context.Context, change *Change[M]) {
	plan := change.Plan
	if change.Tainted != nil {
		if reason := r.destroyRefusal(ctx, change.Tainted); reason != "" {
			r.refuseDestroy(change.Diagnostics, change.Tainted, reason+"\n\n"+untaintAdvice)
		}
		return
	}
	var candidates, otherNames []refreshResult[M]
	withKind(plan, func(kind *kindPlan[M]) {
		candidates = slices.Collect(maps.Values(kind.refreshed))
		for _, unread := range kind.unread {
			if len(values.DifferingAttributes(unread.current, change.Planned, r.nameAttributes())) == 0 {
				candidates = append(candidates, unread)
			} else {
				otherNames = append(otherNames, unread)
			}
		}
	})
	r.refuseUnplanned(ctx, plan, candidates, untaintAdvice, change.Diagnostics)

	// An object that a removed block forgets also stays unread. So one of another name is
	// suspect only if the plan turns out to have no refresh, and to replace something.
	if len(otherNames) > 0 {
		plan.addTaintCheck(func(ctx context.Context, diags *diag.Diagnostics) {
			r.refuseUnplanned(ctx, plan, otherNames, "It seems to be tainted, so Terraform would replace it. "+
				"Run `terraform untaint` on it first, or plan without -refresh=false if it is not tainted.", diags)
		})
	}
}

// protectedPlanTime is how long a protected object may stay unplanned before it is treated as
// tainted. It is long, because giving up too early would report a false error.
const protectedPlanTime = 5 * time.Second

// refuseUnplanned reports each protected candidate that Terraform does not go on to read or plan.
func (r *managed[M, O]) refuseUnplanned(ctx context.Context, plan *Plan, candidates []refreshResult[M], advice string, diags *diag.Diagnostics) {
	for _, candidate := range candidates {
		if reason := r.destroyRefusal(ctx, candidate.current); reason != "" && staysUnplanned(ctx, plan, candidate) {
			r.refuseDestroy(diags, candidate.current, reason+"\n\n"+advice)
		}
	}
}

// staysUnplanned waits to see whether Terraform goes on to read or plan the candidate.
func staysUnplanned[M any](ctx context.Context, plan *Plan, candidate refreshResult[M]) bool {
	wasReadOrPlanned := func() (moved bool) {
		withKind(plan, func(kind *kindPlan[M]) {
			id := idOf(candidate.current)
			moved = kind.refreshed[id].current != candidate.current && kind.unread[id].current != candidate.current
		})
		return moved
	}
	new(inventory.SharedDeadline).Await(ctx, time.Until(candidate.readAt.Add(protectedPlanTime)), wasReadOrPlanned)
	return !wasReadOrPlanned()
}

func (p *Plan) addTaintCheck(check func(context.Context, *diag.Diagnostics)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.taintChecks = append(p.taintChecks, check)
}

// runTaintChecks runs each check once. One error is enough to stop the plan.
func (p *Plan) runTaintChecks(ctx context.Context, diags *diag.Diagnostics) {
	p.mu.Lock()
	checks := p.taintChecks
	p.taintChecks = nil
	p.mu.Unlock()
	for _, check := range checks {
		check(ctx, diags)
	}
}

// RememberState is called for each object that Terraform loads from the state. With
// -refresh=false, this is the only call in which a provider sees a tainted object.
func (e *Engine) RememberState(ctx context.Context, typeName string, saved *tfprotov6.RawState) {
	if protector, ok := e.protectors.Load(typeName); ok && saved != nil {
		protector.(stateRememberer).rememberState(ctx, saved)
	}
}

type stateRememberer interface {
	rememberState(context.Context, *tfprotov6.RawState)
}

// rememberState ignores a state that it cannot read, because the state upgrade reports that.
func (r *managed[M, O]) rememberState(ctx context.Context, saved *tfprotov6.RawState) {
	raw, err := r.unmarshalState(ctx, saved)
	if err != nil {
		return
	}
	if model, ok := r.decode(ctx, raw, new(diag.Diagnostics)); ok {
		r.engine.Plan().protectedIDs.Store(idOf(model), true)
		withKind(r.engine.Plan(), func(kind *kindPlan[M]) {
			kind.unread[idOf(model)] = refreshResult[M]{current: model, readAt: time.Now()}
		})
	}
}

func (r *managed[M, O]) markRead(model *M) {
	withKind(r.engine.Plan(), func(kind *kindPlan[M]) { delete(kind.unread, idOf(model)) })
}
