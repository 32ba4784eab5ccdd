package rewrite

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"terraform-provider-envai/internal/hclgen"
)

// Argument is an argument to add to a block.
type Argument struct {
	Name string
	// Value writes its expression for an argument with the given indentation.
	Value func(indent string) string
}

// AddArguments returns the edits that add arguments after a block's last one.
// They get a paragraph of their own, so that no other line has to be realigned.
func AddArguments(source string, block *hclsyntax.Block, arguments []Argument) []udiff.Edit {
	opening, closing := block.OpenBraceRange.End.Byte, block.CloseBraceRange.Start.Byte
	outer := indentAt(source, block.TypeRange.Start.Byte)
	indent, end := outer+hclgen.Indent, opening
	oneLine := !strings.Contains(source[opening:closing], "\n")
	for name, attribute := range block.Body.Attributes {
		// By convention, depends_on comes last.
		if at := attribute.Range(); at.End.Byte > end && name != "depends_on" {
			if end = at.End.Byte; !oneLine {
				indent = indentAt(source, at.Start.Byte)
			}
		}
	}

	added := "\n\n" + strings.Join(mapSlice(arguments, func(argument Argument) string {
		return indent + argument.Name + " = " + argument.Value(indent)
	}), "\n")
	if oneLine {
		first := closing - len(strings.TrimLeft(source[opening:closing], " \t"))
		return []udiff.Edit{{Start: opening, End: first, New: "\n" + indent}, {Start: max(end, first), End: closing, New: added + "\n" + outer}}
	}
	end = lineEnd(source, end)
	return []udiff.Edit{{Start: end, End: end, New: added}}
}

// Position returns the indentation of the line on which an expression starts,
// and whether nothing follows the expression on its last line.
func (h HCL) Position(expr hclsyntax.Expression) (indent string, endsLine bool) {
	at := expr.Range()
	return indentAt(h.Source, at.Start.Byte), strings.HasPrefix(h.Source[at.End.Byte:], "\n")
}
