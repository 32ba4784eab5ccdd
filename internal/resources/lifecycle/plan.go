package lifecycle

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

func (r *managed[M, O]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	change := &Change[M]{Plan: r.engine.Plan(), Diagnostics: &resp.Diagnostics}
	if !req.State.Raw.IsNull() {
		change.Prior, _ = r.decode(ctx, req.State.Raw, &resp.Diagnostics)
	}
	if !req.Plan.Raw.IsNull() {
		keepUnknowns(req.Config.Raw, &resp.Plan.Raw, &resp.Diagnostics)
		change.Config, _ = r.decode(ctx, req.Config.Raw, &resp.Diagnostics)
		change.Planned, _ = r.decode(ctx, resp.Plan.Raw, &resp.Diagnostics)
	}
	if resp.Diagnostics.HasError() || change.Prior == nil && change.Planned == nil {
		return
	}

	var proposed M
	if change.Planned != nil {
		proposed = *change.Planned
	}
	if r.assumeSameParents(ctx, change, req.Private) {
		defer keepUnknowns(req.Config.Raw, &resp.Plan.Raw, &resp.Diagnostics)
	}
	if r.planProject(ctx, change); resp.Diagnostics.HasError() {
		return
	}

	var refresh refreshResult[M]
	if change.Prior != nil {
		change.Imported = r.isImported(idOf(change.Prior))
		refresh, change.refreshed = r.takeRefresh(idOf(change.Prior))
	} else {
		refresh, _ = r.takeTaintedRefresh(ctx, change.Planned)
		change.Tainted = refresh.current
		saved, _ := req.Private.GetKey(ctx, recordKey) // loadRecord reports any error.
		rec := loadRecord(ctx, req.Private, &resp.Diagnostics)
		change.isSecondHalfOfReplacement = len(saved) > 0 && !rec.Gone
		r.rejectCreateInOtherProject(ctx, change, rec)
	}
	change.LastApplied, change.Drifted = refresh.lastApplied, refresh.drifted

	if change.Planned != nil {
		r.planValues(ctx, change, &proposed, resp)
	}
	r.recordAsParent(change)
	r.protect(ctx, change, refresh, resp)
	if change.Prior == nil && !resp.Diagnostics.HasError() {
		r.planPrivateState(ctx, change, refresh.record, req, resp)
	}
	if change.Planned == nil {
		rec := loadRecord(ctx, req.Private, &resp.Diagnostics)
		r.recordPlannedProject(ctx, &rec)
		rec.save(ctx, resp.Private, &resp.Diagnostics)
	}
	if s := r.engine.Handle.Current(); s != nil && !resp.Diagnostics.HasError() {
		s, err := r.planSessions(ctx, s, change, req.Private)
		if err != nil {
			r.report(&resp.Diagnostics, "plan", cmp.Or(change.Planned, change.Prior), err)
			return
		}
		r.checkPlan(ctx, s, change, refresh)
		r.checkReplacement(ctx, change, resp)
	}
}

// keepUnknowns removes the defaults that the framework sets inside a nested object that is
// still unknown. Terraform would reject such a plan.
func keepUnknowns(config tftypes.Value, plan *tftypes.Value, diags *diag.Diagnostics) {
	if config.IsFullyKnown() {
		return
	}
	kept, err := tftypes.Transform(*plan, func(at *tftypes.AttributePath, planned tftypes.Value) (tftypes.Value, error) {
		found, _, missing := tftypes.WalkAttributePath(config, at)
		if configured, ok := found.(tftypes.Value); ok && missing == nil && !configured.IsKnown() {
			return configured, nil
		}
		return planned, nil
	})
	if err != nil {
		session.Report(diags, "Cannot plan with unknown values", err)
		return
	}
	*plan = kept
}

// planValues computes the planned values without API calls.
func (r *managed[M, O]) planValues(ctx context.Context, change *Change[M], proposed *M, resp *resource.ModifyPlanResponse) {
	if change.Prior != nil {
		// The framework does not apply semantic equality during a plan, so the provider does it here.
		// Terraform accepts the prior value in place of the configured one. See
		// https://github.com/hashicorp/terraform-plugin-framework/issues/1074.
		change.changed = values.DifferingAttributes(change.Planned, change.Prior, r.arguments)
		values.Copy(change.Planned, change.Prior, without(r.arguments, change.changed)...)
		for _, name := range change.changed {
			values.Set(change.Planned, name, values.KeepSpelling(ctx, values.Get(change.Planned, name), values.Get(change.Prior, name)))
			if slices.Contains(r.description.RequiresReplace, name) {
				change.Replace(name)
			}
		}
		// Terraform plans a replacement again with no prior state, which makes these unknown.
		values.Copy(change.Planned, change.Prior, r.computed...)
	}
	if modifier, ok := r.kind.(PlanModifier[M]); ok {
		modifier.ModifyPlan(ctx, change)
	}
	if change.Prior != nil {
		change.changed = append(change.changed, values.DifferingAttributes(change.Planned, change.Prior, r.description.UpdatedComputed)...)
	}

	for _, name := range change.replacing {
		resp.RequiresReplace.Append(path.Root(name))
	}
	r.encodeIfChanged(ctx, &resp.Plan.Raw, proposed, change.Planned, &resp.Diagnostics)
}

// planPrivateState prepares the private state of a create. When the create is
// half of a replacement, Terraform gives it to the old object's Delete.
func (r *managed[M, O]) planPrivateState(ctx context.Context, change *Change[M], tainted record,
	req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse,
) {
	rec := loadRecord(ctx, req.Private, &resp.Diagnostics)
	// The plan of a tainted object comes with no private state.
	if owner := r.confirmedOwner.Load(); change.Tainted != nil {
		rec = tainted
	} else if rec.Owner == "" && owner != nil {
		rec.Owner = *owner
	}
	if describer, ok := r.kind.(SuccessorDescriber[M]); ok {
		rec.Successor = describer.DescribeSuccessor(change.Planned)
	}
	r.recordPlannedProject(ctx, &rec)
	rec.save(ctx, resp.Private, &resp.Diagnostics)
}

// checkPlan reports what would go wrong, or be lost, if the plan were applied.
func (r *managed[M, O]) checkPlan(ctx context.Context, s *session.Session, change *Change[M], refresh refreshResult[M]) {
	if change.Tainted != nil {
		r.recordOperation(change, PlannedOperation[M]{Operation: Replace, Prior: change.Tainted, Planned: change.Planned})
		r.checkDrift(s, refresh, change.Tainted, change)
	}
	r.recordOperation(change, PlannedOperation[M]{Operation: change.operation(), Prior: change.Prior, Planned: change.Planned})
	if change.Prior != nil {
		r.locate(change.PriorSession, change.Prior)
		r.checkDrift(s, refresh, change.Prior, change)
	}
	change.Forecast(func() { r.checkMissingMove(ctx, s, change, refresh.gone) })

	if change.Planned == nil {
		if checker, ok := r.kind.(DeleteChecker[M]); ok {
			checker.CheckDelete(ctx, s, change)
		}
		return
	}
	if change.Imported {
		r.checkImportDrift(s, change)
	}
	r.checkNewParents(ctx, s, change)
	r.checkName(ctx, s, change)
	if checker, ok := r.kind.(PlanChecker[M]); ok {
		checker.CheckPlan(ctx, s, change)
	}
}

// recordOperation adds the operation to the plan, and stops a plan that keeps an object at one
// address and destroys it at another. Terraform treats those as two objects, and plans them in
// either order.
func (r *managed[M, O]) recordOperation(change *Change[M], planned PlannedOperation[M]) {
	var id string
	if planned.Prior != nil {
		id = idOf(planned.Prior)
	}
	defer notifyWatchers(change.Plan, planned, change.Diagnostics) // Notify after Record, so that a new watcher sees the change in one of the two.
	conflicts := func(other PlannedOperation[M]) bool {
		return other.Operation.Destroys() != planned.Operation.Destroys()
	}
	others := Record(change.Plan, id, planned)
	switch i := slices.IndexFunc(others, conflicts); {
	case i < 0:
	case others[i].ConflictAdvice != "":
		change.Diagnostics.AddError("This plan both keeps and destroys "+r.label(planned.Prior), others[i].ConflictAdvice)
	case r.isImported(id):
		change.Diagnostics.AddError("This plan both imports and destroys "+r.label(planned.Prior),
			"It is already in the state at another address, which this plan destroys, so the apply would delete it. "+
				"Add a `moved` block from the old address to the new, in place of the import.")
	default:
		change.Diagnostics.AddError("This plan both keeps and destroys "+r.label(planned.Prior),
			"The state has it at two addresses, so destroying one would delete what the other manages. "+
				"Forget the address that you no longer want, with `terraform state rm`, and plan again. "+
				"`terraform state list -id="+shellQuote(id)+"` shows both.")
	}
}
