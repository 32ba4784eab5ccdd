package export

import (
	"fmt"
	"strings"

	"terraform-provider-envai/internal/hclgen"
	"terraform-provider-envai/internal/rules"
)

// block collects the body of a resource block. Its methods leave out a value that is the argument's default.
type block struct {
	body strings.Builder
}

func (b *block) set(argument string, value any) {
	fmt.Fprintf(&b.body, "%s%s = %s\n", hclgen.Indent, argument, hclgen.Value(value, hclgen.Indent))
}

func (b *block) setText(argument, text string) {
	if text = rules.CleanText(text); text != "" {
		b.set(argument, text)
	}
}

func (b *block) setFlag(argument string, on bool) {
	if on {
		b.set(argument, true)
	}
}

func (b *block) setList(argument string, items []any) {
	if len(items) > 0 {
		b.set(argument, items)
	}
}

func (b *block) setJSON(argument string, raw []byte) error {
	if len(raw) == 0 {
		return nil
	}
	decoded, err := rules.DecodeJSON(raw)
	if err != nil {
		return fmt.Errorf("its %s cannot be managed: %w", argument, err)
	}
	if members, isContainer := rules.AsObject(decoded); decoded != nil && (!isContainer || len(members) > 0) {
		b.set(argument, hclgen.Expression("jsonencode("+hclgen.Value(decoded, hclgen.Indent)+")"))
	}
	return nil
}

// createBeforeDestroy makes Terraform update whatever refers to the object before it deletes the object.
func (b *block) createBeforeDestroy() {
	b.body.WriteString("\n  lifecycle {\n    create_before_destroy = true\n  }\n")
}

// modulePath is the expression for a path inside the module. The path must need no escapes.
func modulePath(path string) hclgen.Expression {
	return hclgen.Expression(`"${path.module}/` + path + `"`)
}
