package lifecycle

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/session"
)

// WarnUnchecked reports whether err only means that the provider lacks the credential for a
// read: a login, or an API key for the wiki. The object then stays unchanged in the state. It
// adds one warning per plan for each missing credential.
func (p *Plan) WarnUnchecked(err error, diags *diag.Diagnostics) bool {
	switch {
	case errors.Is(err, envaiclient.ErrNoLogin):
		p.noLoginWarning.Do(func() {
			diags.AddWarning("Some objects cannot be checked without a login",
				"The provider has only an API key. A key that Terraform made is checked by its own token and dates. "+
					"Imported keys, projects, members and spend limits are not refreshed, so this plan shows no outside change to them.\n\n"+
					"To check or change them, set login in the provider block, or ENVAI_EMAIL and ENVAI_PASSWORD.")
		})
	case errors.Is(err, envaiclient.ErrNoAPIKey):
		p.noKeyWarning.Do(func() {
			diags.AddWarning("Wiki sources cannot be checked without an API key",
				"The wiki accepts only an API key of its own project, and a plan does not create one. "+
					"Wiki sources are refreshed only in the project of the provider's api_key.")
		})
	default:
		return false
	}
	return true
}

// checkWithoutLogin lets a kind check an object that only a login can read.
func (r *managed[M, O]) checkWithoutLogin(ctx context.Context, s *session.Session, prior *M, rec record) error {
	checker, ok := r.kind.(KeyOnlyChecker[M])
	if !ok {
		return nil
	}
	owner, err := s.Client.Owner(ctx)
	if err != nil {
		return err
	}
	if rec.project() != "" && owner != "" && owner != rec.Owner {
		return wrongOwner(rec.Owner, owner)
	}
	return checker.CheckWithoutLogin(ctx, s, prior)
}
