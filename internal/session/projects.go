package session

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/plaintext"
)

// projects holds what the sessions of one provider block share.
type projects struct {
	defaultSession *Session
	sessions       memo[*Session] // by project id
	workspaces     memo[*Session] // by workspace id; nil if the login sees no such workspace
	companies      memo[string]   // by project id
	deleted        memo[struct{}] // by project id
}

// Default returns the session of the provider's own project. With a login
// alone there may be no such project, and calls that need one fail.
func (s *Session) Default() *Session { return s.projects.defaultSession }

// ForProject returns the session of the project with this id, or the default
// one if the id is empty. Each project has its own inventory, so that lists
// and names of different projects are kept apart.
func (s *Session) ForProject(ctx context.Context, id string) (*Session, error) {
	home := s.Default()
	client, err := home.Client.ForProject(ctx, id)
	if err != nil {
		return nil, err
	}
	if client == home.Client {
		return home, nil
	}
	return s.withClient(id, client), nil
}

// ForUnknownProject returns the session in which to plan an object whose
// project does not exist yet. It can read the model catalog, and nothing that
// is inside a project.
func (s *Session) ForUnknownProject() *Session {
	if !s.Client.HasLogin() {
		return s.Default() // The apply can succeed only in the key's project.
	}
	return s.withClient("", s.Client.WithoutProject())
}

func (s *Session) withClient(project string, client *envaiclient.Client) *Session {
	found, _ := s.projects.sessions.get(project, func() (*Session, error) {
		other := *s.Default()
		other.Client, other.Inventory = client, inventory.New(client)
		return &other, nil
	})
	return found
}

// ProjectID returns the id of the session's project. It is null on the older
// API, with a login that has no project, and when the key does not name its project.
func (s *Session) ProjectID(ctx context.Context) (types.String, error) {
	owner, err := s.Client.Owner(ctx)
	if !envaiclient.IsProjectID(owner) {
		return types.StringNull(), err
	}
	return types.StringValue(owner), err
}

// RememberWorkspace records that the workspace is in this session's project, which
// saves ForWorkspace a request.
func (s *Session) RememberWorkspace(id string) { s.projects.workspaces.set(id, s) }

// ForWorkspace returns the session of the project that holds the workspace. If
// the login sees no such workspace, the error is [inventory.ErrGone].
func (s *Session) ForWorkspace(ctx context.Context, id string) (*Session, error) {
	if !s.Client.HasLogin() {
		return s.Default(), nil // A key reaches only its own project.
	}
	found, err := s.projects.workspaces.get(id, func() (*Session, error) { return s.findWorkspace(ctx, id) })
	if found == nil && err == nil {
		return nil, noWorkspaceError{id}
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
		return nil, nil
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
