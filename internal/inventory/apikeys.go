package inventory

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-envai/internal/envaiclient"
)

// MintAPIKey creates a key and returns it with its token, which is only in the reply. If the reply
// is lost, a new key with that name may be somebody else's, so the error names it and nothing is
// revoked.
func (i *Inventory) MintAPIKey(ctx context.Context, fields envaiclient.APIKeyFields) (envaiclient.APIKey, error) {
	key, err := i.APIKeys.Create(ctx, Write[envaiclient.APIKey]{
		Name: *fields.Name,
		Send: func(ctx context.Context) (envaiclient.APIKey, error) { return i.client.CreateAPIKey(ctx, fields) },
	})
	if unproven, ok := errors.AsType[*UnconfirmedWriteError](err); ok {
		return key, errors.New(unproven.Error() + "\n\n" + i.lostKeyAdvice(ctx, *fields.Name, unproven.Candidates))
	}
	switch {
	case fields.SpendLimit == nil:
		return key, err
	case err != nil:
		return key, explainKeySpendLimit(err)
	}
	return i.requireSpendLimit(ctx, key, *fields.SpendLimit)
}

func (i *Inventory) lostKeyAdvice(ctx context.Context, name string, candidates []string) string {
	if len(candidates) == 0 {
		return fmt.Sprintf("Run again for a new key. If Envai later shows another key named %q, revoke it: its token was lost with the reply.", name)
	}
	id, projectLine := candidates[0], ""
	if project, _ := i.client.Owner(ctx); envaiclient.IsProjectID(project) {
		id, projectLine = project+"/"+id, fmt.Sprintf("\n    project_id = %q", project)
	}
	return fmt.Sprintf(`Somebody else may have made a key of that name at the same time, so nothing was revoked. Run again for a new key.

If %s is not somebody else's, its token was lost with the reply. Revoke it in Envai, or add these blocks, apply, remove them and apply again:

  import {
    to = envai_api_key.lost
    id = %q
  }
  resource "envai_api_key" "lost" {
    name = "lost"%s
    lifecycle { ignore_changes = all }
  }`, strings.Join(candidates, " or "), id, projectLine)
}

// maxRevokeAttempts bounds the time that a revocation takes. Each attempt reads back for about a second.
const maxRevokeAttempts = 6

// RevokeAPIKey revokes a key. It succeeds if the key is already revoked, so it is safe to try
// again if a request may not have run.
func (i *Inventory) RevokeAPIKey(ctx context.Context, id string) error {
	for attempt := 1; ; attempt++ {
		err := i.APIKeys.Delete(ctx, id, func(ctx context.Context) error { return i.client.RevokeAPIKey(ctx, id) })
		_, unconfirmed := errors.AsType[*UnconfirmedWriteError](err)
		if !unconfirmed || attempt == maxRevokeAttempts || ctx.Err() != nil || !i.client.HasTimeToRetry(0) {
			return err
		}
	}
}
