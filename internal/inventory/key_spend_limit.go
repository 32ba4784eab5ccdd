package inventory

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-envai/internal/envaiclient"
)

// The reasons for which a server refuses to set any key's spend limit.
var (
	ErrBillingDisabled = errors.New("billing is switched off on this server, so it has no spend limits")
	errNotAdmin        = errors.New("only an admin of the company can set a spend limit")
)

// KeySpendLimit reads a key's spend limit. Its Amount is nil if the key has none.
func (i *Inventory) KeySpendLimit(ctx context.Context, id string) (envaiclient.SpendLimit, error) {
	status, err := i.client.GetAPIKeySpendLimit(ctx, id)
	switch {
	case envaiclient.IsBillingDisabled(err):
		i.keyLimitRefusal.Store(&ErrBillingDisabled)
	case err == nil && !status.CanManage:
		i.keyLimitRefusal.Store(&errNotAdmin)
	}
	return status.SpendLimit, err
}

// KeySpendLimitRefusal returns why setting a key's limit would fail, if a read of this run has shown that.
func (i *Inventory) KeySpendLimitRefusal() error {
	if refusal := i.keyLimitRefusal.Load(); refusal != nil {
		return *refusal
	}
	return nil
}

// SetKeySpendLimit gives a key a limit, and returns what the server then holds.
// It writes nothing if matches says that the key has that limit already.
func (i *Inventory) SetKeySpendLimit(ctx context.Context, id string, limit envaiclient.SpendLimit,
	matches func(envaiclient.SpendLimit) bool,
) (envaiclient.SpendLimit, error) {
	confirm := func(ctx context.Context) (envaiclient.SpendLimit, error) {
		stored, err := i.KeySpendLimit(ctx, id)
		if err == nil && !matches(stored) {
			err = errNotApplied
		}
		return stored, err
	}
	if stored, err := confirm(ctx); !errors.Is(err, errNotApplied) {
		return stored, explainKeySpendLimit(err)
	}
	status, err := i.client.SetAPIKeySpendLimit(ctx, id, limit)
	if envaiclient.IsOutcomeUnknown(err) {
		return readBack(ctx, err, confirm)
	}
	return status.SpendLimit, explainKeySpendLimit(err)
}

func explainKeySpendLimit(err error) error {
	switch {
	case envaiclient.IsBillingDisabled(err):
		return fmt.Errorf("%w\n\nThe cause is that %w", err, ErrBillingDisabled)
	case envaiclient.IsForbidden(err):
		return fmt.Errorf("%w\n\nThe likely cause is that %w", err, errNotAdmin)
	}
	return err
}

func hasAmount(limit envaiclient.SpendLimit) bool { return limit.Amount != nil }

// requireSpendLimit returns a new key with the limit that it was asked to have.
// A server may ignore the limit when it makes the key, so the limit is read
// back. A key that cannot be shown to have one is revoked.
func (i *Inventory) requireSpendLimit(ctx context.Context, key envaiclient.APIKey, limit envaiclient.SpendLimit) (envaiclient.APIKey, error) {
	stored, err := i.SetKeySpendLimit(envaiclient.AwaitReply(ctx), key.ID, limit, hasAmount)
	if err == nil && !hasAmount(stored) {
		err = errors.New("the server accepted the spend limit, but does not show it")
	}
	if err == nil {
		key.SpendLimit = &stored
		return key, nil
	}

	// The cause is not wrapped, so that it is not mistaken for a failure to create the key.
	cause := envaiclient.Explain(err)
	revoke := i.client.AddCleanup("revoke the API key "+key.ID, func(ctx context.Context) error { return i.RevokeAPIKey(ctx, key.ID) })
	if err := revoke.Run(ctx); err != nil {
		return envaiclient.APIKey{}, fmt.Errorf("the key %s was made, but its spend limit could not be confirmed: %s\n\n"+
			"Its token was not stored. Revoke it in Envai, because that failed too: %s", key.ID, cause, err.Error())
	}
	return envaiclient.APIKey{}, fmt.Errorf("the key %s was revoked, because its spend limit could not be confirmed: %s", key.ID, cause)
}
