package lifecycle

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

// Read never fails because of drift, so that `apply -refresh-only` can accept the drift. It
// stores a refreshResult, and ModifyPlan decides what to report.
func (r *managed[M, O]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	prior, ok := r.decode(ctx, req.State.Raw, &resp.Diagnostics)
	if !ok {
		return
	}
	// The framework requires an identity even when the resource is removed, and OpenTofu does not
	// store one.
	r.keepIdentity(ctx, resp.Identity, prior)

	s := r.engine.Handle.Current()
	if s == nil {
		resp.Diagnostics.AddWarning("Envai objects were not refreshed",
			"The provider block has values that are known only after apply, so this plan uses only the state.")
		return
	}
	r.engine.beginRefresh()
	r.markRead(prior)
	saved := loadRecord(ctx, req.Private, &resp.Diagnostics)
	rec := saved
	s, err := r.sessionForRefresh(ctx, s, prior, rec)
	if err != nil {
		r.report(&resp.Diagnostics, "read", prior, err)
		return
	}
	if prefetcher, ok := r.kind.(Prefetcher[M]); ok {
		prefetcher.Prefetch(ctx, s, prior)
	}

	collection, key := r.locate(s, prior)
	_, remote, err := r.readRemote(ctx, s, prior, &rec, collection.Get)
	if r.engine.Plan().WarnUnchecked(err, &resp.Diagnostics) {
		if err = r.checkWithoutLogin(ctx, s, prior, rec); err == nil {
			r.storeRefresh(refreshResult[M]{current: prior, record: rec, readAt: time.Now()})
			return
		}
	}
	rec.Gone = errors.Is(err, inventory.ErrGone)
	if rec.Gone {
		collection.MarkNotInState(key) // another object may have the key now
	}
	expiring, canExpire := r.kind.(Expiring[M])
	deletedOutside := rec.Gone && !saved.Gone && !errors.Is(err, inventory.ErrExpired) && (!canExpire || !expiring.AbsenceIsNotDrift(prior))

	switch {
	case deletedOutside && s.FailOnDrift:
		// Keep the object in the state, marked as gone, so that ModifyPlan can stop the plan. Only
		// `apply -refresh-only` saves the mark, and the next refresh then removes the object.
		r.storeRefresh(refreshResult[M]{current: prior, gone: true})
	case rec.Gone:
		if deletedOutside {
			r.warnGone(prior, &resp.Diagnostics)
		}
		if observer, ok := r.kind.(RevocationObserver[M]); ok && errors.Is(err, inventory.ErrEnded) {
			observer.AfterRevoked(ctx, s, prior, &resp.Diagnostics)
		}
		rec.save(ctx, resp.Private, &resp.Diagnostics) // Terraform passes it to the plan of the create.
		resp.State.RemoveResource(ctx)
		return
	case err != nil:
		r.report(&resp.Diagnostics, "read", prior, err)
		return
	default:
		if s == s.Default() {
			r.confirmedOwner.Store(&rec.Owner)
		}
		r.refresh(ctx, s, &rec, prior, remote, resp)
	}

	// Any rewrite of the private state counts as a change in a refresh-only plan.
	if rec.Owner != saved.Owner || rec.Gone != saved.Gone || !maps.Equal(rec.Refreshed, saved.Refreshed) {
		rec.save(ctx, resp.Private, &resp.Diagnostics)
	}
}

// refresh copies only the values that differ in meaning, so that the state keeps the user's
// formatting.
func (r *managed[M, O]) refresh(ctx context.Context, s *session.Session, rec *record, prior, remote *M, resp *resource.ReadResponse) {
	current := *prior
	r.setProject(ctx, s, &current)
	result := refreshResult[M]{current: &current, record: *rec, readAt: time.Now()}
	if result.drifted = changedOutside(rec, prior, remote, r.managedArguments(prior)); len(result.drifted) > 0 {
		result.lastApplied = prior
	}
	values.Copy(&current, remote, result.drifted...)
	values.Copy(&current, remote, values.DifferingAttributes(prior, remote, without(r.computed, r.description.NotReturned))...)
	if observer, ok := r.kind.(RefreshObserver[M]); ok {
		observer.AfterRefresh(ctx, s, prior, &current, &resp.Diagnostics)
	}
	if taken := values.DifferingAttributes(prior, &current, result.drifted); len(taken) > 0 {
		replaced, _ := values.Plain(resp.State.Raw).(map[string]any)
		rec.Refreshed = maps.Collect(maps.All(rec.Refreshed)) // Read compares it with the saved one
		for _, name := range taken {
			rec.Refreshed[name] = rules.HashJSON(replaced[name])
		}
	}
	r.encodeIfChanged(ctx, &resp.State.Raw, prior, &current, &resp.Diagnostics)
	r.storeRefresh(result)
}
