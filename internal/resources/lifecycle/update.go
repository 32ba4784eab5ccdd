package lifecycle

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

func (r *managed[M, O]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	rec := loadRecord(ctx, req.Private, &resp.Diagnostics)
	config, _ := r.decode(ctx, req.Config.Raw, &resp.Diagnostics)
	prior, _ := r.decode(ctx, req.State.Raw, &resp.Diagnostics)
	planned, _ := r.decode(ctx, req.Plan.Raw, &resp.Diagnostics)
	ctx, s, end := r.beginApply(ctx, "update", prior, rec, &resp.Diagnostics)
	if s == nil {
		return
	}
	defer end()
	defer notifyWatchers(r.engine.Plan(), PlannedOperation[M]{Operation: Update, Prior: prior, Planned: planned}, &resp.Diagnostics)
	r.keepIdentity(ctx, resp.Identity, prior)

	write := Write[M, O]{Config: config, Prior: prior, Planned: planned, Changed: values.DifferingAttributes(planned, prior, slices.Concat(r.managedArguments(planned), r.description.UpdatedComputed))}
	if err := r.takeOver(ctx, s, &rec, &write, &resp.Diagnostics); err != nil {
		r.report(&resp.Diagnostics, "update", prior, err)
		return
	}
	remote := prior
	if len(write.Changed) > 0 {
		var err error
		if remote, err = r.update(ctx, s, &rec, write); err != nil {
			r.report(&resp.Diagnostics, "update", prior, err)
			return
		}
		r.recordOwner(ctx, s, &rec)
	}
	rec.Refreshed, rec.DestroyRefusal, rec.SetsProject = nil, "", r.setsProject(config)
	fillUnknowns(planned, remote)
	lost := r.checkStored(&rec, planned, remote, write.Changed, &resp.Diagnostics)
	r.reportLost(planned, lost, "The state now has the server's value, and `terraform plan` shows the difference.", &resp.Diagnostics)
	rec.save(ctx, resp.Private, &resp.Diagnostics)
	r.encode(ctx, &resp.State.Raw, planned, &resp.Diagnostics)
}

func (r *managed[M, O]) fetchForUpdate(ctx context.Context, s *session.Session, rec *record, prior *M) (object O, remote *M, err error) {
	collection, _ := r.locate(s, prior)
	object, remote, err = r.readRemote(ctx, s, prior, rec, collection.Fetch)
	if errors.Is(err, inventory.ErrGone) {
		err = errors.New("it was deleted after this plan was made, and nothing was written. Make a new plan")
	}
	return object, remote, err
}

// update sends the changed arguments that the server does not have yet, and returns the
// updated object.
func (r *managed[M, O]) update(ctx context.Context, s *session.Session, rec *record, write Write[M, O]) (*M, error) {
	current, before, err := r.fetchForUpdate(ctx, s, rec, write.Prior)
	if err != nil {
		return nil, err
	}

	write.Changed = values.DifferingAttributes(write.Planned, before, write.Changed)
	if len(write.Changed) == 0 {
		return before, nil
	}
	if err := r.rejectStalePlan(s, rec, write.Prior, before, write.Changed); err != nil {
		return nil, err
	}

	write.Current, write.Changes = current, r.unknownExcept(ctx, write.Planned, write.Changed)
	request := inventory.Write[O]{
		Send: func(ctx context.Context) (O, error) { return r.kind.(Updater[M, O]).Update(ctx, s, write) },
		MatchesStored: func(object O) bool {
			// An unchanged object does not prove that the write arrived, even if the server might have
			// trimmed the change away.
			after := new(r.kind.Model(object))
			return containsSentValues(write.Planned, after, write.Changed) && len(values.DifferingAttributes(before, after, write.Changed)) > 0
		},
	}
	if slices.Contains(write.Changed, r.description.Name) {
		request.Name = r.nameOf(write.Planned)
	}
	collection, key := r.locate(s, write.Prior)
	object, err := collection.Update(ctx, key, request)
	if err != nil {
		return nil, err
	}
	return new(r.kind.Model(object)), nil
}
