package values

import (
	"cmp"
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-envai/internal/rules"
)

var (
	_ basetypes.StringValuable = Anchor{}
	_ basetypes.StringTypable  = AnchorType{}
)

// Anchor is the time that a spend limit's periods are counted from: a local
// time in the limit's time zone, or an RFC 3339 time.
type Anchor struct {
	basetypes.StringValue
	// zone is known only for a value from the server. Without it, a local time
	// cannot be compared with an RFC 3339 time.
	zone *time.Location
}

// NewAnchor returns a known Anchor, as a local time in the time's own zone.
func NewAnchor(anchor time.Time) Anchor {
	return Anchor{basetypes.NewStringValue(rules.FormatAnchor(anchor)), anchor.Location()}
}

// Type implements attr.Value.
func (Anchor) Type(context.Context) attr.Type { return AnchorType{} }

// Equal implements attr.Value. It compares the text.
func (a Anchor) Equal(other attr.Value) bool {
	same, ok := other.(Anchor)
	return ok && a.StringValue.Equal(same.StringValue)
}

// SameIn reports whether two anchors are the same moment in a time zone.
func (a Anchor) SameIn(zone *time.Location, other Anchor) bool {
	first, firstErr := rules.ParseAnchor(a.ValueString(), zone)
	second, secondErr := rules.ParseAnchor(other.ValueString(), zone)
	return firstErr == nil && secondErr == nil && first.Equal(second)
}

func (a Anchor) same(value attr.Value) bool {
	other, ok := value.(Anchor)
	zone := cmp.Or(a.zone, other.zone)
	return ok && (a.Equal(other) || zone != nil && a.SameIn(zone, other))
}

// AnchorType is the schema type of Anchor.
type AnchorType struct{ basetypes.StringType }

// Equal implements attr.Type.
func (AnchorType) Equal(other attr.Type) bool {
	_, ok := other.(AnchorType)
	return ok
}

// String implements attr.Type.
func (AnchorType) String() string { return "values.AnchorType" }

// ValueType implements attr.Type.
func (AnchorType) ValueType(context.Context) attr.Value { return Anchor{} }

// ValueFromString implements basetypes.StringTypable.
func (AnchorType) ValueFromString(_ context.Context, value basetypes.StringValue) (basetypes.StringValuable, diag.Diagnostics) {
	return Anchor{StringValue: value}, nil
}

// ValueFromTerraform implements attr.Type.
func (t AnchorType) ValueFromTerraform(ctx context.Context, raw tftypes.Value) (attr.Value, error) {
	value, err := t.StringType.ValueFromTerraform(ctx, raw)
	plain, _ := value.(basetypes.StringValue)
	return Anchor{StringValue: plain}, err
}
