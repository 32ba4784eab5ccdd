package rules

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
)

// Limits on a free-form JSON value. The API states none. These make the provider refuse a wrong file quickly.
const (
	MaxJSONBytes = 4 << 20
	MaxJSONDepth = 128
)

// DecodeJSON reads one JSON value within the limits. Numbers keep their digits.
func DecodeJSON(raw []byte) (any, error) {
	if len(raw) > MaxJSONBytes {
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", len(raw), MaxJSONBytes)
	}
	raw = TrimBOM(raw)
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()

	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, explainSyntax(raw, err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("line %d: text follows the JSON value", lineAt(raw, decoder.InputOffset()))
	}
	return value, CheckJSON(value)
}

// TrimBOM drops the byte order mark that some editors put before UTF-8 text.
func TrimBOM(text []byte) []byte {
	return bytes.TrimPrefix(text, []byte(byteOrderMark))
}

// EncodeJSON writes a decoded value compactly, with sorted keys and with <, &
// and > left readable.
func EncodeJSON(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}

func explainSyntax(raw []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", lineAt(raw, syntax.Offset), err)
	}
	return errors.New("the JSON value is missing or ends too early")
}

func lineAt(raw []byte, offset int64) int {
	return 1 + bytes.Count(raw[:min(int(offset), len(raw))], []byte("\n"))
}

// CheckJSON applies the limits of [DecodeJSON] to a value that was decoded
// another way. Call it before a schema validates such a value.
func CheckJSON(value any) error { return checkBounds(value, MaxJSONDepth) }

func checkBounds(value any, levelsLeft int) error {
	var children []any
	switch value := value.(type) {
	case map[string]any:
		children = slices.Collect(maps.Values(value))
	case []any:
		children = value
	case json.Number:
		return CheckNumber(value)
	default:
		return nil
	}
	if levelsLeft == 0 {
		return fmt.Errorf("it nests deeper than %d levels", MaxJSONDepth)
	}
	for _, child := range children {
		if err := checkBounds(child, levelsLeft-1); err != nil {
			return err
		}
	}
	return nil
}

// FindMaxTokens looks for the key that an agent's config may not have at any
// depth, and gives its dotted path.
func FindMaxTokens(config any) (path string, found bool) {
	switch config := config.(type) {
	case map[string]any:
		if _, found := config["max_tokens"]; found {
			return "max_tokens", true
		}
		for _, key := range slices.Sorted(maps.Keys(config)) {
			if rest, found := FindMaxTokens(config[key]); found {
				return key + "." + rest, true
			}
		}
	case []any:
		for i, item := range config {
			if rest, found := FindMaxTokens(item); found {
				return strconv.Itoa(i) + "." + rest, true
			}
		}
	}
	return "", false
}
