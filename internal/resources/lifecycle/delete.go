package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/session"
)

func (r *managed[M, O]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	rec := loadRecord(ctx, req.Private, &resp.Diagnostics)
	prior, _ := r.decode(ctx, req.State.Raw, &resp.Diagnostics)
	// A failed delete saves its private state, which must not keep what only this plan knew.
	kept := rec
	kept.Successor, kept.PlannedFor = "", ""
	kept.save(ctx, resp.Private, &resp.Diagnostics)

	ctx, s, end := r.beginApply(ctx, "delete", prior, rec, &resp.Diagnostics)
	if s == nil {
		return
	}
	defer end()
	defer notifyWatchers(r.engine.Plan(), PlannedOperation[M]{Operation: Delete, Prior: prior}, &resp.Diagnostics)

	err := r.delete(ctx, s, prior, rec, &resp.Diagnostics)
	if reason, ok := errors.AsType[LeftBehindError](err); ok {
		resp.Diagnostics.AddWarning("Terraform has forgotten "+r.label(prior)+" without deleting it",
			fmt.Sprintf("%s It is still on the server, with the id %q.", reason, idOf(prior)))
	} else if err != nil {
		r.report(&resp.Diagnostics, "delete", prior, err)
	}
}

// delete deletes the object, unless it has changed on the server since the plan.
func (r *managed[M, O]) delete(ctx context.Context, s *session.Session, prior *M, rec record, diags *diag.Diagnostics) error {
	if err := rejectChangedDefaultProject(ctx, s, rec); err != nil {
		return err
	}
	collection, _ := r.locate(s, prior)
	current, remote, err := r.readRemote(ctx, s, prior, &rec, collection.Fetch)
	if errors.Is(err, inventory.ErrGone) {
		return nil
	} else if err != nil {
		return err
	}
	if reason := r.destroyRefusal(ctx, prior); reason != "" {
		return errors.New(reason)
	}
	if err := r.rejectStalePlan(s, &rec, prior, remote, r.managedArguments(prior)); err != nil {
		return err
	}
	return r.remove(ctx, s, Deletion[M, O]{
		Prior: prior, Current: current, Note: rec.Note, Successor: rec.Successor, CreatedFirst: r.createdBefore(prior), Diagnostics: diags,
	})
}

// remove calls the kind's DeleteGuard, if it has one, and then sends the delete request.
func (r *managed[M, O]) remove(ctx context.Context, s *session.Session, deletion Deletion[M, O]) error {
	if guard, ok := r.kind.(DeleteGuard[M, O]); ok {
		if err := guard.BeforeDelete(ctx, s, deletion); err != nil {
			return err
		}
	}
	collection, key := r.locate(s, deletion.Prior)
	return collection.Delete(ctx, key, func(ctx context.Context) error { return r.kind.Delete(ctx, s, deletion.Prior) })
}
