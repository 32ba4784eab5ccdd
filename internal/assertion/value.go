package assertion

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"terraform-provider-envai/internal/rules"
)

// The errors in this file continue the sentence "the value of contains ...".
var (
	errMissing = errors.New("is missing")
	errEmpty   = errors.New("is empty, so it checks nothing")
)

func readText(value any) (string, error) {
	switch value.(type) {
	case nil:
		return "", errMissing
	case string, json.Number, bool:
		if value == "" {
			return "", errEmpty
		}
		return fmt.Sprint(value), nil
	}
	return "", fmt.Errorf("must be text, not %s", showJSON(value))
}

// readList reads a list of texts, or one text with commas between them.
func readList(value any) ([]string, error) {
	items, isList := value.([]any)
	if !isList {
		text, err := readText(value)
		if err != nil {
			return nil, err
		}
		items = SplitList(text)
	}
	if len(items) == 0 {
		return nil, errEmpty
	}
	texts := make([]string, len(items))
	for i, item := range items {
		var err error
		if texts[i], err = readText(item); err != nil {
			return nil, fmt.Errorf("has an item that %w", err)
		}
	}
	return texts, nil
}

func isOrListsBoolean(value any) bool {
	items, _ := value.([]any)
	_, isBoolean := value.(bool)
	return isBoolean || slices.ContainsFunc(items, isOrListsBoolean)
}

// straightQuotes undoes what a spreadsheet does to quotes as they are typed.
var straightQuotes = strings.NewReplacer("“", `"`, "”", `"`)

// SplitList reads a JSON list, or a comma-separated one, as the Value of a [Spec]. An item in
// double quotes may hold commas.
func SplitList(text string) (items []any) {
	if !strings.Contains(text, `"`) {
		text = straightQuotes.Replace(text)
	}
	decoded, err := rules.DecodeJSON([]byte(text))
	if list, isList := decoded.([]any); isList && err == nil {
		return list
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.FieldsPerRecord, reader.TrimLeadingSpace, reader.LazyQuotes = -1, true, true
	lines, _ := reader.ReadAll() // with these settings, every text is valid
	for _, item := range slices.Concat(lines...) {
		items = append(items, strings.TrimSpace(item))
	}
	return items
}

// readMapping reads a mapping, or text that holds one as JSON. If keys are given, it refuses others.
func readMapping(value any, keys ...string) (map[string]any, error) {
	if value == nil {
		return nil, errMissing
	}
	if text, isText := value.(string); isText {
		var err error
		if value, err = rules.DecodeJSON([]byte(text)); err != nil {
			return nil, fmt.Errorf("must be a mapping, or text that holds one as JSON: %w", err)
		}
	}
	mapping, isMapping := value.(map[string]any)
	if !isMapping {
		return nil, fmt.Errorf("must be a mapping, not %s", showJSON(value))
	}
	if len(mapping) == 0 {
		return nil, errEmpty
	}
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(mapping)), func(key string) bool { return slices.Contains(keys, key) })
	if len(keys) > 0 && len(unknown) > 0 {
		return nil, fmt.Errorf("has the unknown key %s (known: %s)", quote(unknown...), strings.Join(keys, ", "))
	}
	return mapping, nil
}

// readSchema returns nil if there is no value.
func readSchema(value any) (*jsonschema.Schema, error) {
	if value == nil {
		return nil, nil
	}
	document, err := readMapping(value)
	if err != nil {
		return nil, err
	}
	return compileSchema(document)
}
