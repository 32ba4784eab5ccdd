package tfconfig

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"terraform-provider-envai/internal/tfplan"
)

// eval returns an expression's value, or an unknown value if it cannot be evaluated.
// It evaluates only the locals, variables and outputs that the expression needs.
func (s scope) eval(expr hclsyntax.Expression) cty.Value {
	if expr == nil {
		return cty.DynamicVal
	}
	names := namespace{}
	for _, traversal := range expr.Variables() {
		names.add(s.resolve(stepNames(traversal)))
	}
	value, diags := expr.Value(&hcl.EvalContext{Variables: names.values(), Functions: s.config.functions})
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return value
}

// resolve finds the named thing that a reference starts with, such as local.x in local.x.y.
func (s scope) resolve(reference []string) (name []string, value cty.Value) {
	if bound, length := s.binding(reference); length > 0 {
		return reference[:length], bound.value()
	}
	length := 2
	if reference[0] == "data" {
		length = 3
	}
	if len(reference) < length {
		return reference[:1], cty.DynamicVal
	}
	if reference[0] == "module" {
		if child, rest := s.calledModule(reference[1:]); child != nil && len(rest) > 0 {
			return reference[:len(reference)-len(rest)+1], scope{instance: child}.eval(child.output(rest[0]))
		}
	}
	name = reference[:length]
	return name, s.remember(strings.Join(name, "."), func() cty.Value { return s.lookUp(name) })
}

// binding returns the bound name that a reference starts with, and its number of steps.
func (s scope) binding(reference []string) (binding, int) {
	for length := 1; length <= min(2, len(reference)); length++ {
		if bound, ok := s.bound[strings.Join(reference[:length], ".")]; ok {
			return bound, length
		}
	}
	return binding{}, 0
}

// calledModule reads a module's name, and its key if it needs one, from the start of steps.
func (in *instance) calledModule(steps []string) (child *instance, rest []string) {
	call := in.blocks["module."+steps[0]]
	switch {
	case call == nil:
		return nil, nil
	case call.arguments["for_each"] == nil && call.arguments["count"] == nil:
		return in.child(steps[0], cty.NullVal(cty.String)), steps[1:]
	case len(steps) > 1:
		return in.child(steps[0], cty.StringVal(steps[1])), steps[2:]
	}
	return nil, nil
}

func (in *instance) output(name string) hclsyntax.Expression {
	if output := in.blocks["output."+name]; output != nil {
		return output.arguments["value"]
	}
	return nil
}

func (in *instance) lookUp(name []string) cty.Value {
	switch joined := strings.Join(name, "."); {
	case name[0] == "local":
		return scope{instance: in}.eval(in.locals[name[1]])
	case name[0] == "var":
		return in.variable(name[1])
	case joined == "path.module":
		return cty.StringVal(filepath.ToSlash(in.dir))
	case joined == "path.root":
		return cty.StringVal(".")
	case joined == "path.cwd":
		return cty.StringVal(filepath.ToSlash(in.config.Dir))
	case joined == "terraform.workspace" || joined == "tofu.workspace":
		selected, _ := os.ReadFile(filepath.Join(in.config.DataDir, "environment"))
		return cty.StringVal(cmp.Or(os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)), "default"))
	default:
		return resourceValue(in.resources[joined])
	}
}

func (in *instance) variable(name string) cty.Value {
	declaration := in.blocks["variable."+name]
	var value cty.Value
	switch {
	case in.key == "":
		value = fromJSON(in.config.plan.Variables[name])
	case in.call == nil || declaration == nil:
		return cty.DynamicVal
	case in.call.arguments[name] != nil:
		value = in.caller.eval(in.call.arguments[name])
	default:
		value = scope{instance: in}.eval(declaration.arguments["default"])
	}
	if declaration == nil || declaration.arguments["type"] == nil {
		return value
	}
	declared, defaults, diags := typeexpr.TypeConstraintWithDefaults(declaration.arguments["type"])
	if defaults != nil {
		value = defaults.Apply(value)
	}
	if converted, err := convert.Convert(value, declared); err == nil && !diags.HasErrors() {
		return converted
	}
	return cty.DynamicVal
}

// resourceValue is what a reference to a resource gives once its outside changes are pulled.
func resourceValue(instances []*tfplan.Resource) cty.Value {
	byKey := map[string]any{}
	for _, resource := range instances {
		attributes := resource.Server
		if attributes == nil {
			attributes = resource.Planned
		}
		if resource.Key == nil {
			return fromJSON(attributes)
		}
		key, _ := asString(fromJSON(resource.Key))
		byKey[key] = attributes // an index works on this too, because HCL converts it to a string
	}
	if len(byKey) == 0 {
		return cty.DynamicVal
	}
	return fromJSON(byKey)
}

func fromJSON(decoded any) cty.Value {
	var value ctyjson.SimpleJSONValue
	if encoded, err := json.Marshal(decoded); err != nil || value.UnmarshalJSON(encoded) != nil {
		return cty.DynamicVal
	}
	return value.Value
}

func asString(value cty.Value) (text string, ok bool) {
	value, err := convert.Convert(value, cty.String)
	if err != nil || !value.IsKnown() || value.IsNull() {
		return "", false
	}
	return value.AsString(), true
}

// stepNames spells each step of a traversal as a string, also an index.
func stepNames(traversal hcl.Traversal) []string {
	names := make([]string, len(traversal))
	for i, step := range traversal {
		names[i] = stepName(step)
	}
	return names
}

func stepName(step hcl.Traverser) (name string) {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		name = step.Name
	case hcl.TraverseAttr:
		name = step.Name
	case hcl.TraverseIndex:
		name, _ = asString(step.Key)
	}
	return name
}

// A namespace builds the nested objects, such as local and var, through which an expression reads its values.
type namespace map[string]*namespaceEntry

type namespaceEntry struct {
	value  *cty.Value
	inside namespace
}

func (n namespace) add(name []string, value cty.Value) {
	var entry *namespaceEntry
	for _, step := range name {
		if n[step] == nil {
			n[step] = &namespaceEntry{inside: namespace{}}
		}
		entry, n = n[step], n[step].inside
	}
	entry.value = &value
}

func (n namespace) values() map[string]cty.Value {
	values := make(map[string]cty.Value, len(n))
	for name, entry := range n {
		if entry.value != nil {
			values[name] = *entry.value
		} else {
			values[name] = cty.ObjectVal(entry.inside.values())
		}
	}
	return values
}
