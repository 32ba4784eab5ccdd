package sandbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"unicode/utf8"
)

// object is a JSON object that keeps the order of its keys. Its values are
// object, []any, string, json.Number, bool or nil.
type object []property

type property struct {
	key   string
	value any
}

func (o object) get(key string) (any, bool) {
	for _, p := range slices.Backward(o) {
		if p.key == key {
			return p.value, true
		}
	}
	return nil, false
}

// maxDepth is the nesting at which PHP's JSON decoder gives up.
const maxDepth = 512

func parseJSON(text []byte) (any, error) {
	if !utf8.Valid(text) || !json.Valid(text) {
		return nil, errors.New("it is not valid JSON")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return parseValue(decoder, 0)
}

func parseValue(decoder *json.Decoder, depth int) (any, error) {
	token, err := decoder.Token()
	opening, nested := token.(json.Delim)
	if err != nil || !nested {
		return token, err
	}
	if depth == maxDepth {
		return nil, errors.New("it is nested too deeply")
	}
	items := []any{}
	for decoder.More() {
		item, err := parseValue(decoder, depth+1)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	if _, err := decoder.Token(); err != nil || opening == '[' {
		return items, err
	}
	properties := object{}
	for pair := range slices.Chunk(items, 2) {
		properties = append(properties, property{pair[0].(string), pair[1]})
	}
	return properties, nil
}

// appendJSON is the reverse of parseJSON.
func appendJSON(out []byte, value any) []byte {
	switch value := value.(type) {
	case object:
		out = append(out, '{')
		for i, p := range value {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendJSON(append(appendJSON(out, p.key), ':'), p.value)
		}
		return append(out, '}')
	case []any:
		out = append(out, '[')
		for i, item := range value {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendJSON(out, item)
		}
		return append(out, ']')
	default:
		return append(out, encode(value)...)
	}
}

// fields is a JSON object in a reply.
type fields = map[string]any

// encode is for values built in this package, which always have a JSON form.
func encode(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

// orNull is the JSON value of a nullable string.
func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
