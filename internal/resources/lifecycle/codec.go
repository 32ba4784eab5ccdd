package lifecycle

import (
	"context"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

// The framework's Get and Set do the same job as decode and encode, but they compile a regular
// expression for each field. Get takes about 190 microseconds for an agent, and decode takes
// about 1.

// decode reads a configuration, plan or state into a model. ok is false if diags has an error,
// from this call or an earlier one.
func (r *managed[M, O]) decode(ctx context.Context, raw tftypes.Value, diags *diag.Diagnostics) (model *M, ok bool) {
	model = new(M)
	var attributes map[string]tftypes.Value
	if err := raw.As(&attributes); err != nil {
		session.Report(diags, "Cannot decode the "+r.description.Noun, err)
	}
	for name, attribute := range attributes {
		value, err := r.types[name].ValueFromTerraform(ctx, attribute)
		if err != nil {
			session.Report(diags, "Cannot decode "+name, err)
			continue
		}
		values.Set(model, name, value)
	}
	return model, !diags.HasError()
}

// encode replaces a plan or state with the values of a model.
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

// encodeIfChanged calls encode unless model equals original, which raw already holds.
func (r *managed[M, O]) encodeIfChanged(ctx context.Context, raw *tftypes.Value, original, model *M, diags *diag.Diagnostics) {
	if !reflect.DeepEqual(original, model) {
		r.encode(ctx, raw, model, diags)
	}
}

// setConverted sets an attribute from a value that may lack the attribute's custom type.
func (r *managed[M, O]) setConverted(ctx context.Context, model *M, name string, value attr.Value, diags *diag.Diagnostics) {
	raw, err := value.ToTerraformValue(ctx)
	if err == nil {
		value, err = r.types[name].ValueFromTerraform(ctx, raw)
	}
	if err != nil {
		session.Report(diags, "Cannot convert "+name, err)
		return
	}
	values.Set(model, name, value)
}

// unknownExcept returns a copy of model in which every attribute but the named ones is unknown.
func (r *managed[M, O]) unknownExcept(ctx context.Context, model *M, names []string) *M {
	part := *model
	for name, attributeType := range r.types {
		if !slices.Contains(names, name) {
			// Every type has an unknown value.
			unknown, _ := attributeType.ValueFromTerraform(ctx, tftypes.NewValue(attributeType.TerraformType(ctx), tftypes.UnknownValue))
			values.Set(&part, name, unknown)
		}
	}
	return &part
}
