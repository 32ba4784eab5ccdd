package sandbox

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// trim is PHP's trim, or Laravel's wider one.
func (q Quirks) trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool {
		return strings.ContainsRune(" \t\n\r\v\x00", r) ||
			q.TrimUnicode && (unicode.IsSpace(r) || strings.ContainsRune("\ufeff\u200b\u200e", r))
	})
}

// cleanInput does to a request's field what Laravel's middleware may do before validation.
func (q Quirks) cleanInput(value any) any {
	if text, ok := value.(string); ok && q.CRLFAsLF {
		value = strings.ReplaceAll(text, "\r\n", "\n")
	}
	return rewrite(value, func(value any) any {
		text, ok := value.(string)
		if !ok {
			return value
		}
		if q.TrimStrings {
			text = q.trim(text)
		}
		if text == "" && q.EmptyStringsAsNull {
			return nil
		}
		return text
	})
}

// stored returns free-form JSON as it looks after PHP has decoded it and a jsonb column has stored it.
func (q Quirks) stored(value any) json.RawMessage {
	rewriteChildren(value, q.storedNested)
	if o, ok := value.(object); ok {
		if len(o) == 0 && q.EmptyObjectAsList {
			return json.RawMessage("[]")
		}
		q.orderKeys(o)
	}
	return appendJSON(nil, value)
}

func (q Quirks) storedNested(value any) any {
	switch value := value.(type) {
	case json.Number:
		if q.ShortenNumbers && strings.Contains(string(value), ".") && !strings.ContainsAny(string(value), "eE") {
			return json.Number(strings.TrimSuffix(strings.TrimRight(string(value), "0"), "."))
		}
	case object:
		q.orderKeys(value)
		list, numbered := value.asList()
		if len(value) == 0 && q.NestedEmptyObjectAsList || len(value) > 0 && numbered && q.NumberedObjectAsList {
			return list
		}
	}
	return value
}

func (q Quirks) orderKeys(o object) {
	if q.ReorderKeys {
		slices.SortStableFunc(o, func(a, b property) int {
			return cmp.Or(len(a.key)-len(b.key), strings.Compare(a.key, b.key))
		})
	}
}

// asList gives the values of an object whose keys count up from "0".
func (o object) asList() ([]any, bool) {
	list := []any{}
	for i, p := range o {
		if p.key != strconv.Itoa(i) {
			return nil, false
		}
		list = append(list, p.value)
	}
	return list, true
}

// rewrite replaces each value in a tree, from the leaves up and in place.
func rewrite(value any, change func(any) any) any {
	rewriteChildren(value, change)
	return change(value)
}

func rewriteChildren(value any, change func(any) any) {
	switch value := value.(type) {
	case object:
		for i := range value {
			value[i].value = rewrite(value[i].value, change)
		}
	case []any:
		for i := range value {
			value[i] = rewrite(value[i], change)
		}
	}
}
