package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/session"
)

// Configure implements provider.Provider. It sends nothing.
func (p *Provider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	p.handle.Set(ctx, nil)
	if !req.Config.Raw.IsFullyKnown() {
		return // falling back on the environment could send one server's key to another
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
	p.handle.Set(ctx, configured)
}

func (m providerModel) open(userAgent string) (*session.Session, error) {
	onDrift := cmp.Or(setting(m.OnDrift, "ENVAI_ON_DRIFT"), driftOverwrite)
	if onDrift != driftOverwrite && onDrift != driftFail {
		return nil, &envaiclient.ConfigError{Field: "on_drift", Problem: fmt.Sprintf("ENVAI_ON_DRIFT must be %q or %q", driftOverwrite, driftFail)}
	}
	allowHTTP, allowErr := m.allowHTTP()
	timeout, timeoutErr := m.timeout()
	if err := cmp.Or(allowErr, timeoutErr); err != nil {
		return nil, err
	}
	maxRetries := envaiclient.DefaultMaxRetries
	if !m.MaxRetries.IsNull() {
		maxRetries = int(m.MaxRetries.ValueInt64())
	}
	login := cmp.Or(m.Login, &loginModel{})

	client, err := envaiclient.New(envaiclient.Config{
		BaseURL:    setting(m.BaseURL, "ENVAI_BASE_URL"),
		APIKey:     setting(m.APIKey, "ENVAI_API_KEY"),
		ProjectID:  setting(m.ProjectID, "ENVAI_PROJECT_ID"),
		Email:      setting(login.Email, "ENVAI_EMAIL"),
		Password:   setting(login.Password, "ENVAI_PASSWORD"),
		AllowHTTP:  allowHTTP,
		Timeout:    timeout,
		MaxRetries: maxRetries,
		CACertPEM:  m.CACertPEM.ValueString(),
		Headers:    m.Headers,
		JWKSURL:    m.JWKSURL.ValueString(),
		UserAgent:  userAgent,
		Log:        func(ctx context.Context, message string, fields map[string]any) { tflog.Debug(ctx, message, fields) },
	})
	if err != nil {
		return nil, err
	}
	return &session.Session{Client: client, Inventory: inventory.New(client), FailOnDrift: onDrift == driftFail}, nil
}

// setting prefers the argument, even an empty one, to the environment.
func setting(argument types.String, variable string) string {
	if argument.IsNull() {
		return os.Getenv(variable)
	}
	return argument.ValueString()
}

func (m providerModel) allowHTTP() (bool, error) {
	if !m.AllowHTTP.IsNull() {
		return m.AllowHTTP.ValueBool(), nil
	}
	allowed, err := strconv.ParseBool(cmp.Or(os.Getenv("ENVAI_ALLOW_HTTP"), "false"))
	if err != nil {
		return false, &envaiclient.ConfigError{Field: "allow_http", Problem: "ENVAI_ALLOW_HTTP must be true or false"}
	}
	return allowed, nil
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
