package rewrite

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"terraform-provider-envai/internal/hclgen"
	"terraform-provider-envai/internal/rules"
)

// HCL rewrites expressions in one file.
type HCL struct {
	// Source is the plain text of the file.
	Source string
	// Evaluate returns the value of an expression that is not a literal. If the
	// expression must stay as it is, the error says why. The value is then
	// cty.DynamicVal if it is not known.
	Evaluate func(hclsyntax.Expression) (cty.Value, error)
	// Reference returns an expression to write in place of a string, or "".
	Reference func(value string) string
}

// Rewrite returns the new text for the range of an expression, with the value
// that update makes of its old one. update must not modify its argument.
func (h HCL) Rewrite(expr hclsyntax.Expression, update func(old any) any) (string, error) {
	root := h.parse(expr)
	return patcher{source: h.Source, syntax: h, trailingComma: true}.patch(nil, item{start: root.start, node: root}, update(root.value))
}

// IsLiteral reports whether an expression is a string, heredoc, number, boolean
// or null with nothing to evaluate in it.
func IsLiteral(expr hclsyntax.Expression) bool {
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return true
	case *hclsyntax.UnaryOpExpr:
		return IsLiteral(expr.Val)
	case *hclsyntax.TemplateExpr:
		for _, part := range expr.Parts {
			if !IsLiteral(part) {
				return false
			}
		}
		return true
	}
	return false
}

// unknownValue stands for the value of an expression that cannot be evaluated. It equals no JSON value.
type unknownValue struct{}

func (h HCL) parse(expr hclsyntax.Expression) *node {
	n := &node{start: expr.Range().Start.Byte, end: expr.Range().End.Byte}
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, element := range expr.Exprs {
			n.items = append(n.items, item{start: h.withCommentsBefore(element), node: h.parse(element)})
		}
		n.collectItems(false)
		return n
	case *hclsyntax.ObjectConsExpr:
		for _, member := range expr.Items {
			key, diags := member.KeyExpr.Value(nil)
			if diags.HasErrors() || key.Type() != cty.String {
				return &node{start: n.start, end: n.end, value: unknownValue{}, frozen: errors.New("it has an object whose keys are computed")}
			}
			n.items = append(n.items, item{key: key.AsString(), start: h.withCommentsBefore(member.KeyExpr), node: h.parse(member.ValueExpr)})
		}
		n.collectItems(true)
		return n
	}

	var value cty.Value
	if IsLiteral(expr) {
		value, _ = expr.Value(nil)
	} else {
		value, n.frozen = h.Evaluate(expr)
	}
	n.value = unknownValue{}
	if encoded, err := json.Marshal(ctyjson.SimpleJSONValue{Value: value}); err == nil {
		n.value, _ = rules.DecodeJSON(encoded)
	}
	return n
}

// withCommentsBefore returns where an item starts, with the /* comments */ before it on its line.
func (h HCL) withCommentsBefore(expr hclsyntax.Expression) int {
	start := expr.Range().Start.Byte
	for strings.HasSuffix(strings.TrimRight(h.Source[:start], " \t"), "*/") {
		opening := strings.LastIndex(h.Source[:start], "/*")
		if opening < lineStart(h.Source, start) {
			break
		}
		start = opening
	}
	return start
}

func (h HCL) replace(parent *node, old item, value any) (string, error) {
	head, oldText := h.Source[old.start:old.node.start], h.Source[old.node.start:old.node.end]
	if text, isText := value.(string); isText && strings.HasPrefix(oldText, "<<") {
		if heredoc, ok := rewriteHeredoc(oldText, text); ok {
			return head + heredoc, nil
		}
	}
	return head + h.Value(parent == nil || strings.Contains(h.Source[parent.start:parent.end], "\n"), value, indentAt(h.Source, old.start)), nil
}

func (h HCL) newItem(parent *node, key *string, value any, indent string) string {
	text := h.Value(strings.Contains(h.Source[parent.start:parent.end], "\n"), value, indent)
	if key == nil {
		return text
	}
	return hclgen.Key(*key) + " = " + text
}

// Value writes a new value, with references where it can. It may take several lines if multiline is set.
func (h HCL) Value(multiline bool, value any, indent string) string {
	if multiline {
		return hclgen.Value(h.withReferences(value), indent)
	}
	return hclgen.Inline(h.withReferences(value))
}

func (h HCL) withReferences(value any) any {
	switch value := value.(type) {
	case []any:
		return mapSlice(value, h.withReferences)
	case map[string]any:
		object := make(map[string]any, len(value))
		for key, member := range value {
			object[key] = h.withReferences(member)
		}
		return object
	case string:
		if h.Reference != nil && h.Reference(value) != "" {
			return hclgen.Expression(h.Reference(value))
		}
	}
	return value
}

var templateEscapes = strings.NewReplacer("${", "$${", "%{", "%%{")

// Heredoc writes text as an indented heredoc for an attribute that has the
// given indentation. It is not ok for text that a heredoc cannot hold.
func Heredoc(text, indent string) (heredoc string, ok bool) {
	return rewriteHeredoc("<<-EOT\n"+indent+"EOT", text)
}

// rewriteHeredoc gives a heredoc new text, and keeps its marker, its
// indentation and its unchanged lines.
func rewriteHeredoc(old, text string) (heredoc string, ok bool) {
	lines := strings.SplitAfter(old, "\n")
	opening, body, closing := strings.TrimSpace(lines[0]), lines[1:len(lines)-1], lines[len(lines)-1]
	marker := strings.TrimLeft(opening, "<-")

	indent := ""
	if strings.HasPrefix(opening, "<<-") {
		indent = indentAt(closing, 0) + hclgen.Indent
		first := true
		for _, line := range body {
			if own := indentAt(line, 0); strings.TrimSpace(line) != "" && (first || len(own) < len(indent)) {
				indent, first = own, false
			}
		}
	}

	newMarker := marker
	var wanted []string
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == marker {
			newMarker = marker + "_END"
		}
		if strings.TrimSpace(line) != "" {
			line = indent + templateEscapes.Replace(line)
		}
		wanted = append(wanted, line)
	}
	heredoc = strings.TrimSuffix(opening, marker) + newMarker + "\n" + strings.Join(wanted, "") + strings.Replace(closing, marker, newMarker, 1)

	expr, diags := hclsyntax.ParseExpression([]byte(heredoc+"\n"), "", hcl.InitialPos)
	if diags.HasErrors() || !IsLiteral(expr) || strings.Contains(text, "\r") {
		return "", false
	}
	value, _ := expr.Value(nil)
	return heredoc, value.RawEquals(cty.StringVal(text))
}
