// Package models holds the Terraform side of each API object, and the mapping
// both ways. Create, read, update, import, list and the data sources all go
// through it, so an imported object equals a created one.
//
// FromX gives no null for what the server holds: absent text is "", an absent
// list is empty. Fields leaves out what is null, which is how an update sends
// only what changed.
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

// SetField gives the members of a set of strings in order, or nil for a null.
func SetField(set types.Set) *[]string {
	if set.IsNull() {
		return nil
	}
	members := []string{}
	for _, element := range set.Elements() {
		member, _ := element.(types.String)
		members = append(members, member.ValueString())
	}
	slices.Sort(members)
	return &members
}

// textField is sent clean, so that a file gives the same result however it was saved.
func textField(text values.Text) *string {
	if text.IsNull() {
		return nil
	}
	return new(text.Clean())
}

// jsonField is sent as written, so that numbers keep their digits.
func jsonField(value values.JSON) json.RawMessage {
	if value.IsNull() {
		return nil
	}
	if values.Holds(value, values.NewJSON(nil)) { // "", "null" and "[]" clear it too
		return json.RawMessage(values.EmptyJSON)
	}
	return rules.TrimBOM([]byte(value.ValueString()))
}
