package inventory

import (
	"context"
	"fmt"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
)

// MintAPIKey makes a key and returns it with its token. The token is only ever
// in the reply, so a key whose reply was lost is revoked.
func (i *Inventory) MintAPIKey(ctx context.Context, fields envaiclient.APIKeyFields) (envaiclient.APIKey, error) {
	var lost error
	key, err := i.APIKeys.Create(ctx, Write[envaiclient.APIKey]{
		Name: *fields.Name,
		Send: func(ctx context.Context) (key envaiclient.APIKey, err error) {
			key, lost = i.client.CreateAPIKey(ctx, fields)
			return key, lost
		},
		Landed: func(key envaiclient.APIKey) bool {
			return rules.KeyWindowOf(key.CreatedAt, key.ExpiresAt) == *fields.ExpiresIn
		},
	})
	if err != nil && fields.SpendLimit != nil {
		return key, ExplainKeySpendLimit(err)
	}
	if err == nil && lost == nil && fields.SpendLimit != nil {
		return i.requireSpendLimit(ctx, key, *fields.SpendLimit)
	}
	if err != nil || lost == nil {
		return key, err
	}

	if err := i.RevokeAPIKey(context.WithoutCancel(ctx), key.ID); err != nil {
		return envaiclient.APIKey{}, fmt.Errorf("%w\n\nThe key %s was made, but its token was lost with the reply. "+
			"Revoke it by hand, because that failed too: %w", lost, key.ID, err)
	}
	return envaiclient.APIKey{}, fmt.Errorf("%w\n\nThe key %s was made, but its token was lost with the reply, "+
		"so it has been revoked. Run again for a new one", lost, key.ID)
}

// RevokeAPIKey revokes a key. Already revoked is success.
func (i *Inventory) RevokeAPIKey(ctx context.Context, id string) error {
	return i.APIKeys.Delete(ctx, id, func(ctx context.Context) error { return i.client.RevokeAPIKey(ctx, id) })
}
