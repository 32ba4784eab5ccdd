package tfconfig

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-envai/internal/tfplan"
)

// An instance is one instance of a module.
type instance struct {
	*module
	config *Config
	// key is the module's key in Config.modules.
	key string
	// call is the module block, and caller is the scope of its arguments. Both are unset in the root module.
	call   *block
	caller scope

	children map[string]*instance
	// resources are keyed as references start: "envai_agent.lead" or "data.envai_agent.lead".
	resources map[string][]*tfplan.Resource
	// values and loops remember results, because every instance of a resource asks for the same ones.
	values map[string]cty.Value
	loops  map[*hclsyntax.ForExpr]map[string]scope
}

// A scope is where an expression stands: in a module instance, with the names
// that for_each, count and for expressions have bound.
type scope struct {
	*instance
	bound map[string]binding
}

// A binding is the value of a name such as each.value, and the way back to its source.
type binding struct {
	value func() cty.Value
	// trace is nil for a key or an index.
	trace func(steps []string) (Source, error)
}

func (c *Config) newInstance(key string) *instance {
	content := c.modules[key]
	if content == nil {
		content = &module{}
	}
	return &instance{
		module: content, config: c, key: key, children: map[string]*instance{}, resources: map[string][]*tfplan.Resource{},
		values: map[string]cty.Value{}, loops: map[*hclsyntax.ForExpr]map[string]scope{},
	}
}

// addInstances puts each resource of the plan into its module instance.
func (c *Config) addInstances() {
	c.root = c.newInstance("")
	byAddress := map[string]*instance{"": c.root}
	add := func(prefix string, resources []*tfplan.Resource) {
		for _, resource := range resources {
			if byAddress[resource.Module] == nil {
				byAddress[resource.Module] = c.root.descendant(resource.Module)
			}
			in, name := byAddress[resource.Module], prefix+resource.Type+"."+resource.Name
			in.resources[name] = append(in.resources[name], resource)
			c.instances[resource] = in
		}
	}
	add("", c.plan.Resources)
	add("data.", c.plan.DataSources)
}

// descendant finds the instance with an address such as module.a["x"].module.b.
func (in *instance) descendant(address string) *instance {
	steps, _ := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	for len(steps) >= 2 {
		name, key := stepName(steps[1]), cty.NullVal(cty.String)
		if steps = steps[2:]; len(steps) > 0 {
			if index, ok := steps[0].(hcl.TraverseIndex); ok {
				key, steps = index.Key, steps[1:]
			}
		}
		in = in.child(name, key)
	}
	return in
}

// child returns an instance of a module call. The key is null for a call without for_each or count.
func (in *instance) child(name string, key cty.Value) *instance {
	keyText, _ := asString(key)
	id := name + "[" + keyText
	if in.children[id] == nil {
		child := in.config.newInstance(strings.TrimPrefix(in.key+"."+name, "."))
		if child.call = in.blocks["module."+name]; child.call != nil {
			child.caller = in.scopeOf(child.call, key)
		}
		in.children[id] = child
	}
	return in.children[id]
}

// scopeOf returns the scope of one instance of a resource or module block.
func (in *instance) scopeOf(b *block, key cty.Value) scope {
	s := scope{instance: in}
	if forEach := b.arguments["for_each"]; forEach != nil {
		s = s.bindElement("each.key", "each.value", forEach, key, func() cty.Value {
			collection := in.remember("for_each "+b.syntax.DefRange().String(), func() cty.Value { return scope{instance: in}.eval(forEach) })
			if collection.Type().IsSetType() {
				return key
			}
			element, _ := hcl.Index(collection, key, nil)
			return element
		})
	}
	if b.arguments["count"] != nil {
		s.bound = map[string]binding{"count.index": {value: func() cty.Value { return key }}}
	}
	return s
}

// bindElement adds names for the key and the value of one element of a collection.
func (s scope) bindElement(keyName, valueName string, collection hclsyntax.Expression, key cty.Value, value func() cty.Value) scope {
	inner := scope{s.instance, map[string]binding{}}
	maps.Copy(inner.bound, s.bound)
	inner.bound[keyName] = binding{value: func() cty.Value { return key }}
	inner.bound[valueName] = binding{value: value, trace: func(steps []string) (Source, error) {
		keyText, _ := asString(key)
		return s.trace(collection, slices.Concat([]string{keyText}, steps))
	}}
	return inner
}

// remember computes a value once. A value that depends on itself is unknown.
func (in *instance) remember(name string, compute func() cty.Value) cty.Value {
	if _, known := in.values[name]; !known {
		in.values[name] = cty.DynamicVal
		in.values[name] = compute()
	}
	return in.values[name]
}
