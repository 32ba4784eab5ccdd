package tooling

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
)

// ErrNotRegistered means that a handler is for a tool that the project does not have.
var ErrNotRegistered = errors.New("no tool of this name is registered in the project")

// Registry holds the tool definitions and signing keys that the turns of one run share, so that
// each is fetched once. It is safe for concurrent use.
type Registry struct {
	client   *envaiclient.Client
	verifier verifier

	mu    sync.Mutex // held while fetching
	tools map[string]registration
}

// registration is what the server says about a tool.
type registration struct {
	schema    *jsonschema.Schema
	timeLimit time.Duration
}

// NewRegistry returns an empty registry. It sends no request.
func NewRegistry(client *envaiclient.Client) *Registry {
	return &Registry{client: client, verifier: verifier{fetchKeys: client.JWKS}, tools: map[string]registration{}}
}

// Check returns an error unless the tool is registered and the handler's program exists.
func (r *Registry) Check(ctx context.Context, name string, handler Handler) error {
	_, err := r.load(ctx, name, handler)
	return err
}

// Parameters returns the schema of a registered tool's arguments.
func (r *Registry) Parameters(ctx context.Context, name string) (*jsonschema.Schema, error) {
	registered, err := r.registration(ctx, name)
	return registered.schema, err
}

func (r *Registry) load(ctx context.Context, name string, handler Handler) (*tool, error) {
	handler, err := handler.resolved()
	if err != nil {
		return nil, err
	}
	registered, err := r.registration(ctx, name)
	return &tool{handler, registered}, err
}

func (r *Registry) registration(ctx context.Context, name string) (registration, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if known, ok := r.tools[name]; ok {
		return known, nil
	}
	stored, err := r.client.GetTool(ctx, name)
	// A server may match names without regard to case, but its requests spell them as stored.
	if envaiclient.IsNotFound(err) || err == nil && stored.Name != name {
		return registration{}, ErrNotRegistered
	}
	if err != nil {
		return registration{}, err
	}
	schema, err := compileRegistered(stored.Parameters)
	if err != nil {
		return registration{}, fmt.Errorf("its registered parameters: %w", err)
	}
	// Use 90% of the timeout: the server starts its timer before it sends the request, and the answer
	// needs time to arrive.
	timeout := time.Duration(cmp.Or(stored.TimeoutSeconds, rules.DefaultToolTimeout)) * time.Second
	r.tools[name] = registration{schema: schema, timeLimit: timeout * 9 / 10}
	return r.tools[name], nil
}
