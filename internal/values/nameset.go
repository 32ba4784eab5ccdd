package values

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

var (
	_ basetypes.SetValuableWithSemanticEquals = NameSet{}
	_ basetypes.SetTypable                    = nameSetType{}
)

// NameSet is a set of strings that may have thousands of elements. It means the same as a
// types.Set, which the framework (1.19) compares and validates in quadratic time.
type NameSet struct{ basetypes.SetValue }

// NameSetType is the schema type of NameSet.
var NameSetType basetypes.SetTypable = nameSetType{basetypes.SetType{ElemType: basetypes.StringType{}}}

// Type implements attr.Value.
func (NameSet) Type(context.Context) attr.Type { return NameSetType }

// Equal implements attr.Value.
func (s NameSet) Equal(other attr.Value) bool {
	set, ok := other.(NameSet)
	return ok && s.IsNull() == set.IsNull() && s.IsUnknown() == set.IsUnknown() &&
		slices.Equal(sortedElements(s.SetValue), sortedElements(set.SetValue))
}

// SetSemanticEquals saves the framework from comparing every pair of elements.
func (s NameSet) SetSemanticEquals(_ context.Context, other basetypes.SetValuable) (bool, diag.Diagnostics) {
	return s.Equal(other), nil
}

func (s NameSet) same(other attr.Value) bool {
	set, ok := other.(NameSet)
	return ok && Same(s.SetValue, set.SetValue)
}

type nameSetType struct{ basetypes.SetType }

func (nameSetType) Equal(other attr.Type) bool {
	_, ok := other.(nameSetType)
	return ok
}

func (nameSetType) String() string { return "values.NameSetType" }

func (nameSetType) ValueType(context.Context) attr.Value {
	return NameSet{basetypes.NewSetNull(basetypes.StringType{})}
}

func (nameSetType) ValueFromSet(_ context.Context, set basetypes.SetValue) (basetypes.SetValuable, diag.Diagnostics) {
	return NameSet{set}, nil
}

func (t nameSetType) ValueFromTerraform(ctx context.Context, raw tftypes.Value) (attr.Value, error) {
	value, err := t.SetType.ValueFromTerraform(ctx, raw)
	set, _ := value.(basetypes.SetValue)
	return NameSet{set}, err
}

// Validate skips the framework's search for duplicates. Terraform sends none,
// and the provider removes them from what the server sends.
func (nameSetType) Validate(context.Context, tftypes.Value, path.Path) diag.Diagnostics { return nil }
