package inventory

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-envai/internal/envaiclient"
)

// ExplainKeySpendLimit adds the likely cause to a refusal to set a key's limit.
func ExplainKeySpendLimit(err error) error {
	switch {
	case envaiclient.IsBillingDisabled(err):
		return fmt.Errorf("%w\n\nBilling is switched off on this server, so it has no spend limits. "+
			"Ask its operator to switch billing on, or do without the spend_limit block", err)
	case envaiclient.IsForbidden(err):
		return fmt.Errorf("%w\n\nOnly an admin of the company can set a spend limit", err)
	}
	return err
}

// requireSpendLimit returns a new key with the limit that it was asked to have.
// A server may ignore the limit when it makes the key, so the limit is read
// back. A key that cannot be shown to have one is revoked.
func (i *Inventory) requireSpendLimit(ctx context.Context, key envaiclient.APIKey, limit envaiclient.SpendLimit) (envaiclient.APIKey, error) {
	ctx = envaiclient.AwaitReply(ctx)
	status, err := i.client.GetAPIKeySpendLimit(ctx, key.ID)
	if err == nil && status.Amount == nil {
		status, err = i.client.SetAPIKeySpendLimit(ctx, key.ID, limit)
	}
	if err == nil && status.Amount == nil {
		err = errors.New("the server accepted the spend limit, but does not show it")
	}
	if err == nil {
		key.SpendLimit = &status.SpendLimit
		return key, nil
	}

	// The cause is text only: it must not be taken for the outcome of making the key.
	cause := envaiclient.Explain(ExplainKeySpendLimit(err))
	revoke := i.client.AddCleanup("revoke the API key "+key.ID, func(ctx context.Context) error { return i.RevokeAPIKey(ctx, key.ID) })
	if err := revoke.Run(ctx); err != nil {
		return envaiclient.APIKey{}, fmt.Errorf("the key %s was made, but its spend limit could not be confirmed: %s\n\n"+
			"Its token was not stored. Revoke it in Envai, because that failed too: %s", key.ID, cause, err.Error())
	}
	return envaiclient.APIKey{}, fmt.Errorf("the key %s was revoked, because its spend limit could not be confirmed: %s", key.ID, cause)
}
