package lifecycle

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

func (r *managed[M, O]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	change := &Change[M]{Diagnostics: &resp.Diagnostics}
	var found finding[M]
	if !req.State.Raw.IsNull() {
		change.Prior, _ = r.decode(ctx, req.State.Raw, &resp.Diagnostics)
		found, change.refreshed = r.takeFinding(change.Prior)
	}
	if !req.Plan.Raw.IsNull() {
		keepUnknowns(req.Config.Raw, &resp.Plan.Raw, &resp.Diagnostics)
		change.Planned, _ = r.decode(ctx, resp.Plan.Raw, &resp.Diagnostics)
	}
	if resp.Diagnostics.HasError() {
		return
	}

	if change.Planned != nil {
		r.shape(ctx, change, resp)
	}
	s := r.handle.Current()
	if s == nil || resp.Diagnostics.HasError() {
		return
	}
	if change.Prior != nil {
		r.locate(s, change.Prior)
		r.raiseDrift(s, found, change.Prior, change.Planned, &resp.Diagnostics)
	} else if owner := r.provenOwner.Load(); owner != nil && loadRecord(ctx, req.Private, &resp.Diagnostics).Owner == "" {
		// Core plans a tainted object as a create, with no private state, and
		// gives that plan's private state to the old object's Delete.
		record{Owner: *owner}.save(ctx, resp.Private, &resp.Diagnostics)
	}
	if change.Planned != nil {
		r.checkName(ctx, s, change)
		if r.kind.Check != nil {
			r.kind.Check(ctx, s, change)
		}
	} else if change.Prior != nil {
		r.checkFate(s, change.Prior, inventory.Destroyed, &resp.Diagnostics)
	}
}

// checkFate stops a plan that imports an object at one address and destroys it
// at another. Core takes those for two objects, and plans them in either order.
func (r *managed[M, O]) checkFate(s *session.Session, model *M, fate inventory.Fate, diags *diag.Diagnostics) {
	if collection, key := r.locate(s, model); !collection.Plan(key, fate) {
		diags.AddError("This plan both imports and destroys "+r.label(model),
			"It is already in the state, at an address that the configuration no longer has, so the apply would delete it. "+
				"Add a `moved` block from the old address to the new, in place of the import.")
	}
}

// keepUnknowns takes back the defaults that the framework puts inside a nested
// object that is not known yet, which core would refuse.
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

// shape settles what the plan is, without the server.
func (r *managed[M, O]) shape(ctx context.Context, change *Change[M], resp *resource.ModifyPlanResponse) {
	proposed := *change.Planned
	if change.Prior != nil {
		// The framework applies semantic equality after calls only. Core accepts
		// the prior value in place of the configured one, so a plan can do it here.
		for _, name := range r.arguments {
			prior := values.Get(change.Prior, name)
			planned := values.KeepSpelling(ctx, values.Get(change.Planned, name), prior)
			values.Set(change.Planned, name, planned)
			if planned.Equal(prior) {
				continue
			}
			change.changed = append(change.changed, name)
			if slices.Contains(r.kind.Replacing, name) {
				change.Replace(name)
			}
		}
		// Core plans a replacement again with no prior state, which makes these unknown.
		values.Copy(change.Planned, change.Prior, r.computed...)
	}
	if r.kind.Adjust != nil {
		r.kind.Adjust(ctx, change)
	}

	for _, name := range change.replacing {
		resp.RequiresReplace.Append(path.Root(name))
	}
	if !values.Identical(&proposed, change.Planned) {
		r.encode(ctx, &resp.Plan.Raw, change.Planned, &resp.Diagnostics)
	}
}

// checkName warns of a name that the apply will find taken.
func (r *managed[M, O]) checkName(ctx context.Context, s *session.Session, change *Change[M]) {
	address := append([]string{r.kind.Name}, r.scope()...)
	unknown := func(attribute string) bool { return values.Get(change.Planned, attribute).IsUnknown() }
	if r.kind.Name == "" || !change.Writes(address...) || slices.ContainsFunc(address, unknown) {
		return
	}
	// Core plans a replacement again as a create, but drops the warnings of that second call.
	creating := change.Prior == nil || change.Replaces()
	collection := r.kind.Collection(s.Inventory, change.Planned)
	if !collection.UniqueNames() && !creating || r.kind.OutlivesState != nil && r.kind.OutlivesState(change.Planned) {
		return
	}

	// Any other failure is left to the apply, which reads the list before it writes.
	taken, ok := errors.AsType[*inventory.NameTakenError](collection.CheckName(ctx, cleanName(change.Planned, r.kind.Name)))
	switch {
	case ok && collection.UniqueNames():
		change.Diagnostics.AddAttributeWarning(path.Root(r.kind.Name), "The "+r.kind.Name+" of "+r.label(change.Planned)+" is taken",
			"The apply will fail unless it is free by then. "+r.takenAdvice(change.Planned, taken, creating))
	case ok && !taken.Managed:
		change.Diagnostics.AddAttributeWarning(path.Root(r.kind.Name), "The server already has one "+r.label(change.Planned),
			"That is allowed, so this makes another, as create_before_destroy does. "+
				"If the existing one was meant, as after an apply that was killed, import it instead:\n\n"+r.importBlock(change.Planned, taken.Key))
	}
}

// cleanName is a name as the server will have it.
func cleanName[M any](model *M, attribute string) string {
	return rules.CleanText(values.GetString(model, attribute))
}
