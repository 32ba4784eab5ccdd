package values

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Holds reports whether stored is what a server could hold after being sent written.
func Holds(written, stored attr.Value) bool {
	if written.IsUnknown() || stored.IsUnknown() {
		return false
	}
	if written.IsNull() || stored.IsNull() {
		return written.IsNull() && stored.IsNull()
	}
	if written.Equal(stored) {
		return true
	}
	switch written := written.(type) {
	case interface{ heldBy(attr.Value) bool }:
		return written.heldBy(stored)
	case types.String:
		other, ok := stored.(types.String)
		return ok && sameString(written.ValueString(), other.ValueString())
	case types.List:
		other, ok := stored.(types.List)
		return ok && slices.EqualFunc(written.Elements(), other.Elements(), Holds)
	case types.Object:
		other, ok := stored.(types.Object)
		return ok && attributesHold(written.Attributes(), other.Attributes())
	default:
		return false
	}
}

func attributesHold(written, stored map[string]attr.Value) bool {
	for name, value := range written {
		if !Holds(value, stored[name]) {
			return false
		}
	}
	return true
}

// KeepSpelling returns planned, with prior's spelling wherever the server could
// not tell the two apart. It works leaf by leaf, so that a known part plans the
// same before and after an unknown part beside it is resolved.
func KeepSpelling(ctx context.Context, planned, prior attr.Value) attr.Value {
	if Holds(planned, prior) {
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
