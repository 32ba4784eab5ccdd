// Package validators turns the checks of package rules into attribute validators, so that
// `terraform validate` reports mistakes without a server.
package validators

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/values"
)

// A Check is a validator made from a function, which sees only known values.
// Its error says what is wrong and what to do.
type Check func(string) error

// Of lists checks for an attribute's Validators.
func Of(checks ...Check) []validator.String {
	validators := make([]validator.String, len(checks))
	for i, check := range checks {
		validators[i] = check
	}
	return validators
}

// Description implements validator.Describer.
func (Check) Description(context.Context) string {
	return "value must be one that the Envai API accepts"
}

// MarkdownDescription implements validator.Describer.
func (c Check) MarkdownDescription(ctx context.Context) string { return c.Description(ctx) }

// ValidateString implements validator.String.
func (c Check) ValidateString(ctx context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if !values.IsKnown(req.ConfigValue) {
		return
	}
	err := c(req.ConfigValue.ValueString())
	if warning, ok := errors.AsType[warningError](err); ok {
		resp.Diagnostics.AddAttributeWarning(req.Path, warning.summary, warning.detail)
	} else if wrongID, ok := errors.AsType[wrongIDError](err); ok && !hasConfiguredProvider(ctx) {
		if !wrongID.looksMocked {
			resp.Diagnostics.AddAttributeWarning(req.Path, "Invalid "+req.Path.String(), err.Error()+". Only a mocked provider accepts it.")
		}
	} else if err != nil {
		resp.Diagnostics.AddAttributeError(req.Path, "Invalid "+req.Path.String(), err.Error())
	}
}

// warningError is returned by a Check that accepts a value, but with a warning.
type warningError struct{ summary, detail string }

func (e warningError) Error() string { return e.detail }

// ObjectName is the rule for the name of a workspace, agent, team or key.
func ObjectName() []validator.String {
	return Of(rules.NotBlank, rules.MaxTextLength(rules.MaxNameLength))
}

// KeyScopes is the rule for an API key's scopes.
func KeyScopes() []validator.Set {
	return []validator.Set{
		setvalidator.SizeAtLeast(1),
		setvalidator.NoNullValues(),
		setvalidator.ValueStringsAre(stringvalidator.OneOf(rules.KeyScopes...)),
	}
}
