package assertion

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"terraform-provider-envai/internal/rules"
)

// The keywords of JSON Schema, from draft 4 to 2020-12, by what their value holds.
var (
	// subschemaKeywords hold a schema or a list of schemas.
	subschemaKeywords = strings.Fields(`allOf anyOf oneOf not if then else items prefixItems additionalItems
		unevaluatedItems contains additionalProperties unevaluatedProperties propertyNames`)
	// namedSchemaKeywords hold schemas by name.
	namedSchemaKeywords = strings.Fields(`properties patternProperties dependentSchemas dependencies $defs definitions`)
	valueKeywords       = strings.Fields(`$dynamicRef $recursiveRef type enum const multipleOf minimum maximum
		exclusiveMinimum exclusiveMaximum minLength maxLength pattern format minItems maxItems uniqueItems
		minContains maxContains minProperties maxProperties required dependentRequired $ref`)
	// annotationKeywords name or describe a schema, and check nothing.
	annotationKeywords = strings.Fields(`$schema $id id $anchor $dynamicAnchor $recursiveAnchor $vocabulary $comment
		contentEncoding contentMediaType title description default examples deprecated readOnly writeOnly $defs definitions`)
	knownKeywords = slices.Concat(subschemaKeywords, namedSchemaKeywords, valueKeywords, annotationKeywords)
)

// firstDraft gives the draft that introduced a keyword. Earlier drafts ignore it.
var firstDraft = map[string]int{
	"const": 6, "contains": 6, "propertyNames": 6,
	"if": 7, "then": 7, "else": 7,
	"dependentRequired": 2019, "dependentSchemas": 2019, "minContains": 2019, "maxContains": 2019,
	"unevaluatedItems": 2019, "unevaluatedProperties": 2019, "$recursiveRef": 2019,
	"prefixItems": 2020, "$dynamicRef": 2020,
}

// requiredSibling gives the keyword without which another has no effect.
var requiredSibling = map[string]string{"then": "if", "else": "if", "minContains": "contains", "maxContains": "contains"}

// knownFormats are the formats that the validator checks, and then those of OpenAPI, which only
// say how a value is stored.
var knownFormats = strings.Fields(`date date-time time duration period email hostname ipv4 ipv6 uri uri-reference uri-template
	iri iri-reference uuid json-pointer relative-json-pointer regex semver
	int32 int64 float double byte binary password`)

// FitsSchema holds when the whole answer is JSON that fits a decoded JSON Schema.
func FitsSchema(document any) (Assertion, error) {
	schema, err := compileSchema(document)
	if err != nil {
		return Assertion{}, fmt.Errorf("the schema %w", err)
	}
	return IsJSON(schema), nil
}

// compileSchema compiles a decoded JSON Schema for an answer. It refuses what a validator would
// ignore, such as the key "requird". Keys that start with "x-" are meant to be ignored.
func compileSchema(document any) (*jsonschema.Schema, error) {
	var keys, formats []string
	eachKeyword(document, func(schema map[string]any, key string) {
		if format, isText := schema[key].(string); key == "format" && isText && !slices.Contains(knownFormats, format) {
			formats = append(formats, format)
		} else if !slices.Contains(knownKeywords, key) && !strings.HasPrefix(key, "x-") {
			keys = append(keys, key)
		}
	})
	switch {
	case len(keys) > 0:
		return nil, fmt.Errorf("has the key %s, which JSON Schema would ignore; the keys of an object belong under properties", quote(keys...))
	case len(formats) > 0:
		return nil, fmt.Errorf("has the format %s, which cannot be checked (known: %s)", quote(formats...), strings.Join(knownFormats, ", "))
	}
	schema, err := rules.CompileSchemaWithFormats(document)
	if err != nil {
		return nil, fmt.Errorf("cannot be used: %s", strings.Join(strings.Fields(err.Error()), " "))
	}
	var ignored []string
	eachKeyword(document, func(mapping map[string]any, key string) {
		if reason := whyIgnored(mapping, key, schema.DraftVersion); reason != "" {
			ignored = append(ignored, quote(key)+" "+reason)
		}
	})
	if len(ignored) > 0 {
		return nil, fmt.Errorf("has a keyword that JSON Schema would ignore: %s", shorten(strings.Join(ignored, "; ")))
	}
	return schema, nil
}

// whyIgnored says why a keyword would check nothing where it stands, or returns "".
func whyIgnored(schema map[string]any, key string, draft int) string {
	_, hasTuple := schema["items"].([]any)
	switch sibling := requiredSibling[key]; {
	case slices.Contains(annotationKeywords, key) || strings.HasPrefix(key, "x-"):
	case draft < firstDraft[key]:
		return fmt.Sprintf("came after its draft (%d)", draft)
	case draft < 2019 && key != "$ref" && schema["$ref"] != nil:
		return fmt.Sprintf(`is beside "$ref" in draft %d, so put both under "allOf"`, draft)
	case sibling != "" && schema[sibling] == nil:
		return "needs " + quote(sibling)
	case key == "additionalItems" && !hasTuple:
		return `needs a list under "items"`
	}
	return ""
}

// eachKeyword visits the keys of a schema and of those inside it.
func eachKeyword(schema any, visit func(schema map[string]any, key string)) {
	list, _ := schema.([]any)
	for _, item := range list {
		eachKeyword(item, visit)
	}
	mapping, _ := schema.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(mapping)) {
		visit(mapping, key)
		switch {
		case slices.Contains(subschemaKeywords, key):
			eachKeyword(mapping[key], visit)
		case slices.Contains(namedSchemaKeywords, key):
			named, _ := mapping[key].(map[string]any)
			for _, name := range slices.Sorted(maps.Keys(named)) {
				eachKeyword(named[name], visit)
			}
		}
	}
}
