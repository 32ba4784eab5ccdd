package sandbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"
)

const maxScriptBytes = 4 << 20

// LoadTurns reads a script from a YAML or JSON file with one key, "turns".
func LoadTurns(path string) ([]Turn, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxScriptBytes+1))
	if err != nil {
		return nil, err
	}
	turns, err := parseTurns(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return turns, nil
}

type scriptFile struct {
	Turns []Turn `yaml:"turns"`
}

func parseTurns(text []byte) ([]Turn, error) {
	if len(text) > maxScriptBytes {
		return nil, errors.New("the file is larger than 4 MiB")
	}
	decoder := yaml.NewDecoder(bytes.NewReader(requoteJSON(bytes.TrimPrefix(text, []byte("\ufeff")))))
	decoder.KnownFields(true)
	var file scriptFile
	if err := decoder.Decode(&file); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(file.Turns) == 0 {
		return nil, errors.New(`the file needs a list named "turns", with at least one turn`)
	}
	if !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF) {
		return nil, errors.New("the file must hold a single document")
	}
	return file.Turns, checkTurns(file.Turns)
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// requoteJSON respells the strings of a JSON file, since YAML has no surrogate pairs.
func requoteJSON(text []byte) []byte {
	if !json.Valid(text) {
		return text
	}
	return jsonString.ReplaceAllFunc(text, func(quoted []byte) []byte {
		var value string
		_ = json.Unmarshal(quoted, &value) // The whole text is valid.
		return []byte(strconv.Quote(value))
	})
}

// UnmarshalYAML takes a mapping.
func (j *JSON) UnmarshalYAML(node *yaml.Node) error {
	keepDatesAsText(node)
	var value map[string]any
	if err := node.Decode(&value); err != nil {
		return err
	}
	text, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("line %d: args cannot be converted to JSON: %w", node.Line, err)
	}
	*j = JSON(text)
	return nil
}

func keepDatesAsText(node *yaml.Node) {
	if node.Tag == "!!timestamp" {
		node.Tag = "!!str"
	}
	for _, child := range node.Content {
		keepDatesAsText(child)
	}
}
