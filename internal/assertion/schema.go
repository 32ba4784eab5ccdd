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
		unevaluatedItems contains additionalProperties unevaluatedProperties propertyNames contentSchema`)
	// namedSchemaKeywords hold schemas by name.
	namedSchemaKeywords = strings.Fields(`properties patternProperties dependentSchemas dependencies $defs definitions`)
	plainKeywords       = strings.Fields(`$schema $id id $ref $anchor $dynamicRef $dynamicAnchor $recursiveRef $recursiveAnchor
		$vocabulary $comment type enum const multipleOf minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength
		pattern format minItems maxItems uniqueItems minContains maxContains minProperties maxProperties required
		dependentRequired contentEncoding contentMediaType title description default examples deprecated readOnly writeOnly`)
)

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
	eachKeyword(document, func(key string, value any) {
		if format, isText := value.(string); key == "format" && isText && !slices.Contains(knownFormats, format) {
			formats = append(formats, format)
		} else if !slices.Contains(plainKeywords, key) && !strings.HasPrefix(key, "x-") {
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
	return schema, nil
}

// eachKeyword visits the keys of a schema and of those inside it, except the keys that hold schemas.
func eachKeyword(schema any, visit func(key string, value any)) {
	list, _ := schema.([]any)
	for _, item := range list {
		eachKeyword(item, visit)
	}
	mapping, _ := schema.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(mapping)) {
		switch {
		case slices.Contains(subschemaKeywords, key):
			eachKeyword(mapping[key], visit)
		case slices.Contains(namedSchemaKeywords, key):
			named, _ := mapping[key].(map[string]any)
			for _, name := range slices.Sorted(maps.Keys(named)) {
				eachKeyword(named[name], visit)
			}
		default:
			visit(key, mapping[key])
		}
	}
}
