package assertion

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// ForbidsArguments returns the tool whose arguments a negated assertion rules out, or "".
func (a Assertion) ForbidsArguments() (tool string) {
	if !a.negated || a.args == nil {
		return ""
	}
	return a.tools[0]
}

// CheckArguments compares the arguments that the assertion looks for with the tool's parameters.
// No call has an argument with a misspelt name or choice, or of another type, so ruling one out checks nothing.
func (a Assertion) CheckArguments(parameters *jsonschema.Schema) error {
	return a.checkArgument(parameters, a.args, "args")
}

func (a Assertion) checkArgument(schema *jsonschema.Schema, value any, path string) error {
	if schema.Types != nil {
		allowed, kind := schema.Types.ToStrings(), jsonType(value)
		if !slices.Contains(allowed, kind) && (kind != "number" || !slices.Contains(allowed, "integer")) {
			return fmt.Errorf("%s is of type %s, but the tool takes %s there", path, kind, strings.Join(allowed, " or "))
		}
	}
	if schema.Enum != nil && !slices.ContainsFunc(schema.Enum.Values, func(choice any) bool { return matchJSON(value, choice, a.exactArgs) }) {
		return fmt.Errorf("%s is %s, but the tool takes only %s there", path, showJSON(value), showJSON(schema.Enum.Values))
	}
	list, _ := value.([]any)
	for i, item := range list {
		if each := itemSchema(schema); each != nil {
			if err := a.checkArgument(each, item, fmt.Sprintf("%s[%d]", path, i)); err != nil {
				return err
			}
		}
	}
	object, isObject := value.(map[string]any)
	for _, name := range schema.Required {
		if _, present := object[name]; isObject && a.exactArgs && !present {
			return fmt.Errorf("%s lacks %s, which every call has", path, quote(name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if property := schema.Properties[name]; property != nil {
			if err := a.checkArgument(property, object[name], path+"."+name); err != nil {
				return err
			}
		} else if listsEveryProperty(schema) {
			return fmt.Errorf("%s has %s, but the tool has only %s there", path, quote(name), quote(slices.Sorted(maps.Keys(schema.Properties))...))
		}
	}
	return nil
}

// itemSchema returns the schema that every item of a list must fit, or nil.
func itemSchema(list *jsonschema.Schema) *jsonschema.Schema {
	if len(list.PrefixItems) > 0 {
		return nil
	}
	ofOlderDraft, _ := list.Items.(*jsonschema.Schema)
	return cmp.Or(list.Items2020, ofOlderDraft)
}

// listsEveryProperty is false if the schema may describe properties anywhere but under "properties".
func listsEveryProperty(s *jsonschema.Schema) bool {
	return len(s.Properties) > 0 && (s.AdditionalProperties == nil || s.AdditionalProperties == false) &&
		s.Ref == nil && s.If == nil && s.UnevaluatedProperties == nil &&
		len(s.PatternProperties)+len(s.AllOf)+len(s.AnyOf)+len(s.OneOf)+len(s.DependentSchemas)+len(s.Dependencies) == 0
}

func jsonType(value any) string {
	switch value.(type) {
	case map[string]any:
		return "object"
	case []any:
		return "array"
	case json.Number:
		return "number"
	case string:
		return "string"
	case bool:
		return "boolean"
	}
	return "null"
}
