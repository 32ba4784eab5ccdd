package assertion

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"terraform-provider-envai/internal/rules"
)

// IsJSON holds when the whole answer is JSON that fits the schema, which may be nil.
func IsJSON(schema *jsonschema.Schema) Assertion {
	return Assertion{test: func(ctx context.Context, turn Turn) (bool, string, error) {
		if err := json.Unmarshal([]byte(turn.Answer), new(json.RawMessage)); err != nil {
			return false, "the answer is not JSON: " + err.Error(), nil
		}
		if schema == nil {
			return true, "the answer is JSON", nil
		}
		misfit, err := validate(ctx, schema, turn.Answer)
		return misfit == "", choose(misfit == "", "the answer is JSON that fits the schema", "the answer does not fit the schema: "+misfit), err
	}}
}

// containsJSON holds when the answer holds a JSON object that fits the schema, which may be nil.
// A list inside other text counts only if the schema asks for one, because prose is full of
// citations such as [1] and check boxes such as [ ].
func containsJSON(schema *jsonschema.Schema) Assertion {
	openers := "{"
	if schema != nil && schema.Types != nil && slices.Contains(schema.Types.ToStrings(), "array") {
		openers = "{["
	}
	return Assertion{test: func(ctx context.Context, turn Turn) (bool, string, error) {
		candidates, unchecked := findJSON(turn.Answer, openers)
		if whole := strings.TrimSpace(turn.Answer); openers == "{" && strings.HasPrefix(whole, "[") && json.Valid([]byte(whole)) {
			candidates = append(candidates, whole)
		}
		finding := "the answer holds no JSON"
		for _, candidate := range candidates {
			misfit, err := validate(ctx, schema, candidate)
			switch {
			case err != nil:
				unchecked = err
			case misfit == "":
				return true, "the answer holds the JSON " + shorten(candidate), nil
			default:
				finding = "the JSON in the answer does not fit the schema: " + misfit
			}
		}
		return false, finding, unchecked
	}}
}

// findJSON returns the outermost JSON values in text that start with one of the openers.
func findJSON(text, openers string) (values []string, err error) {
	// Each bracket that is never closed makes the search read the text after it again.
	bytesLeft := rules.MaxJSONDepth * len(text)
	for {
		start := strings.IndexAny(text, openers)
		if start < 0 {
			return values, nil
		}
		text = text[start:]

		var value json.RawMessage
		err := json.NewDecoder(strings.NewReader(text)).Decode(&value)
		if err == nil {
			values, text = append(values, text[:len(value)]), text[len(value):]
			continue
		}
		read := len(text)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			read = int(syntax.Offset)
		}
		if bytesLeft -= read; bytesLeft < 0 {
			return values, errors.New("the answer has too many unclosed brackets to search it for JSON")
		}
		text = text[1:]
	}
}

// validate says why well-formed JSON does not fit the schema, or returns "" if it fits.
func validate(ctx context.Context, schema *jsonschema.Schema, text string) (misfit string, err error) {
	if schema == nil {
		return "", nil
	}
	value, err := decodeAnswer(text)
	if err != nil {
		return "", err
	}
	switch err := rules.ValidateJSON(ctx, schema, value); {
	case err == nil:
		return "", nil
	case errors.Is(err, rules.ErrUnchecked):
		return "", fmt.Errorf("the answer %w", err)
	default:
		// The first line only names the schema. The lines after it are a list of causes.
		heading, causes, listed := strings.Cut(err.Error(), "\n- ")
		return shorten(strings.Join(strings.Fields(choose(listed, causes, heading)), " ")), nil
	}
}

func decodeAnswer(text string) (any, error) {
	value, err := rules.DecodeJSON([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("the JSON in the answer cannot be checked: %w", err)
	}
	return value, nil
}

// equalsJSON holds when the answer is JSON with the same meaning as want.
func equalsJSON(want any) Assertion {
	return Assertion{test: func(_ context.Context, turn Turn) (bool, string, error) {
		if !json.Valid([]byte(turn.Answer)) {
			return false, "the answer is not JSON", nil
		}
		got, err := decodeAnswer(turn.Answer)
		holds := matchJSON(want, got, true)
		return holds, choose(holds, "the answer is ", "the answer is not ") + showJSON(want), err
	}}
}

// matchJSON compares two decoded values. Unless exact is set, an object in got may have more keys
// than the one in want, at any depth.
func matchJSON(want, got any, exact bool) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		if !ok || exact && len(object) != len(want) {
			return false
		}
		for key, member := range want {
			if other, present := object[key]; !present || !matchJSON(member, other, exact) {
				return false
			}
		}
		return true
	case []any:
		list, ok := got.([]any)
		return ok && slices.EqualFunc(want, list, func(a, b any) bool { return matchJSON(a, b, exact) })
	case json.Number:
		number, ok := got.(json.Number)
		return ok && rules.CanonicalNumber(want) == rules.CanonicalNumber(number)
	case string:
		text, ok := got.(string)
		return ok && normalize(text) == normalize(want)
	}
	return want == got
}

func showJSON(value any) string {
	encoded, _ := rules.EncodeJSON(value) // a decoded value can always be encoded
	return shorten(string(encoded))
}
