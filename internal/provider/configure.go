package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/session"
)

// Configure implements provider.Provider. It makes no API calls.
func (p *Provider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	p.endSession(ctx)
	if !req.Config.Raw.IsFullyKnown() {
		return // Falling back on environment variables could send one server's key to another.
	}
	var model providerModel
	if resp.Diagnostics.Append(req.Config.Get(ctx, &model)...); resp.Diagnostics.HasError() {
		return
	}

	configured, err := model.open(fmt.Sprintf("terraform-provider-envai/%s Terraform/%s", p.version, req.TerraformVersion))
	if invalid, ok := errors.AsType[*envaiclient.ConfigError](err); ok {
		resp.Diagnostics.AddAttributeError(path.Root(invalid.Field), "Invalid "+invalid.Field+" for the Envai provider", err.Error())
	} else if err != nil {
		session.Report(&resp.Diagnostics, "Cannot configure the Envai provider", err)
	}
	p.handle.Set(configured)
}

func (m providerModel) open(userAgent string) (*session.Session, error) {
	onDrift := cmp.Or(setting(m.OnDrift, "ENVAI_ON_DRIFT"), driftOverwrite)
	if onDrift != driftOverwrite && onDrift != driftFail {
		return nil, &envaiclient.ConfigError{Field: "on_drift", Problem: fmt.Sprintf("ENVAI_ON_DRIFT must be %q or %q", driftOverwrite, driftFail)}
	}
	login := cmp.Or(m.Login, &loginModel{})
	config, err := envaiclient.ConfigFromEnv(envaiclient.Overrides{
		BaseURL:   m.BaseURL.ValueStringPointer(),
		APIKey:    m.APIKey.ValueStringPointer(),
		ProjectID: m.ProjectID.ValueStringPointer(),
		Email:     login.Email.ValueStringPointer(),
		Password:  login.Password.ValueStringPointer(),
		AllowHTTP: m.AllowHTTP.ValueBoolPointer(),
	})
	if err != nil {
		return nil, err
	}
	if config.Timeout, err = m.timeout(); err != nil {
		return nil, err
	}
	if !m.MaxRetries.IsNull() {
		config.MaxRetries = int(m.MaxRetries.ValueInt64())
	}
	config.MaxConcurrentRequests = int(m.MaxConcurrentRequests.ValueInt64())
	config.CACertPEM = m.CACertPEM.ValueString()
	config.Headers = m.Headers
	config.JWKSURL = m.JWKSURL.ValueString()
	config.UserAgent = userAgent
	config.Log = func(ctx context.Context, message string, fields map[string]any) { tflog.Debug(ctx, message, fields) }

	client, err := envaiclient.New(config)
	if err != nil {
		return nil, err
	}
	configured := session.New(client)
	configured.ReportOnly = config.ReportOnly
	configured.FailOnDrift = onDrift == driftFail && !config.ReportOnly
	return configured, nil
}

// setting returns the argument if it is set, even to "", and otherwise the environment
// variable.
func setting(argument types.String, variable string) string {
	if argument.IsNull() {
		return os.Getenv(variable)
	}
	return argument.ValueString()
}

func (m providerModel) timeout() (time.Duration, error) {
	if m.RequestTimeout.IsNull() {
		return envaiclient.DefaultTimeout, nil
	}
	timeout, diags := m.RequestTimeout.ValueGoDuration()
	if diags.HasError() || timeout <= 0 {
		return 0, &envaiclient.ConfigError{Field: "request_timeout", Problem: `it must be a positive duration, such as "60s"`}
	}
	return timeout, nil
}
