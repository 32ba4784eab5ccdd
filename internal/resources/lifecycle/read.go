package lifecycle

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/values"
)

// Read never fails on drift, or `apply -refresh-only` could not accept it. It
// leaves a finding, and ModifyPlan decides.
func (r *managed[M, O]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	prior, ok := r.decode(ctx, req.State.Raw, &resp.Diagnostics)
	if !ok {
		return
	}
	// The framework wants an identity even for a removal, and OpenTofu stores none.
	r.setIdentity(ctx, resp.Identity, prior)

	s := r.handle.Current()
	if s == nil {
		resp.Diagnostics.AddWarning("Envai objects were not refreshed",
			"The provider block has values that are known only after apply, so this plan goes by the state alone.")
		return
	}
	if r.kind.Prefetch != nil {
		r.kind.Prefetch(ctx, s, prior)
	}

	saved := loadRecord(ctx, req.Private, &resp.Diagnostics)
	rec := saved
	collection, _ := r.locate(s, prior)
	remote, err := r.observe(ctx, s, prior, &rec, collection.Get)
	rec.Gone = errors.Is(err, inventory.ErrGone)

	switch {
	case rec.Gone && s.FailOnDrift && !r.kind.Expendable && !saved.Gone:
		// Kept and marked. Only an apply saves the mark, and the plan stops before one.
		r.findings.Store(values.GetString(prior, "id"), finding[M]{gone: true})
	case rec.Gone:
		if !saved.Gone && !r.kind.Expendable {
			r.warnGone(prior, &resp.Diagnostics)
		}
		resp.State.RemoveResource(ctx)
		return
	case err != nil:
		r.report(&resp.Diagnostics, "read", prior, err)
		return
	default:
		r.provenOwner.Store(&rec.Owner)
		r.refresh(ctx, prior, remote, resp)
	}

	if rec != saved { // any rewrite counts as a change in a refresh-only plan
		rec.save(ctx, resp.Private, &resp.Diagnostics)
	}
}

// refresh takes from remote only what really differs, so state keeps the user's spelling.
func (r *managed[M, O]) refresh(ctx context.Context, prior, remote *M, resp *resource.ReadResponse) {
	drifted := values.Unheld(prior, remote, r.stored)
	moved := values.Unheld(prior, remote, r.computed)
	if len(drifted)+len(moved) == 0 {
		r.findings.Store(values.GetString(prior, "id"), finding[M]{})
		return
	}
	current := *prior
	values.Copy(&current, remote, drifted...)
	values.Copy(&current, remote, moved...)
	r.encode(ctx, &resp.State.Raw, &current, &resp.Diagnostics)
	r.findings.Store(values.GetString(&current, "id"), finding[M]{lastApplied: prior, drifted: drifted})
}
