package actions

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// frameworkServer is the part of the framework's server that this provider serves.
//
//nolint:staticcheck // the library finds actions and lists through these interfaces alone
type frameworkServer interface {
	tfprotov6.ProviderServerWithActions
	tfprotov6.ProviderServerWithListResource
}

// Mend corrects two things that the framework (1.19) does to actions.
func Mend(server tfprotov6.ProviderServer) tfprotov6.ProviderServer {
	return mended{server.(frameworkServer)}
}

type mended struct{ frameworkServer }

// ValidateActionConfig lets write-only arguments through. The framework refuses them in every
// action as if Terraform were older than 1.11, though no Terraform that old has actions.
func (s mended) ValidateActionConfig(ctx context.Context, req *tfprotov6.ValidateActionConfigRequest) (*tfprotov6.ValidateActionConfigResponse, error) {
	resp, err := s.frameworkServer.ValidateActionConfig(ctx, req)
	if resp != nil {
		resp.Diagnostics = slices.DeleteFunc(resp.Diagnostics, func(d *tfprotov6.Diagnostic) bool {
			return d.Summary == "WriteOnly Attribute Not Allowed"
		})
	}
	return resp, err
}

// InvokeAction keeps the call open until the action has returned. Otherwise a progress message
// in flight at Ctrl-C ends it, and Terraform kills the provider in the middle of cleaning up.
func (s mended) InvokeAction(ctx context.Context, req *tfprotov6.InvokeActionRequest) (*tfprotov6.InvokeActionServerStream, error) {
	stream, err := s.frameworkServer.InvokeAction(ctx, req)
	if err != nil {
		return nil, err
	}
	return &tfprotov6.InvokeActionServerStream{Events: func(send func(tfprotov6.InvokeActionEvent) bool) {
		listening := true
		for event := range stream.Events {
			listening = listening && send(event)
		}
	}}, nil
}
