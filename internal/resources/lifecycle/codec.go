package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

// The framework's Get and Set do what decode and encode do, but compile a
// regular expression for each field: a tenth of the work in a large plan.

// decode reads a configuration, plan or state into a model. It is not ok if
// diags has an error, from this call or an earlier one.
func (r *managed[M, O]) decode(ctx context.Context, raw tftypes.Value, diags *diag.Diagnostics) (model *M, ok bool) {
	model = new(M)
	var attributes map[string]tftypes.Value
	if err := raw.As(&attributes); err != nil {
		session.Report(diags, "Cannot decode the "+r.kind.Noun, err)
	}
	for name, attribute := range attributes {
		value, err := r.kind.Schema.Attributes[name].GetType().ValueFromTerraform(ctx, attribute)
		if err != nil {
			session.Report(diags, "Cannot decode "+name, err)
			continue
		}
		values.Set(model, name, value)
	}
	return model, !diags.HasError()
}

// encode writes a model over a plan or state.
func (r *managed[M, O]) encode(ctx context.Context, raw *tftypes.Value, model *M, diags *diag.Diagnostics) {
	attributes := map[string]tftypes.Value{}
	for _, name := range values.Names[M]() {
		value, err := values.Get(model, name).ToTerraformValue(ctx)
		if err != nil {
			session.Report(diags, "Cannot encode "+name, err)
			return
		}
		attributes[name] = value
	}
	*raw = tftypes.NewValue(raw.Type(), attributes)
}
