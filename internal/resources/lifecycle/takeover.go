package lifecycle

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

// takeOver prepares an update that starts to manage an argument of a PartlyManaged kind. The
// plan could not show the server's value, so the argument is written only if the kind confirms
// that overwriting it loses nothing.
func (r *managed[M, O]) takeOver(ctx context.Context, s *session.Session, rec *record, write *Write[M, O], diags *diag.Diagnostics) error {
	unseen := without(write.Changed, append(r.managedArguments(write.Prior), r.description.UpdatedComputed...))
	if len(unseen) == 0 {
		return nil
	}
	current, remote, err := r.fetchForUpdate(ctx, s, rec, write.Prior)
	if err != nil {
		return err
	}
	if checker, ok := r.kind.(TakeoverChecker[M, O]); ok && checker.MayOverwriteUnseen(write.Prior, write.Planned, current) {
		seen := *write.Prior
		values.Copy(&seen, remote, unseen...)
		write.Prior = &seen
		return nil
	}

	write.Changed = without(write.Changed, unseen)
	for _, name := range unseen {
		delete(rec.Stored, name)
		if !values.MayBeNormalizedTo(values.Get(write.Planned, name), values.Get(remote, name)) {
			diags.AddAttributeWarning(path.Root(name), fmt.Sprintf("The %s of %s was not written", name, r.label(write.Prior)),
				"The server holds something else, which this plan could not show. The next plan shows the difference.")
		}
	}
	return nil
}
