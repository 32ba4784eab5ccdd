package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-envai/internal/validators"
)

// validationContext tells validators whether the provider is configured, which the framework
// does not do. A mocked provider is never configured.
func (s *server) validationContext(ctx context.Context) context.Context {
	if s.handle.Current() == nil {
		return ctx
	}
	return validators.WithConfiguredProvider(ctx)
}

func (s *server) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return s.frameworkServer.ValidateResourceConfig(s.validationContext(ctx), req)
}

func (s *server) ValidateDataResourceConfig(ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return s.frameworkServer.ValidateDataResourceConfig(s.validationContext(ctx), req)
}

func (s *server) ValidateEphemeralResourceConfig(ctx context.Context, req *tfprotov6.ValidateEphemeralResourceConfigRequest) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	return s.frameworkServer.ValidateEphemeralResourceConfig(s.validationContext(ctx), req)
}

func (s *server) ValidateListResourceConfig(ctx context.Context, req *tfprotov6.ValidateListResourceConfigRequest) (*tfprotov6.ValidateListResourceConfigResponse, error) {
	return s.frameworkServer.ValidateListResourceConfig(s.validationContext(ctx), req)
}
