package rules

import "strconv"

// RestoreToolSchema undoes what a PHP server may do to a schema in storage:
// {} and objects keyed "0", "1"… come back as arrays, and "" as null. Only
// places where the stored form is not valid JSON Schema are touched.
func RestoreToolSchema(raw []byte) []byte {
	document, err := DecodeJSON(raw)
	if err != nil {
		return raw
	}
	restored, err := EncodeJSON(restoreSchema(document))
	if err != nil {
		return raw
	}
	return restored
}

func restoreSchema(stored any) any {
	if list, ok := stored.([]any); ok && len(list) == 0 {
		return map[string]any{}
	}
	schema, ok := stored.(map[string]any)
	if !ok {
		return stored
	}
	for keyword, value := range schema {
		switch keyword {
		case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas":
			schema[keyword] = restoreObject(value, restoreSchema)
		case "dependentRequired":
			schema[keyword] = restoreObject(value, func(names any) any { return names })
		case "dependencies":
			schema[keyword] = restoreObject(value, restoreDependency)
		case "items", "prefixItems", "allOf", "anyOf", "oneOf":
			schema[keyword] = restoreSchemas(value)
		case "additionalProperties", "additionalItems", "unevaluatedProperties", "unevaluatedItems",
			"propertyNames", "contains", "contentSchema", "not", "if", "then", "else":
			schema[keyword] = restoreSchema(value)
		case "title", "description", "$comment", "pattern", "format":
			if value == nil {
				schema[keyword] = ""
			}
		}
	}
	return schema
}

// restoreSchemas restores a value that is either a list of schemas or a single schema.
func restoreSchemas(stored any) any {
	list, _ := stored.([]any)
	if len(list) == 0 {
		return restoreSchema(stored)
	}
	for i, item := range list {
		list[i] = restoreSchema(item)
	}
	return list
}

// restoreDependency leaves a list alone: it holds names, and an empty one
// means the same as an empty schema.
func restoreDependency(stored any) any {
	if _, isList := stored.([]any); isList {
		return stored
	}
	return restoreSchema(stored)
}

func restoreObject(stored any, restoreMember func(any) any) any {
	object, ok := AsObject(stored)
	if !ok {
		return stored
	}
	for key, member := range object {
		object[key] = restoreMember(member)
	}
	return object
}

// AsObject reads a decoded value as PHP does, where an array is an object
// keyed by position.
func AsObject(value any) (map[string]any, bool) {
	list, isList := value.([]any)
	if !isList {
		object, isObject := value.(map[string]any)
		return object, isObject
	}
	object := make(map[string]any, len(list))
	for i, item := range list {
		object[strconv.Itoa(i)] = item
	}
	return object, true
}
