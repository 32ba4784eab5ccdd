package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

func (r *managed[M, O]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	s, _ := r.handle.Session(&resp.Diagnostics)
	planned, ok := r.decode(ctx, req.Plan.Raw, &resp.Diagnostics)
	if !ok {
		return
	}
	object, err := r.create(ctx, s, planned)
	if err != nil {
		r.report(&resp.Diagnostics, "create", planned, err)
		return
	}

	// The object exists: whatever fails from here on, it goes into state.
	remote := r.kind.Model(object)
	for _, name := range r.computed {
		if values.Get(planned, name).IsUnknown() {
			values.Copy(planned, &remote, name)
		}
	}
	r.verifyStored(planned, &remote, r.stored, &resp.Diagnostics)
	r.encode(ctx, &resp.State.Raw, planned, &resp.Diagnostics)
	r.setIdentity(ctx, resp.Identity, planned)

	var rec record
	rec.Owner, _ = s.Client.Owner(context.WithoutCancel(ctx)) // if unknown now, a refresh records it
	if r.kind.AfterCreate != nil {
		if rec.Note, err = r.kind.AfterCreate(ctx, s, planned); err != nil {
			r.report(&resp.Diagnostics, "finish creating", planned, err)
		}
	}
	rec.save(ctx, resp.Private, &resp.Diagnostics)
}

func (r *managed[M, O]) create(ctx context.Context, s *session.Session, planned *M) (O, error) {
	if r.kind.CreateSafely != nil {
		return r.kind.CreateSafely(ctx, s, planned)
	}
	return r.kind.Collection(s.Inventory, planned).Create(ctx, inventory.Write[O]{
		Name:   cleanName(planned, r.kind.Name),
		Send:   func(ctx context.Context) (O, error) { return r.kind.Create(ctx, s, planned) },
		Landed: r.holds(planned, r.stored),
	})
}

func (r *managed[M, O]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	s, _ := r.handle.Session(&resp.Diagnostics)
	rec := loadRecord(ctx, req.Private, &resp.Diagnostics)
	prior, _ := r.decode(ctx, req.State.Raw, &resp.Diagnostics)
	planned, ok := r.decode(ctx, req.Plan.Raw, &resp.Diagnostics)
	if !ok {
		return
	}
	r.setIdentity(ctx, resp.Identity, prior)

	if changed := values.Unheld(planned, prior, r.stored); len(changed) > 0 {
		remote, err := r.update(ctx, s, prior, planned, changed, &rec)
		if err != nil {
			r.report(&resp.Diagnostics, "update", prior, err)
			return
		}
		r.verifyStored(planned, remote, changed, &resp.Diagnostics)
		rec.save(ctx, resp.Private, &resp.Diagnostics)
	}
	r.encode(ctx, &resp.State.Raw, planned, &resp.Diagnostics)
}

func (r *managed[M, O]) update(ctx context.Context, s *session.Session, prior, planned *M, changed []string, rec *record) (*M, error) {
	collection, key := r.locate(s, prior)
	remote, err := r.fetchSame(ctx, s, prior, rec)
	if errors.Is(err, inventory.ErrGone) {
		return nil, errors.New("it was deleted after this plan was made, and nothing was written. Make a new plan")
	} else if err != nil {
		return nil, err
	}

	pending := values.Unheld(planned, remote, changed)
	if len(pending) == 0 {
		return remote, nil
	}
	if unseen := r.unseenChanges(s, *prior, *remote, pending); len(unseen) > 0 {
		return nil, fmt.Errorf("%s changed on the server after this plan was made, and nothing was written. Make a new plan",
			strings.Join(unseen, ", "))
	}

	changes := new(M)
	values.Copy(changes, planned, pending...)
	write := inventory.Write[O]{
		Send:   func(ctx context.Context) (O, error) { return r.kind.Update(ctx, s, prior, changes) },
		Landed: r.holds(planned, pending),
	}
	if slices.Contains(pending, r.kind.Name) {
		write.Name = cleanName(planned, r.kind.Name)
	}
	object, err := collection.Update(ctx, key, write)
	if err != nil {
		return nil, err
	}
	return new(r.kind.Model(object)), nil
}

// fetchSame reads the very object that the plan saw. If another has taken its
// name since, it is gone.
func (r *managed[M, O]) fetchSame(ctx context.Context, s *session.Session, prior *M, rec *record) (*M, error) {
	remote, err := r.observe(ctx, s, prior, rec, r.kind.Collection(s.Inventory, prior).Fetch)
	if err == nil && values.GetString(remote, "id") != values.GetString(prior, "id") {
		return nil, inventory.ErrGone
	}
	return remote, err
}

// unseenChanges lists the attributes whose value on the server the plan never saw.
func (r *managed[M, O]) unseenChanges(s *session.Session, prior, remote M, attributes []string) []string {
	if r.kind.WithoutOwnEffects != nil {
		prior, remote = r.kind.WithoutOwnEffects(s.Inventory, prior), r.kind.WithoutOwnEffects(s.Inventory, remote)
	}
	return values.Unheld(&prior, &remote, attributes)
}

func (r *managed[M, O]) holds(written *M, attributes []string) func(O) bool {
	return func(object O) bool {
		return len(values.Unheld(written, new(r.kind.Model(object)), attributes)) == 0
	}
}

// verifyStored names each attribute that the server did not store as it was
// sent, and puts the server's value in its place.
func (r *managed[M, O]) verifyStored(written, remote *M, attributes []string, diags *diag.Diagnostics) {
	unheld := values.Unheld(written, remote, attributes)
	for _, name := range unheld {
		diags.AddAttributeError(path.Root(name), fmt.Sprintf("The server stored another %s for %s", name, r.label(written)),
			"It accepted the write, but holds something other than what was sent. "+
				"The state now has the server's value, and `terraform plan` shows the difference.")
	}
	values.Copy(written, remote, unheld...)
}

func (r *managed[M, O]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	s, _ := r.handle.Session(&resp.Diagnostics)
	rec := loadRecord(ctx, req.Private, &resp.Diagnostics)
	prior, ok := r.decode(ctx, req.State.Raw, &resp.Diagnostics)
	if !ok {
		return
	}
	err := r.delete(ctx, s, prior, rec)
	if reason, ok := errors.AsType[LeftBehindError](err); ok {
		resp.Diagnostics.AddWarning("Terraform has forgotten "+r.label(prior)+" without deleting it",
			fmt.Sprintf("%s It is still on the server, with the id %q.", reason, values.GetString(prior, "id")))
	} else if err != nil {
		r.report(&resp.Diagnostics, "delete", prior, err)
	}
}

func (r *managed[M, O]) delete(ctx context.Context, s *session.Session, prior *M, rec record) error {
	collection, key := r.locate(s, prior)
	owner, err := s.Client.Owner(ctx)
	if err == nil && (owner == "" || owner != rec.Owner || r.keyAttribute() == "name") {
		// Here a 404 would prove nothing, or a 204 might be for another tool of that name.
		if _, err = r.fetchSame(ctx, s, prior, &rec); errors.Is(err, inventory.ErrGone) {
			return nil
		}
	}
	if err == nil && r.kind.BeforeDelete != nil {
		err = r.kind.BeforeDelete(ctx, s, prior, rec.Note)
	}
	if err != nil {
		return err
	}
	return collection.Delete(ctx, key, func(ctx context.Context) error { return r.kind.Delete(ctx, s, prior) })
}
