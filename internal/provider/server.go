package provider

import (
	"context"
	"math"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"golang.org/x/sync/semaphore"

	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
)

// frameworkServer is the part of the framework's server that this provider serves.
//
//nolint:staticcheck // the library finds actions and lists through these interfaces alone
type frameworkServer interface {
	tfprotov6.ProviderServerWithActions
	tfprotov6.ProviderServerWithListResource
}

// server wraps the framework's server. It adds what the framework (1.19) lacks for actions and
// for a clean shutdown.
type server struct {
	frameworkServer
	engine *lifecycle.Engine
	handle *session.Handle
	// running counts the calls in progress. Unlike with a sync.WaitGroup, waiting for it can be
	// cancelled.
	running     *semaphore.Weighted
	stopped     context.Context
	markStopped context.CancelFunc
}

// newServer wraps a server made by the framework.
func newServer(framework tfprotov6.ProviderServer, engine *lifecycle.Engine) *server {
	s := &server{frameworkServer: framework.(frameworkServer), engine: engine, handle: engine.Handle, running: semaphore.NewWeighted(math.MaxInt64)}
	s.stopped, s.markStopped = context.WithCancel(context.Background())
	return s
}

// ValidateActionConfig lets write-only arguments through. The framework refuses them in every
// action as if Terraform were older than 1.11, though no Terraform that old has actions.
func (s *server) ValidateActionConfig(ctx context.Context, req *tfprotov6.ValidateActionConfigRequest) (*tfprotov6.ValidateActionConfigResponse, error) {
	resp, err := s.frameworkServer.ValidateActionConfig(s.validationContext(ctx), req)
	if resp != nil {
		resp.Diagnostics = slices.DeleteFunc(resp.Diagnostics, func(d *tfprotov6.Diagnostic) bool {
			return d.Summary == "WriteOnly Attribute Not Allowed"
		})
	}
	return resp, err
}

// revalidate returns a configuration's errors. Terraform validates an action only once, while
// every variable and every reference is still unknown.
func (s *server) revalidate(ctx context.Context, actionType string, config *tfprotov6.DynamicValue) ([]*tfprotov6.Diagnostic, error) {
	resp, err := s.ValidateActionConfig(ctx, &tfprotov6.ValidateActionConfigRequest{ActionType: actionType, Config: config})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(resp.Diagnostics, func(d *tfprotov6.Diagnostic) bool {
		return d.Severity != tfprotov6.DiagnosticSeverityError
	}), nil
}

// PlanAction first validates the values that the plan knows.
func (s *server) PlanAction(ctx context.Context, req *tfprotov6.PlanActionRequest) (*tfprotov6.PlanActionResponse, error) {
	if invalid, err := s.revalidate(ctx, req.ActionType, req.Config); err != nil || len(invalid) > 0 {
		return &tfprotov6.PlanActionResponse{Diagnostics: invalid}, err
	}
	return s.frameworkServer.PlanAction(ctx, req)
}

// InvokeAction first validates the final values. The action counts as running until it
// returns, even if Terraform has stopped reading its events.
func (s *server) InvokeAction(ctx context.Context, req *tfprotov6.InvokeActionRequest) (*tfprotov6.InvokeActionServerStream, error) {
	if invalid, err := s.revalidate(ctx, req.ActionType, req.Config); err != nil || len(invalid) > 0 {
		refusal := tfprotov6.InvokeActionEvent{Type: tfprotov6.CompletedInvokeActionEventType{Diagnostics: invalid}}
		return &tfprotov6.InvokeActionServerStream{Events: slices.Values([]tfprotov6.InvokeActionEvent{refusal})}, err
	}
	ctx, end := s.begin(ctx)
	stream, err := s.frameworkServer.InvokeAction(ctx, req)
	if err != nil {
		end()
		return nil, err
	}
	return &tfprotov6.InvokeActionServerStream{Events: func(send func(tfprotov6.InvokeActionEvent) bool) {
		defer end()
		listening := true
		for event := range stream.Events {
			// Terraform 1.15 crashes if it receives another event after it has stopped reading.
			listening = listening && s.stopped.Err() == nil && send(event)
		}
	}}, nil
}

// UpgradeResourceState passes each object in the state to the engine. The framework calls a
// resource's upgrader only if the schema version has changed.
func (s *server) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	resp, err := s.frameworkServer.UpgradeResourceState(ctx, req) // This comes first, as it may be what builds the resources.
	s.engine.RememberState(ctx, req.TypeName, req.RawState)
	return resp, err
}

// ApplyResourceChange is counted as running, and starts no write after a stop.
func (s *server) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	ctx, end := s.begin(ctx)
	defer end()
	return s.frameworkServer.ApplyResourceChange(ctx, req)
}

// OpenEphemeralResource is counted as running, and starts no write after a stop.
func (s *server) OpenEphemeralResource(ctx context.Context, req *tfprotov6.OpenEphemeralResourceRequest) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	ctx, end := s.begin(ctx)
	defer end()
	return s.frameworkServer.OpenEphemeralResource(ctx, req)
}

// CloseEphemeralResource is counted as running, and has little time after a stop.
func (s *server) CloseEphemeralResource(ctx context.Context, req *tfprotov6.CloseEphemeralResourceRequest) (*tfprotov6.CloseEphemeralResourceResponse, error) {
	ctx, end := s.begin(ctx)
	defer end()
	return s.frameworkServer.CloseEphemeralResource(ctx, req)
}

// StopProvider cancels the calls that are running, and also the later calls
// that could write. The framework cancels only the first kind.
func (s *server) StopProvider(ctx context.Context, req *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	s.markStopped()
	return s.frameworkServer.StopProvider(ctx, req)
}

// begin counts a call that can write as running until end is called. Its
// context ends when the provider is stopped.
func (s *server) begin(ctx context.Context) (_ context.Context, end func()) {
	_ = s.running.Acquire(context.Background(), 1) // cannot fail with this context
	ctx, cancel := context.WithCancel(ctx)
	unwatch := context.AfterFunc(s.stopped, cancel)
	if s.stopped.Err() != nil {
		cancel() // AfterFunc would do it too late, in another goroutine
	}
	return ctx, func() {
		unwatch()
		cancel()
		s.running.Release(1)
	}
}

// awaitRunning returns when no call that can write is running, or when ctx ends.
func (s *server) awaitRunning(ctx context.Context) {
	if s.running.Acquire(ctx, math.MaxInt64) == nil {
		s.running.Release(math.MaxInt64)
	}
}
