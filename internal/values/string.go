// Package values compares Terraform values as the server does. The server
// trims text and rewrites JSON, so "is this what I wrote?" is not equality,
// and it is not symmetric either: {} may come back as [], never the reverse.
package values

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-envai/internal/rules"
)

var (
	_ basetypes.StringValuable = Text{}
	_ basetypes.StringTypable  = TextType{}
)

// Text is prose. Its line endings and outer white space mean nothing.
type Text = String[prose]

// FileText is sent exactly as written, and may come back trimmed.
type FileText = String[fileText]

// JSON is a free-form JSON value.
type JSON = String[freeJSON]

// TextType is the schema type of Text.
type TextType = StringType[prose]

// FileTextType is the schema type of FileText.
type FileTextType = StringType[fileText]

// JSONType is the schema type of JSON.
type JSONType = StringType[freeJSON]

// A form knows what the server may make of a written string.
type form interface {
	holds(written, stored string) bool
}

// String is a Terraform string of one form. A plain types.String is one that
// the server keeps exactly.
type String[F form] struct{ basetypes.StringValue }

// NewText returns a known Text.
func NewText(text string) Text { return Text{basetypes.NewStringValue(text)} }

// NewFileText returns a known FileText.
func NewFileText(text string) FileText { return FileText{basetypes.NewStringValue(text)} }

// Clean returns the string as rules.CleanText leaves it.
func (s String[F]) Clean() string { return rules.CleanText(s.ValueString()) }

// Type implements attr.Value.
func (String[F]) Type(context.Context) attr.Type { return StringType[F]{} }

// Equal implements attr.Value. It is exact; see Holds.
func (s String[F]) Equal(other attr.Value) bool {
	same, ok := other.(String[F])
	return ok && s.StringValue.Equal(same.StringValue)
}

func (s String[F]) heldBy(stored attr.Value) bool {
	var form F
	other, ok := stored.(String[F])
	return ok && form.holds(s.ValueString(), other.ValueString())
}

// StringType is the schema type of String.
type StringType[F form] struct{ basetypes.StringType }

// Equal implements attr.Type.
func (StringType[F]) Equal(other attr.Type) bool {
	_, ok := other.(StringType[F])
	return ok
}

// String implements attr.Type.
func (StringType[F]) String() string {
	var form F
	return fmt.Sprintf("%T", form)
}

// ValueType implements attr.Type.
func (StringType[F]) ValueType(context.Context) attr.Value { return String[F]{} }

// ValueFromString implements basetypes.StringTypable.
func (StringType[F]) ValueFromString(_ context.Context, value basetypes.StringValue) (basetypes.StringValuable, diag.Diagnostics) {
	return String[F]{value}, nil
}

// ValueFromTerraform implements attr.Type.
func (t StringType[F]) ValueFromTerraform(ctx context.Context, raw tftypes.Value) (attr.Value, error) {
	value, err := t.StringType.ValueFromTerraform(ctx, raw)
	plain, _ := value.(basetypes.StringValue)
	return String[F]{plain}, err
}
