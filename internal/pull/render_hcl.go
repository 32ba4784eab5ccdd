package pull

import (
	"bytes"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"terraform-provider-envai/internal/rewrite"
	"terraform-provider-envai/internal/tfplan"
)

// renderHCL changes and adds arguments of resource blocks in one file.
func renderHCL(text string, edits []*edit, realign bool) (string, error) {
	var replacements []udiff.Edit
	additions := map[*hclsyntax.Block][]rewrite.Argument{}
	for _, e := range edits {
		editor := e.source.Editor
		editor.Source = text
		if e.source.Expr == nil {
			additions[e.source.Block] = append(additions[e.source.Block], rewrite.Argument{
				Name: e.source.Path[0], Value: func(indent string) string { return e.newExpression(editor, indent) },
			})
			continue
		}
		replacement, err := e.rewriteExpression(editor)
		if err != nil {
			return "", err
		}
		at := e.source.Expr.Range()
		replacements = append(replacements, udiff.Edit{Start: at.Start.Byte, End: at.End.Byte, New: replacement})
	}
	for block, arguments := range additions {
		replacements = append(replacements, rewrite.AddArguments(text, block, arguments)...)
	}
	edited, err := udiff.Apply(text, replacements)

	// A file that passed `fmt -check` must still pass, so equals signs next to a new key may move.
	if realign && bytes.Equal(hclwrite.Format([]byte(text)), []byte(text)) {
		edited = string(hclwrite.Format([]byte(edited)))
	}
	return edited, err
}

func (e *edit) newExpression(editor rewrite.HCL, indent string) string {
	if e.kind == tfplan.JSON {
		return "jsonencode(" + editor.Value(true, e.value, indent) + ")"
	}
	if text, ok := e.value.(string); ok && e.kind == tfplan.Prose && strings.Contains(text, "\n") {
		if heredoc, ok := rewrite.Heredoc(text+"\n", indent); ok {
			return heredoc
		}
	}
	return editor.Value(true, e.update(nil), indent)
}

func (e *edit) rewriteExpression(editor rewrite.HCL) (string, error) {
	expr := e.source.Expr
	indent, endsLine := editor.Position(expr)
	isHeredoc := strings.HasPrefix(editor.Source[expr.Range().Start.Byte:], "<<")
	old, _ := e.old.(string)
	value, _ := e.value.(string)
	_, isNull := expr.(*hclsyntax.LiteralValueExpr)

	switch {
	case e.kind == tfplan.JSON && isNull && !e.source.Encoded,
		// Prose that grows from one line to several is easier to read as a heredoc.
		e.kind == tfplan.Prose && !isHeredoc && endsLine && strings.Contains(value, "\n") && !strings.Contains(old, "\n"):
		return e.newExpression(editor, indent), nil

	case e.kind == tfplan.FileText && isHeredoc && !e.source.Trimmed && !strings.HasSuffix(value, "\n"):
		// A heredoc always ends with a line break, and here that would be a change.
		heredoc, err := editor.Rewrite(expr, func(any) any { return value + "\n" })
		if err != nil || strings.HasPrefix(heredoc, "<<") {
			return "chomp(" + heredoc + "\n" + indent + ")", err
		}
	}
	return editor.Rewrite(expr, e.update)
}
