// Package values compares Terraform values. [Same] reports whether two values mean the same, so
// that changing one to the other needs no update. [Alterations] lists what a server changed in a
// value that it was sent: it may trim text and rewrite JSON.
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

// Text is prose, such as a prompt. Comparisons ignore line endings and surrounding white space.
type Text = String[prose]

// Document is text that the server stores unchanged. Comparisons ignore line endings.
type Document = String[document]

// FileText is a Document that the server may trim.
type FileText = String[fileText]

// JSON is a free-form JSON value.
type JSON = String[freeJSON]

// TextType is the schema type of Text.
type TextType = StringType[prose]

// DocumentType is the schema type of Document.
type DocumentType = StringType[document]

// FileTextType is the schema type of FileText.
type FileTextType = StringType[fileText]

// JSONType is the schema type of JSON.
type JSONType = StringType[freeJSON]

// A form is a kind of string, such as prose or JSON. It defines which strings mean the same.
type form interface {
	// canonical returns the same result for all strings that mean the same.
	canonical(text string) string
}

// An alterableForm is a form that servers may store differently from how it was sent.
type alterableForm interface {
	alterations(sent, stored string) []Alteration
}

// String is a Terraform string that [Same] compares by the rules of the form F.
type String[F form] struct{ basetypes.StringValue }

// stringWithForm is a String of any form.
type stringWithForm interface {
	ValueString() string
	form() form
}

// NewText returns a known Text.
func NewText(text string) Text { return Text{basetypes.NewStringValue(text)} }

// NewDocument returns a known Document.
func NewDocument(text string) Document { return Document{basetypes.NewStringValue(text)} }

// NewFileText returns a known FileText.
func NewFileText(text string) FileText { return FileText{basetypes.NewStringValue(text)} }

// Clean returns the string as rules.CleanText leaves it.
func (s String[F]) Clean() string { return rules.CleanText(s.ValueString()) }

// Type implements attr.Value.
func (String[F]) Type(context.Context) attr.Type { return StringType[F]{} }

// Equal implements attr.Value. It is exact; see Same.
func (s String[F]) Equal(other attr.Value) bool {
	same, ok := other.(String[F])
	return ok && s.StringValue.Equal(same.StringValue)
}

func (String[F]) form() form {
	var form F
	return form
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
