package inventory

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"terraform-provider-envai/internal/envaiclient"
)

const (
	temporaryKeyWindow = "1h"
	// renewTemporaryKeyAfter is half of the key's lifetime, so that every request has 30 minutes to finish.
	renewTemporaryKeyAfter = 30 * time.Minute
)

// WithTemporaryKey lets an operation run turns and use the wiki, which accept
// only an API key. If the client has none, the first such call in the returned
// context makes a one-hour key, and later calls renew it as needed. Operations
// that overlap share the key, and the last one to call release revokes it.
func (i *Inventory) WithTemporaryKey(ctx context.Context) (_ context.Context, release func() error) {
	if i.client.HasAPIKey() {
		return ctx, func() error { return nil }
	}
	lease := &keyLease{keys: &i.temporaryKeys, client: i.client, revoke: i.RevokeAPIKey}
	return envaiclient.WithKeySource(ctx, lease.token), func() error { return lease.release(ctx) }
}

// temporaryKeys are the keys of one project that operations are using now.
type temporaryKeys struct {
	mu      sync.Mutex
	users   int
	token   string
	renewAt time.Time
	// revocations has an entry for each key that was created, including keys that were since renewed.
	revocations []*envaiclient.Cleanup
}

// keyLease is one operation's use of the temporary keys. Their mutex guards it.
type keyLease struct {
	keys             *temporaryKeys
	client           *envaiclient.Client
	revoke           func(ctx context.Context, id string) error
	joined, released bool
}

func (l *keyLease) token(ctx context.Context, refused string) (string, error) {
	k := l.keys
	k.mu.Lock()
	defer k.mu.Unlock()
	if l.released {
		return "", errors.New("the operation that needed it has ended")
	}
	if !l.joined {
		l.joined = true
		k.users++
	}
	if k.token != "" && k.token != refused && time.Now().Before(k.renewAt) {
		return k.token, nil
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}

	// From here on Ctrl-C waits for the reply, so that the key can be revoked.
	ctx = envaiclient.AwaitReply(ctx)
	name := "Terraform temporary key " + rand.Text()[:12]
	key, err := l.client.CreateAPIKey(ctx, envaiclient.APIKeyFields{Name: &name, ExpiresIn: new(temporaryKeyWindow)})
	if envaiclient.IsOutcomeUnknown(err) {
		// The name is random, so a key that has it is ours.
		listed, _ := l.client.ListAPIKeys(ctx)
		for _, key := range listed {
			if key.Name == name {
				l.revokeLater(key.ID)
			}
		}
	}
	if err != nil {
		return "", err
	}
	l.revokeLater(key.ID)
	k.token, k.renewAt = key.Token, time.Now().Add(renewTemporaryKeyAfter)
	return k.token, nil
}

func (l *keyLease) revokeLater(id string) {
	revoke := func(ctx context.Context) error {
		if err := l.revoke(ctx, id); err != nil {
			return fmt.Errorf("the key %s may work for up to an hour: %w", id, err)
		}
		return nil
	}
	l.keys.revocations = append(l.keys.revocations, l.client.AddCleanup("revoke a temporary API key", revoke))
}

func (l *keyLease) release(ctx context.Context) error {
	var failures []error
	for _, revocation := range l.leave() {
		failures = append(failures, revocation.Run(ctx))
	}
	return errors.Join(failures...)
}

// leave returns the revocations to run, if this was the last operation to use them.
func (l *keyLease) leave() []*envaiclient.Cleanup {
	k := l.keys
	k.mu.Lock()
	defer k.mu.Unlock()
	wasUser := l.joined && !l.released
	l.released = true
	if !wasUser {
		return nil
	}
	if k.users--; k.users > 0 {
		return nil
	}
	revocations := k.revocations
	k.token, k.revocations = "", nil
	return revocations
}
