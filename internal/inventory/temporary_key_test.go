package inventory_test

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/sandbox"
)

// keylessProject is a project that is reached through a login alone.
type keylessProject struct {
	*inventory.Inventory
	t      *testing.T
	server *sandbox.Server
	client *envaiclient.Client
}

func newKeylessProject(t *testing.T) keylessProject {
	t.Helper()
	server, err := sandbox.Start(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	given := server.Credentials
	client, err := envaiclient.New(envaiclient.Config{BaseURL: server.URL, ProjectID: given.ProjectID, Email: given.Email, Password: given.Password})
	if err != nil {
		t.Fatal(err)
	}
	return keylessProject{inventory.New(client), t, server, client}
}

func (p keylessProject) useKey(ctx context.Context) error {
	_, err := p.client.Capabilities(ctx)
	return err
}

// expect checks that a step succeeded, and how many temporary keys exist after it.
func (p keylessProject) expect(stepErr error, made, unrevoked int) {
	p.t.Helper()
	keys, err := p.client.ListAPIKeys(p.t.Context())
	if err := errors.Join(stepErr, err); err != nil {
		p.t.Fatal(err)
	}
	var gotMade, gotUnrevoked int
	for _, key := range keys {
		if key.ID == p.server.Credentials.KeyID {
			continue
		}
		if gotMade++; key.RevokedAt == nil {
			gotUnrevoked++
		}
		if key.ExpiresAt == nil || key.ExpiresAt.Sub(key.CreatedAt) > time.Hour {
			p.t.Errorf("a temporary key expires at %v", key.ExpiresAt)
		}
	}
	if gotMade != made || gotUnrevoked != unrevoked {
		p.t.Errorf("%d keys were made and %d are not revoked, want %d and %d", gotMade, gotUnrevoked, made, unrevoked)
	}
}

func TestATemporaryKeyIsMadeOnDemandSharedAndRenewed(t *testing.T) {
	t.Parallel()
	p := newKeylessProject(t)
	if err := p.useKey(t.Context()); !errors.Is(err, envaiclient.ErrNoAPIKey) {
		t.Errorf("outside an operation: %v", err)
	}
	_, releaseUnused := p.WithTemporaryKey(t.Context())
	p.expect(releaseUnused(), 0, 0)

	first, releaseFirst := p.WithTemporaryKey(t.Context())
	interruptible, interrupt := context.WithCancel(t.Context())
	second, releaseSecond := p.WithTemporaryKey(interruptible)
	p.expect(errors.Join(p.useKey(first), p.useKey(second)), 1, 1)
	p.expect(releaseFirst(), 1, 1)

	p.server.Advance(2 * time.Hour)
	p.expect(p.useKey(second), 2, 2)
	interrupt()
	p.expect(releaseSecond(), 2, 0)
}

func TestATemporaryKeyWhoseReplyWasLostIsRevoked(t *testing.T) {
	t.Parallel()
	p := newKeylessProject(t)
	p.server.Inject(sandbox.Fault{Method: http.MethodPost, Path: "/api-keys", AfterWrite: true, Effect: sandbox.Drop})
	ctx, release := p.WithTemporaryKey(t.Context())
	if err := p.useKey(ctx); err == nil || envaiclient.IsOutcomeUnknown(err) {
		t.Errorf("want an error that is not taken for the call's own: %v", err)
	}
	p.expect(release(), 1, 0)
}
