package tfconfig

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-envai/internal/rewrite"
)

// errLiteral is for a literal outside the resource block. The reference that led to it replaces this error.
var errLiteral = errors.New("it comes from a literal outside the resource's own argument")

func comesFrom(expr hclsyntax.Expression) error {
	return fmt.Errorf("it comes from %s", describe(expr))
}

// trace follows an expression back to the file that gives it its value. The
// steps are keys and indexes that select a part of that value.
func (s scope) trace(expr hclsyntax.Expression, steps []string) (Source, error) {
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return s.trace(expr.Expression, steps)
	case *hclsyntax.TemplateWrapExpr:
		return s.trace(expr.Wrapped, steps)
	case *hclsyntax.RelativeTraversalExpr:
		return s.trace(expr.Source, slices.Concat(stepNames(expr.Traversal), steps))
	case *hclsyntax.IndexExpr:
		if key, ok := asString(s.eval(expr.Key)); ok {
			return s.trace(expr.Collection, slices.Concat([]string{key}, steps))
		}
	case *hclsyntax.ConditionalExpr:
		if condition := s.eval(expr.Condition); condition.RawEquals(cty.True) {
			return s.trace(expr.TrueResult, steps)
		} else if condition.RawEquals(cty.False) {
			return s.trace(expr.FalseResult, steps)
		}
	case *hclsyntax.ScopeTraversalExpr:
		source, err := s.traceReference(slices.Concat(stepNames(expr.Traversal), steps))
		if errors.Is(err, errLiteral) {
			err = comesFrom(expr)
		}
		return source, err
	case *hclsyntax.FunctionCallExpr:
		return s.traceCall(expr, steps)
	case *hclsyntax.ObjectConsExpr, *hclsyntax.TupleConsExpr, *hclsyntax.ForExpr:
		if len(steps) > 0 {
			if inner, element := s.element(expr, steps[0]); element != nil {
				return inner.trace(element, steps[1:])
			}
		}
		if _, isLoop := expr.(*hclsyntax.ForExpr); !isLoop {
			return Source{}, errLiteral
		}
	}
	if expr == nil || rewrite.IsLiteral(expr) {
		return Source{}, errLiteral
	}
	return Source{}, comesFrom(expr)
}

func (s scope) traceReference(reference []string) (Source, error) {
	if bound, length := s.binding(reference); bound.trace != nil {
		return bound.trace(reference[length:])
	} else if length > 0 || len(reference) < 2 {
		return Source{}, errLiteral
	}
	switch kind, name, steps := reference[0], reference[1], reference[2:]; {
	case kind == "local":
		return scope{instance: s.instance}.trace(s.locals[name], steps)
	case kind == "var" && s.call != nil:
		return s.caller.trace(s.call.arguments[name], steps)
	case kind == "module":
		if child, rest := s.calledModule(reference[1:]); child != nil && len(rest) > 0 {
			return scope{instance: child}.trace(child.output(rest[0]), rest[1:])
		}
	}
	return Source{}, errLiteral
}

// element returns the expression that gives one element of an object, a list or a for expression.
func (s scope) element(collection hclsyntax.Expression, key string) (scope, hclsyntax.Expression) {
	switch collection := collection.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, member := range slices.Backward(collection.Items) {
			if name, ok := asString(s.eval(member.KeyExpr)); ok && name == key {
				return s, member.ValueExpr
			}
		}
	case *hclsyntax.TupleConsExpr:
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(collection.Exprs) {
			return s, collection.Exprs[i]
		}
	case *hclsyntax.ForExpr:
		if inner, ok := s.iterations(collection)[key]; ok && !collection.Group {
			return inner, collection.ValExpr
		}
	}
	return s, nil
}

// iterations returns the scope of each pass of a for expression, by the key or index of its result.
func (s scope) iterations(loop *hclsyntax.ForExpr) map[string]scope {
	if passes, ok := s.loops[loop]; ok {
		return passes
	}
	passes := map[string]scope{}
	if len(s.bound) == 0 { // otherwise the passes can depend on what is bound
		s.loops[loop] = passes
	}
	collection := s.eval(loop.CollExpr)
	if !collection.IsKnown() || collection.IsNull() || !collection.CanIterateElements() {
		return passes
	}
	for key, value := range collection.Elements() {
		inner := s.bindElement(loop.KeyVar, loop.ValVar, loop.CollExpr, key, func() cty.Value { return value })
		if loop.CondExpr != nil && inner.eval(loop.CondExpr).RawEquals(cty.False) {
			continue
		}
		if loop.KeyExpr == nil {
			passes[strconv.Itoa(len(passes))] = inner
		} else if name, ok := asString(inner.eval(loop.KeyExpr)); ok {
			passes[name] = inner
		}
	}
	return passes
}

// describe names an expression in a message, without any value that is in it.
func describe(expr hclsyntax.Expression) string {
	switch expr := expr.(type) {
	case *hclsyntax.FunctionCallExpr:
		return expr.Name + "()"
	case *hclsyntax.ScopeTraversalExpr:
		reference := strings.Join(stepNames(expr.Traversal), ".")
		if expr.Traversal.RootName() == "var" {
			return "the variable " + reference
		}
		return reference
	case *hclsyntax.TemplateWrapExpr:
		return describe(expr.Wrapped)
	case *hclsyntax.TemplateExpr:
		return "a string template"
	case *hclsyntax.ForExpr:
		return "a for expression"
	}
	return "an expression that cannot be followed"
}
