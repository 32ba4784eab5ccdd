package lifecycle

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-envai/internal/values"
)

// keepTextVerbatim protects a listed object's text from -generate-config-out, which turns any
// string that is a JSON object or array into a call of jsonencode(). That would reorder and
// minify a prompt written in JSON. Appending a vertical tab makes the text invalid JSON, and
// the provider trims it before sending. See
// https://github.com/hashicorp/terraform/issues/34444.
func keepTextVerbatim(ctx context.Context, listed *tfsdk.Resource, diags *diag.Diagnostics) {
	marked, err := tftypes.Transform(listed.Raw, func(at *tftypes.AttributePath, value tftypes.Value) (tftypes.Value, error) {
		var text string
		if !value.Type().Is(tftypes.String) || value.As(&text) != nil || !strings.ContainsAny(text, "{[") || !json.Valid([]byte(text)) {
			return value, nil
		}
		if kind, err := listed.Schema.TypeAtTerraformPath(ctx, at); err != nil || !kind.Equal(values.TextType{}) {
			return value, err
		}
		return tftypes.NewValue(tftypes.String, text+"\v"), nil
	})
	if err != nil {
		diags.AddError("Cannot prepare an object for generated configuration", err.Error())
		return
	}
	listed.Raw = marked
}
