// Package provider implements the provider block, and registers the resources, data sources,
// actions and functions.
package provider

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-envai/internal/actions"
	"terraform-provider-envai/internal/datasources"
	"terraform-provider-envai/internal/functions"
	"terraform-provider-envai/internal/resources"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
)

// Address is the provider's source address. Its host is not a registry, so that `terraform
// init` never downloads somebody else's provider of the same name.
const Address = "terraform.local/envai/envai"

var (
	_ provider.ProviderWithActions            = (*Provider)(nil)
	_ provider.ProviderWithEphemeralResources = (*Provider)(nil)
	_ provider.ProviderWithFunctions          = (*Provider)(nil)
	_ provider.ProviderWithListResources      = (*Provider)(nil)
)

// Provider is the Envai provider.
type Provider struct {
	version string
	handle  session.Handle
	engine  lifecycle.Engine
	server  *server
	closing sync.Once
}

// New returns a provider that is not configured yet.
func New(version string) *Provider {
	p := &Provider{version: version}
	p.engine.Handle = &p.handle
	p.server = newServer(providerserver.NewProtocol6(p)(), &p.engine)
	context.AfterFunc(p.server.stopped, func() {
		if s := p.handle.Current(); s != nil {
			s.Client.NoteInterrupt()
		}
	})
	return p
}

// Server returns the protocol server that Terraform calls.
func (p *Provider) Server() tfprotov6.ProviderServer { return p.server }

// Metadata implements provider.Provider.
func (p *Provider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "envai", p.version
}

// Resources implements provider.Provider.
func (p *Provider) Resources(context.Context) []func() resource.Resource {
	return resources.All(&p.engine)
}

// ListResources implements provider.ProviderWithListResources.
func (p *Provider) ListResources(context.Context) []func() list.ListResource {
	return resources.Lists(&p.handle)
}

// DataSources implements provider.Provider.
func (p *Provider) DataSources(context.Context) []func() datasource.DataSource {
	return datasources.All(&p.handle)
}

// EphemeralResources implements provider.ProviderWithEphemeralResources.
func (p *Provider) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return actions.Ephemerals(&p.handle)
}

// Actions implements provider.ProviderWithActions.
func (p *Provider) Actions(context.Context) []func() action.Action {
	return actions.All(&p.handle)
}

// Functions implements provider.ProviderWithFunctions.
func (p *Provider) Functions(context.Context) []func() function.Function {
	return functions.All()
}
