package values

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"golang.org/x/text/unicode/norm"
)

// Same reports whether two values mean the same, even if they are written differently. Null matches
// only null, and an unknown value never matches.
func Same(a, b attr.Value) bool {
	if a.IsUnknown() || b.IsUnknown() {
		return false
	}
	if a.IsNull() || b.IsNull() {
		return a.IsNull() && b.IsNull()
	}
	switch a := a.(type) {
	case stringWithForm:
		other, ok := b.(stringWithForm)
		return ok && sameText(a.ValueString(), other.ValueString(), a.form().canonical)
	case types.String:
		other, ok := b.(types.String)
		return ok && sameText(a.ValueString(), other.ValueString(), norm.NFC.String)
	case interface{ same(attr.Value) bool }:
		return a.same(b)
	case types.List:
		other, ok := b.(types.List)
		return ok && slices.EqualFunc(a.Elements(), other.Elements(), Same)
	case types.Set:
		other, ok := b.(types.Set)
		return ok && IsWhollyKnown(a) && slices.Equal(sortedElements(a), sortedElements(other))
	case types.Map:
		other, ok := b.(types.Map)
		return ok && maps.EqualFunc(a.Elements(), other.Elements(), Same)
	case types.Object:
		other, ok := b.(types.Object)
		return ok && maps.EqualFunc(a.Attributes(), other.Attributes(), Same)
	default:
		return a.Equal(b)
	}
}

func sameText(a, b string, canonical func(string) string) bool {
	return a == b || canonical(a) == canonical(b)
}

// sortedElements lets sets be compared quickly. The framework's Equal takes quadratic time.
func sortedElements(set types.Set) []string {
	var elements []string
	for _, element := range set.Elements() {
		elements = append(elements, norm.NFC.String(element.String()))
	}
	slices.Sort(elements)
	return elements
}

// KeepSpelling returns planned, but keeps the text of prior wherever the two are the [Same]. It
// compares each nested value separately, so that the plan for a known value does not change when an
// unknown value beside it becomes known.
func KeepSpelling(ctx context.Context, planned, prior attr.Value) attr.Value {
	if Same(planned, prior) {
		return prior
	}
	if !IsKnown(planned) || !IsKnown(prior) {
		return planned
	}
	switch planned := planned.(type) {
	case types.List:
		before, _ := prior.(types.List)
		elements, priorElements := planned.Elements(), before.Elements()
		for i := range min(len(elements), len(priorElements)) {
			elements[i] = KeepSpelling(ctx, elements[i], priorElements[i])
		}
		return types.ListValueMust(planned.ElementType(ctx), elements)
	case types.Object:
		before, _ := prior.(types.Object)
		attributes := planned.Attributes()
		for name, value := range before.Attributes() {
			attributes[name] = KeepSpelling(ctx, attributes[name], value)
		}
		return types.ObjectValueMust(planned.AttributeTypes(ctx), attributes)
	default:
		return planned
	}
}

// IsKnown reports whether value is neither null nor unknown.
func IsKnown(value attr.Value) bool {
	return !value.IsNull() && !value.IsUnknown()
}

// IsWhollyKnown reports whether nothing in value is unknown.
func IsWhollyKnown(value attr.Value) bool {
	raw, err := value.ToTerraformValue(context.Background())
	return err == nil && raw.IsFullyKnown()
}
