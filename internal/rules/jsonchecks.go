package rules

import (
	"errors"
	"fmt"
)

// decodeContainer reads an optional JSON argument. Blank text and null both give nil.
func decodeContainer(text string) (any, error) {
	if CleanText(text) == "" {
		text = "null"
	}
	decoded, err := DecodeJSON([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("it is not usable JSON: %w. Write it with jsonencode()", err)
	}
	return decoded, nil
}

// JSONContainer accepts a JSON object or array.
func JSONContainer(text string) error {
	decoded, err := decodeContainer(text)
	if _, ok := AsObject(decoded); !ok && decoded != nil {
		return errors.New("it must be a JSON object or array, as in jsonencode({ key = \"value\" })")
	}
	return err
}

// JSONObject accepts a JSON object.
func JSONObject(text string) error {
	decoded, err := decodeContainer(text)
	object, ok := AsObject(decoded)
	if _, isList := decoded.([]any); !ok && decoded != nil || isList && len(object) > 0 {
		return errors.New("it must be a JSON object, as in jsonencode({ key = \"value\" })")
	}
	return err
}

// AgentConfig accepts a JSON object that has no max_tokens in it.
func AgentConfig(text string) error {
	decoded, _ := decodeContainer(text) // JSONObject reports it
	if path, found := FindMaxTokens(decoded); found {
		return fmt.Errorf("it has the key %.200q, and the server refuses max_tokens at any depth; remove it", path)
	}
	return JSONObject(text)
}
