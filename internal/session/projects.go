package session

import (
	"context"
	"errors"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/plaintext"
)

// projects holds what the sessions of one provider block share.
type projects struct {
	defaultSession *Session
	sessions       sync.Map // project id to *Session
	workspaces     sync.Map // workspace id to func() (*Session, error)
}

// Default returns the session of the provider's own project. With a login
// alone there may be no such project, and calls that need one fail.
func (s *Session) Default() *Session { return s.projects.defaultSession }

// ForProject returns the session of the project with this id, or the default
// one if the id is empty. Each project has its own inventory, so that lists
// and names in two projects never meet.
func (s *Session) ForProject(ctx context.Context, id string) (*Session, error) {
	home := s.Default()
	client, err := home.Client.ForProject(ctx, id)
	if err != nil {
		return nil, err
	}
	if client == home.Client {
		return home, nil
	}
	stored, ok := s.projects.sessions.Load(id)
	if !ok {
		other := *home
		other.Client, other.Inventory = client, inventory.New(client)
		stored, _ = s.projects.sessions.LoadOrStore(id, &other)
	}
	return stored.(*Session), nil
}

// NoteWorkspace records that the workspace is in this session's project, which
// saves ForWorkspace a request.
func (s *Session) NoteWorkspace(id string) {
	s.projects.workspaces.Store(id, func() (*Session, error) { return s, nil })
}

// ForWorkspace returns the session of the project that holds the workspace. If
// the login sees no such workspace, the error is [inventory.ErrGone].
func (s *Session) ForWorkspace(ctx context.Context, id string) (*Session, error) {
	if !s.Client.HasLogin() {
		return s.Default(), nil // A key reaches only its own project.
	}
	// Other calls wait for this result, so it must outlive the one that asks first.
	find := sync.OnceValues(func() (*Session, error) { return s.findWorkspace(context.WithoutCancel(ctx), id) })
	stored, _ := s.projects.workspaces.LoadOrStore(id, find)
	found, err := stored.(func() (*Session, error))()
	if err != nil && !errors.Is(err, inventory.ErrGone) {
		s.projects.workspaces.Delete(id)
	}
	return found, err
}

func (s *Session) findWorkspace(ctx context.Context, id string) (*Session, error) {
	// Ask with the key first, so that a run inside its project never signs in.
	if home := s.Default(); home.Client.HasAPIKey() {
		_, err := home.Inventory.Workspaces.Get(ctx, id)
		if err == nil {
			return home, nil
		}
		generation, _ := home.Client.Generation(ctx)
		if generation != envaiclient.Current || !errors.Is(err, inventory.ErrGone) && !envaiclient.IsForbidden(err) {
			return nil, err
		}
	}
	project, err := s.Client.ProjectOfWorkspace(ctx, id)
	if envaiclient.IsNotFound(err) {
		return nil, noWorkspaceError{id}
	}
	if err != nil {
		return nil, err
	}
	return s.ForProject(ctx, project)
}

type noWorkspaceError struct{ id string }

func (e noWorkspaceError) Error() string {
	return "the workspace " + e.id + " is in no project that the login can see"
}

func (noWorkspaceError) Unwrap() error { return inventory.ErrGone }

// WithTemporaryKey lets an operation of an apply run turns and use the wiki in
// a project that the provider has no key for: see
// [inventory.Inventory.WithTemporaryKey]. A plan must not call it. Defer
// release, which adds a warning to diags if it cannot revoke the key.
func (s *Session) WithTemporaryKey(ctx context.Context, diags *diag.Diagnostics) (_ context.Context, release func()) {
	ctx, revoke := s.Inventory.WithTemporaryKey(ctx)
	return ctx, func() {
		if err := revoke(); err != nil {
			diags.AddWarning("Cannot revoke a temporary API key", plaintext.Diagnostic(err.Error()))
		}
	}
}
