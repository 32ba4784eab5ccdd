package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
)

// The values of on_drift.
const (
	driftOverwrite = "overwrite"
	driftFail      = "fail"
)

// maxRetriesLimit is the largest value of max_retries.
const maxRetriesLimit = 100

type providerModel struct {
	BaseURL               types.String         `tfsdk:"base_url"`
	APIKey                types.String         `tfsdk:"api_key"`
	ProjectID             types.String         `tfsdk:"project_id"`
	Login                 *loginModel          `tfsdk:"login"`
	OnDrift               types.String         `tfsdk:"on_drift"`
	AllowHTTP             types.Bool           `tfsdk:"allow_http"`
	RequestTimeout        timetypes.GoDuration `tfsdk:"request_timeout"`
	MaxRetries            types.Int64          `tfsdk:"max_retries"`
	MaxConcurrentRequests types.Int64          `tfsdk:"max_concurrent_requests"`
	CACertPEM             types.String         `tfsdk:"ca_cert_pem"`
	Headers               map[string]string    `tfsdk:"headers"`
	JWKSURL               types.String         `tfsdk:"jwks_url"`
}

type loginModel struct {
	Email    types.String `tfsdk:"email"`
	Password types.String `tfsdk:"password"`
}

// Schema implements provider.Provider.
func (p *Provider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Manages the agents, tools, teams and knowledge of Envai Teams projects.",
		Attributes: map[string]schema.Attribute{
			"base_url": schema.StringAttribute{
				MarkdownDescription: "The server's origin, with or without `/api/v1`. Environment: `ENVAI_BASE_URL`. There is no default.",
				Optional:            true,
			},
			"api_key": schema.StringAttribute{
				MarkdownDescription: "A project's API key. Environment: `ENVAI_API_KEY`.",
				Optional:            true,
				Sensitive:           true,
			},
			"project_id": schema.StringAttribute{
				MarkdownDescription: "The project of every object that sets no `project_id` of its own. The default is the project of `api_key`. " +
					"Environment: `ENVAI_PROJECT_ID`, which is ignored if this block sets an `api_key` that names its project.",
				Optional: true,
			},
			"login": schema.SingleNestedAttribute{
				MarkdownDescription: "A person to sign in as. A login is needed to manage API keys, projects, members and spend limits, " +
					"and to use any project other than that of `api_key`. It can be used alone, without a key or a project.",
				Optional: true,
				Attributes: map[string]schema.Attribute{
					"email":    schema.StringAttribute{MarkdownDescription: "Environment: `ENVAI_EMAIL`.", Optional: true},
					"password": schema.StringAttribute{MarkdownDescription: "Environment: `ENVAI_PASSWORD`.", Optional: true, Sensitive: true},
				},
			},
			"on_drift": schema.StringAttribute{
				MarkdownDescription: "What a plan does about a change made outside Terraform: `overwrite` (the default) " +
					"plans to undo the change and shows a warning, and `fail` stops the plan. Environment: `ENVAI_ON_DRIFT`.",
				Optional:   true,
				Validators: []validator.String{stringvalidator.OneOf(driftOverwrite, driftFail)},
			},
			"allow_http": schema.BoolAttribute{
				MarkdownDescription: "Allows plain HTTP to hosts other than loopback. Environment: `ENVAI_ALLOW_HTTP`.",
				Optional:            true,
			},
			"request_timeout": schema.StringAttribute{
				MarkdownDescription: fmt.Sprintf("How long one request may take. The default is `%.0fs`.", envaiclient.DefaultTimeout.Seconds()),
				Optional:            true,
				CustomType:          timetypes.GoDurationType{},
			},
			"max_retries": schema.Int64Attribute{
				MarkdownDescription: fmt.Sprintf("How many times a request that is safe to repeat is retried, from 0 to %d. The default is %d. "+
					"When several requests find the server unavailable, all requests wait together, for `%s` times this number.",
					maxRetriesLimit, envaiclient.DefaultMaxRetries, envaiclient.OutageWaitPerRetry),
				Optional:   true,
				Validators: []validator.Int64{int64validator.Between(0, maxRetriesLimit)},
			},
			"max_concurrent_requests": schema.Int64Attribute{
				MarkdownDescription: fmt.Sprintf("The largest number of requests that this provider block sends at the same time, at least 1. The default is %d. "+
					"The provider sends fewer at the start of a run, and while the server answers 429. An open event stream does not count.",
					envaiclient.DefaultMaxConcurrentRequests),
				Optional:   true,
				Validators: []validator.Int64{int64validator.AtLeast(1)},
			},
			"ca_cert_pem": schema.StringAttribute{
				MarkdownDescription: "Certificates to trust besides the system's, in PEM form.",
				Optional:            true,
			},
			"headers": schema.MapAttribute{
				MarkdownDescription: "Headers to add to every request to the server, for example for an access proxy.",
				Optional:            true,
				Sensitive:           true,
				ElementType:         types.StringType,
				Validators:          []validator.Map{mapvalidator.NoNullValues()},
			},
			"jwks_url": schema.StringAttribute{
				MarkdownDescription: "The URL of the public keys that verify the server's tool requests. The default is `/.well-known/jwks.json` at the server's origin.",
				Optional:            true,
			},
		},
	}
}
