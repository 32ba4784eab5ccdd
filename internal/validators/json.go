package validators

import (
	"errors"
	"fmt"

	"terraform-provider-envai/internal/rules"
)

// decodeContainer reads an optional JSON argument. Empty in any spelling is nil.
func decodeContainer(text string) (any, error) {
	if rules.CleanText(text) == "" {
		text = "null"
	}
	decoded, err := rules.DecodeJSON([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("it is not usable JSON: %w. Write it with jsonencode()", err)
	}
	return decoded, nil
}

// JSONContainer takes a JSON object or array.
func JSONContainer(text string) error {
	decoded, err := decodeContainer(text)
	if _, ok := rules.AsObject(decoded); !ok && decoded != nil {
		return errors.New("it must be a JSON object or array, as in jsonencode({ key = \"value\" })")
	}
	return err
}

// JSONObject takes a JSON object.
func JSONObject(text string) error {
	decoded, err := decodeContainer(text)
	object, ok := rules.AsObject(decoded)
	if _, isList := decoded.([]any); !ok && decoded != nil || isList && len(object) > 0 {
		return errors.New("it must be a JSON object, as in jsonencode({ key = \"value\" })")
	}
	return err
}

// AgentConfig takes a JSON object that has no max_tokens in it.
func AgentConfig(text string) error {
	decoded, _ := decodeContainer(text) // JSONObject reports it
	if path, found := rules.FindMaxTokens(decoded); found {
		return fmt.Errorf("it has the key %q, and the server refuses max_tokens at any depth; remove it", path)
	}
	return JSONObject(text)
}
