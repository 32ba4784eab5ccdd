package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/session"
)

// readRemote reads the object that prior describes, and updates the owner in rec. It returns
// inventory.ErrGone only if the deletion is confirmed. A "not found" is not enough: with
// another project's credential every id is missing, and a name may match an object of that
// project.
func (r *managed[M, O]) readRemote(ctx context.Context, s *session.Session, prior *M, rec *record,
	read func(context.Context, string) (O, error),
) (object O, remote *M, err error) {
	object, err = r.readInProject(ctx, s, prior, rec, read)
	if extra, ok := r.kind.(ExtraReader[M, O]); ok && err == nil {
		object, err = extra.ReadExtra(ctx, s, object, prior)
	}
	if err != nil && !errors.Is(err, inventory.ErrGone) || errors.Is(err, inventory.ErrEnded) {
		return object, nil, err // Only the owner can see a revoked object, so that needs no further check.
	}
	if err == nil {
		remote = new(r.kind.Model(object))
	}
	owner := rec.Owner
	if r.location != inCompany {
		if owner, err = s.Client.Owner(ctx); err != nil {
			return object, nil, err
		}
	}

	// An object with another id is another object, even under the same name.
	if remote == nil || idOf(remote) != idOf(prior) {
		if r.location != inCompany && (owner == "" || owner != rec.Owner) {
			return object, nil, wrongOwner(rec.Owner, owner)
		}
		return object, nil, inventory.ErrGone
	}
	rec.Owner = cmp.Or(owner, rec.Owner) // The same id with a new owner means that the server was upgraded.
	return object, remote, nil
}

func wrongOwner(recorded, current string) error {
	const unknown = "an unknown project"
	return fmt.Errorf("it belongs to %s and was not found with this credential, which is for %s. "+
		"That does not prove it is gone, so the state is unchanged.\n\n"+
		"Use a login, or a key of the project that owns it; set the provider's project_id if the key does not name one. "+
		"If it really is gone, forget it with `terraform state rm`",
		cmp.Or(recorded, unknown), cmp.Or(current, unknown))
}

// rejectStalePlan stops an update or a delete if one of the arguments has changed on the
// server since the plan.
func (r *managed[M, O]) rejectStalePlan(s *session.Session, rec *record, prior, remote *M, arguments []string) error {
	if filter, ok := r.kind.(SideEffectFilter[M]); ok {
		prior, remote = new(filter.WithoutSideEffects(s, *prior)), new(filter.WithoutSideEffects(s, *remote))
	}
	if changed := changedOutside(rec, prior, remote, arguments); len(changed) > 0 {
		return fmt.Errorf("%s changed on the server after this plan was made, and nothing was written. Make a new plan",
			strings.Join(changed, ", "))
	}
	return nil
}
