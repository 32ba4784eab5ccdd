package tfconfig

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-envai/internal/hclgen"
	"terraform-provider-envai/internal/rewrite"
	"terraform-provider-envai/internal/tfplan"
)

// Format says how a file holds a value.
type Format int

// The formats of a source.
const (
	// Text is a file whose whole text is the value.
	Text Format = iota
	// HCL is an argument of a resource block.
	HCL
	// JSON and YAML hold the value at a path.
	JSON
	YAML
	// Manifest is a manifest.json, and FrontMatter and Body are the parts of a Markdown agent.
	Manifest
	FrontMatter
	Body
)

// Source is the place where a value is written.
type Source struct {
	// File is an absolute path.
	File   string
	Format Format
	// Path is the keys and indexes that lead to the value. In HCL it is the argument's name.
	Path []string
	// Trimmed is true if trimspace() or chomp() is applied to the text.
	Trimmed bool

	// The rest is for HCL. Expr is nil if the block leaves the argument out.
	// Encoded is true if Expr is the argument of jsonencode().
	Block   *hclsyntax.Block
	Expr    hclsyntax.Expression
	Encoded bool
	// Editor rewrites Expr. Its Source is not set.
	Editor rewrite.HCL
}

// ID is equal for sources that are the same place.
func (s Source) ID() string {
	offset := 0
	if s.Block != nil {
		offset = s.Block.TypeRange.Start.Byte
	}
	return fmt.Sprintf("%q %d %d %q", s.File, s.Format, offset, s.Path)
}

// referenced says which attribute of which resource type an argument refers to.
var referenced = map[string]struct{ resourceType, attribute string }{
	"orchestrator_id":        {"envai_agent", "id"},
	"members":                {"envai_agent", "id"},
	"external_tools_enabled": {"envai_tool", "name"},
}

// Find returns the source of one argument of a resource in the plan. The error
// says what the value comes from, if that is nothing that can be edited.
func (c *Config) Find(resource *tfplan.Resource, argument string) (Source, error) {
	in := c.instances[resource]
	b := in.blocks["resource."+resource.Type+"."+resource.Name]
	if b == nil {
		return Source{}, errors.New("its block is not in a .tf file")
	}
	s := in.scopeOf(b, fromJSON(resource.Key))
	source := Source{File: b.syntax.TypeRange.Filename, Format: HCL, Path: []string{argument}, Block: b.syntax, Editor: s.editor(argument)}
	expr := b.arguments[argument]
	if expr == nil {
		return source, nil
	}

	source.File, source.Expr = expr.Range().Filename, expr
	for source.unwrap() {
	}
	switch source.Expr.(type) {
	case *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr:
		return source, nil
	}
	if rewrite.IsLiteral(source.Expr) || isReference(source.Expr, argument) {
		return source, nil
	}
	if inManifest, ok := s.traceAgentKeys(expr); ok {
		return inManifest, nil
	}
	return s.trace(expr, nil)
}

// Declares reports whether the root module has a resource at an address such as
// envai_agent.lead, in its files or in the state.
func (c *Config) Declares(address string) bool {
	return c.root.blocks["resource."+address] != nil || len(c.root.resources[address]) > 0
}

// Text returns the configured value of a string argument, if it can be evaluated.
func (c *Config) Text(resource *tfplan.Resource, argument string) (text string, ok bool) {
	in := c.instances[resource]
	if b := in.blocks["resource."+resource.Type+"."+resource.Name]; b != nil {
		return asString(in.scopeOf(b, fromJSON(resource.Key)).eval(b.arguments[argument]))
	}
	return "", false
}

// unwrap steps into parentheses, or into a function that keeps its argument's value.
func (s *Source) unwrap() bool {
	switch expr := s.Expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		s.Expr = expr.Expression
		return true
	case *hclsyntax.FunctionCallExpr:
		if len(expr.Args) == 1 && !s.Encoded && slices.Contains([]string{"jsonencode", "chomp", "trimspace", "toset", "tolist"}, expr.Name) {
			s.Expr, s.Encoded = expr.Args[0], expr.Name == "jsonencode"
			s.Trimmed = s.Trimmed || expr.Name == "chomp" || expr.Name == "trimspace"
			return true
		}
	}
	return false
}

// isReference reports whether expr is the id or name of an object that the argument can refer to.
func isReference(expr hclsyntax.Expression, argument string) bool {
	target, ok := referenced[argument]
	traversal, isTraversal := expr.(*hclsyntax.ScopeTraversalExpr)
	if !ok || !isTraversal {
		return false
	}
	reference := strings.TrimPrefix(strings.Join(stepNames(traversal.Traversal), "."), "data.")
	return strings.HasPrefix(reference, target.resourceType+".") && strings.HasSuffix(reference, "."+target.attribute)
}

func (s scope) editor(argument string) rewrite.HCL {
	return rewrite.HCL{
		Evaluate: func(expr hclsyntax.Expression) (cty.Value, error) {
			if isReference(expr, argument) {
				return s.eval(expr), nil
			}
			return s.eval(expr), fmt.Errorf("the part that changed comes from %s", describe(expr))
		},
		Reference: func(value string) string { return s.reference(argument, value) },
	}
}

// reference returns a reference to the object of this module that has the given id or name, or "".
func (in *instance) reference(argument, value string) string {
	target, ok := referenced[argument]
	if !ok {
		return ""
	}
	for name, instances := range in.resources {
		for _, resource := range instances {
			if strings.HasPrefix(name, target.resourceType+".") && resource.Server[target.attribute] == value && resource.Planned != nil {
				if resource.Key != nil {
					name += "[" + hclgen.Inline(resource.Key) + "]"
				}
				return name + "." + target.attribute
			}
		}
	}
	return ""
}
