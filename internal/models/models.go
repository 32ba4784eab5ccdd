// Package models defines the Terraform model of each API object, and converts in both
// directions. Create, read, update, import, list and the data sources all use it, so an
// imported object equals a created one.
//
// The FromX functions convert absent text to "" and an absent list to an empty list. The
// Fields methods omit unknown values, which lets an update send only what changed. They do not
// omit null values.
package models

import (
	"encoding/json"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/values"
)

// StringSet returns a set of strings, without repeats.
func StringSet(members []string) types.Set {
	var elements []attr.Value
	for _, member := range slices.Compact(slices.Sorted(slices.Values(members))) {
		elements = append(elements, types.StringValue(member))
	}
	return types.SetValueMust(types.StringType, elements)
}

// NameSet is StringSet for a set that may be large.
func NameSet(members []string) values.NameSet { return values.NameSet{SetValue: StringSet(members)} }

// Strings returns the members of a set of strings, sorted.
func Strings(set types.Set) []string {
	members := []string{}
	for _, element := range set.Elements() {
		member, _ := element.(types.String)
		members = append(members, member.ValueString())
	}
	slices.Sort(members)
	return members
}

// field returns what to send for an attribute, or nil if the attribute is not part of the write.
func field[T any](attribute attr.Value, value T) *T {
	if attribute.IsUnknown() {
		return nil
	}
	return &value
}

func stringField(value types.String) *string { return field(value, value.ValueString()) }

func boolField(value types.Bool) *bool { return field(value, value.ValueBool()) }

func setField(set types.Set) *[]string { return field(set, Strings(set)) }

// textField normalizes the text, so that a file gives the same result however an editor saved
// it.
func textField(text values.Text) *string { return field(text, text.Clean()) }

// jsonField is sent as written, so that numbers keep their digits.
func jsonField(value values.JSON) json.RawMessage {
	if value.IsUnknown() {
		return nil
	}
	if value.IsNull() || values.Same(value, values.NewJSON(nil)) { // "", "null" and "[]" clear it too
		return json.RawMessage(values.EmptyJSON)
	}
	return rules.TrimBOM([]byte(value.ValueString()))
}
