// Package hclgen writes values as HCL source, the way a person would write them.
package hclgen

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Indent is one level of indentation.
const Indent = "  "

// maxInlineWidth is the longest list or object that is written on one line.
const maxInlineWidth = 80

// Expression is HCL source, such as a reference, that Value writes unchanged.
type Expression string

// Value writes decoded JSON, in which numbers are json.Number and any value may
// be an Expression. Lines after the first start with indent.
func Value(value any, indent string) string {
	if inline := Inline(value); len(inline) <= maxInlineWidth && !holdsObject(value) {
		return inline
	}
	var out strings.Builder
	inner := indent + Indent
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			fmt.Fprintf(&out, "%s%s = %s\n", inner, Key(key), Value(value[key], inner))
		}
		return "{\n" + out.String() + indent + "}"
	case []any:
		for _, item := range value {
			fmt.Fprintf(&out, "%s%s,\n", inner, Value(item, inner))
		}
		return "[\n" + out.String() + indent + "]"
	}
	return Inline(value)
}

func holdsObject(value any) bool {
	children, _ := value.([]any)
	if object, ok := value.(map[string]any); ok {
		children = slices.Collect(maps.Values(object))
	}
	return slices.ContainsFunc(children, func(child any) bool {
		object, _ := child.(map[string]any)
		return len(object) > 0
	})
}

// Inline is like Value, but always writes one line.
func Inline(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		return String(value)
	case map[string]any:
		if len(value) == 0 {
			return "{}"
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, Key(key)+" = "+Inline(value[key]))
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	case []any:
		for _, item := range value {
			parts = append(parts, Inline(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case Expression, json.Number, bool, int, int64:
		return fmt.Sprint(value)
	}
	panic(fmt.Sprintf("hclgen: cannot write a %T", value))
}

// Key writes an object's key, with quotes only where it needs them.
func Key(key string) string {
	if hclsyntax.ValidIdentifier(key) && !strings.HasPrefix(key, "\uFEFF") && !slices.Contains([]string{"for", "null", "true", "false"}, key) {
		return key
	}
	return String(key)
}

// String writes text in quotes.
func String(text string) string {
	var out strings.Builder
	out.WriteByte('"')
	for i, r := range text {
		switch rest := text[i+1:]; {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\r':
			out.WriteString(`\r`)
		case r == '\t':
			out.WriteString(`\t`)
		case (r == '$' || r == '%') && strings.HasPrefix(rest, "{"):
			out.WriteString(string(r) + string(r))
		case (r == '$' || r == '%') && strings.HasPrefix(strings.TrimLeft(rest, string(r)), "{"):
			// Written plainly, it would be read as part of the escape that follows.
			fmt.Fprintf(&out, `\u%04x`, r)
		case !unicode.IsGraphic(r) && r <= 0xFFFF:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteByte('"')
	return out.String()
}
