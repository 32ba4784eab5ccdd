package assertion

import (
	"maps"
	"slices"
	"strings"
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

// unknownKeywords lists the keys of a schema that a validator would ignore, such as "requird".
// Keys that start with "x-" are extensions, and are meant to be ignored.
func unknownKeywords(schema any) (unknown []string) {
	list, _ := schema.([]any)
	for _, item := range list {
		unknown = append(unknown, unknownKeywords(item)...)
	}
	mapping, _ := schema.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(mapping)) {
		switch {
		case slices.Contains(subschemaKeywords, key):
			unknown = append(unknown, unknownKeywords(mapping[key])...)
		case slices.Contains(namedSchemaKeywords, key):
			named, _ := mapping[key].(map[string]any)
			for _, name := range slices.Sorted(maps.Keys(named)) {
				unknown = append(unknown, unknownKeywords(named[name])...)
			}
		case !slices.Contains(plainKeywords, key) && !strings.HasPrefix(key, "x-"):
			unknown = append(unknown, key)
		}
	}
	return unknown
}
