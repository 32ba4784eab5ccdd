package actions

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// dynamicReader reads an argument that has a dynamic type, and makes the conversions that
// Terraform would make for a typed one. Terraform silently drops the unrecognized keys of a
// nested attribute, so an argument in which a misspelled key would do harm is dynamic. See
// https://github.com/hashicorp/terraform/issues/33570.
type dynamicReader struct {
	problems []error
	// sawUnknown is set if part of the value is not known yet, and was skipped.
	sawUnknown bool
}

// node is a part of a dynamic argument. The zero value is null.
type node struct {
	name  string // such as expect.contains[0]
	value tftypes.Value
}

func (n node) isNull() bool { return n.value.IsNull() }

func (r *dynamicReader) root(ctx context.Context, name string, argument types.Dynamic) node {
	value, err := argument.ToTerraformValue(ctx)
	r.check(node{name: name}, err)
	return node{name, value}
}

func (r *dynamicReader) err() error { return errors.Join(r.problems...) }

// check records err, if there is one, as a problem of n.
func (r *dynamicReader) check(n node, err error) {
	if err != nil {
		r.problems = append(r.problems, fmt.Errorf("%s: %w", n.name, err))
	}
}

func (r *dynamicReader) refuse(n node, format string, values ...any) {
	r.check(n, fmt.Errorf(format, values...))
}

// has reports whether n is known and not null.
func (r *dynamicReader) has(n node) bool {
	r.sawUnknown = r.sawUnknown || !n.value.IsKnown()
	return n.value.IsKnown() && !n.isNull()
}

// members returns the members of an object or a map.
func (r *dynamicReader) members(n node) map[string]node {
	var values map[string]tftypes.Value
	if r.has(n) && n.value.As(&values) != nil {
		r.refuse(n, "it must be an object or a map")
	}
	members := map[string]node{}
	for key, value := range values {
		members[key] = node{n.name + "." + key, value}
	}
	return members
}

// object is like members, but rejects any key that is not in keys.
func (r *dynamicReader) object(n node, keys ...string) map[string]node {
	members := r.members(n)
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if !slices.Contains(keys, key) {
			r.refuse(n, "%q is not a key that it can have; the keys are %s", key, strings.Join(keys, ", "))
		}
	}
	return members
}

// items returns the items of a list, a set or a tuple.
func (r *dynamicReader) items(n node) []node {
	var values []tftypes.Value
	if r.has(n) && n.value.As(&values) != nil {
		r.refuse(n, "it must be a list of strings")
	}
	items := make([]node, len(values))
	for i, value := range values {
		items[i] = node{fmt.Sprintf("%s[%d]", n.name, i), value}
	}
	return items
}

// text converts a string, a number or a bool. It is false if n is null, unknown or none of them.
func (r *dynamicReader) text(n node) (string, bool) {
	var (
		text    string
		number  big.Float
		boolean bool
	)
	switch {
	case !r.has(n):
		return "", false
	case n.value.As(&text) == nil:
		return text, true
	case n.value.As(&number) == nil:
		return number.Text('f', -1), true
	case n.value.As(&boolean) == nil:
		return strconv.FormatBool(boolean), true
	}
	r.refuse(n, "it must be a string")
	return "", false
}

// requiredText is like text, but rejects null.
func (r *dynamicReader) requiredText(n node) (string, bool) {
	if n.isNull() {
		r.refuse(n, "it must not be null")
	}
	return r.text(n)
}
