package definitions

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"terraform-provider-envai/internal/rules"
)

// Limits on a front matter with its aliases written out. One is a ratio to its
// own size, so that many small files cannot add up to a bomb.
const (
	MaxAliasGrowth   = 20
	MaxExpandedBytes = 2 * MaxMarkdownBytes
)

// placedDepth is the depth of the deepest value that a fault names: tools.client.0.
const placedDepth = 3

var (
	errSecondDocument = errors.New("the front matter holds a second YAML document")
	yamlErrorPrefix   = regexp.MustCompile(`^yaml: (line \d+: )?`)
	decimalNumber     = regexp.MustCompile(`^(?:\+|(-))?(\d*)(?:\.(\d*))?([eE][-+]?\d+)?$`)
	leadingZero       = regexp.MustCompile(`^[-+]?0\d`)
)

// decodeFrontMatter reads YAML as the JSON values it stands for, with their
// lines. yaml.Unmarshal would round big integers and turn dates into times.
func decodeFrontMatter(file field, text string) (field, bool) {
	decoder := yamlDecoder{file: file, budget: min(MaxAliasGrowth*len(text), MaxExpandedBytes)}
	root, err := parseYAML(text)
	if err != nil {
		decoder.faultf(firstLineWith(err, text), "the YAML is not valid: %s", yamlErrorPrefix.ReplaceAllString(err.Error(), ""))
		return file, false
	}
	if root.Kind != yaml.MappingNode {
		decoder.faultf(root.Line, "the front matter must be lines of key: value")
		return file, false
	}
	// Python's YAML reads yes and no as booleans. Here nothing else would do.
	for i := 0; i < len(root.Content); i += 2 {
		var flag bool
		key, value := root.Content[i], root.Content[i+1]
		if strings.HasPrefix(key.Value, "can_write_") && value.Style == 0 && value.Tag == "!!str" && value.Decode(&flag) == nil {
			value.Tag, value.Value = "!!bool", strconv.FormatBool(flag)
		}
	}
	file.value, file.place = decoder.decode(root, 0)
	return file, !decoder.stopped
}

func parseYAML(text string) (*yaml.Node, error) {
	var document, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&document); err != nil {
		return nil, err
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) {
		return nil, errSecondDocument
	}
	return document.Content[0], nil
}

// firstLineWith finds the line that brings an error about. The library's own
// number is often where the enclosing block starts, or is missing.
func firstLineWith(err error, text string) int {
	lines := strings.SplitAfter(text, "\n")
	return sort.Search(len(lines), func(count int) bool {
		_, got := parseYAML(strings.Join(lines[:count], ""))
		return got != nil && got.Error() == err.Error()
	})
}

type yamlDecoder struct {
	file    field
	budget  int // bytes left, counting what an alias stands for each time
	stopped bool
}

func (d *yamlDecoder) faultf(line int, format string, args ...any) {
	d.file.place = &place{line: line}
	d.file.faultf(format, args...)
}

// stop gives up on a file that is past a limit.
func (d *yamlDecoder) stop(line int, format string, args ...any) {
	if !d.stopped {
		d.faultf(line, format, args...)
	}
	d.stopped = true
}

func (d *yamlDecoder) decode(node *yaml.Node, depth int) (any, *place) {
	at := &place{line: node.Line}
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if d.budget -= 1 + len(node.Value); d.budget < 0 {
		d.stop(at.line, "aliases make the front matter more than %d times its size, or more than %d MiB", MaxAliasGrowth, MaxExpandedBytes>>20)
	}
	if node.Kind != yaml.ScalarNode && depth >= rules.MaxJSONDepth {
		d.stop(at.line, "the front matter nests deeper than %d levels", rules.MaxJSONDepth)
	}
	if d.stopped {
		return nil, at
	}

	if node.Kind != yaml.ScalarNode && node.Tag != "!!map" && node.Tag != "!!seq" {
		d.faultf(at.line, "the tag %s has no meaning in JSON", bare(node.Tag))
	}
	switch node.Kind {
	case yaml.MappingNode:
		return d.mapping(node, at, depth), at
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		at.inside = map[string]*place{}
		for i, item := range node.Content {
			var itemAt *place
			if list[i], itemAt = d.decode(item, depth+1); depth < placedDepth {
				at.inside[strconv.Itoa(i)] = itemAt
			}
		}
		return list, at
	}
	value, err := scalar(node)
	if err != nil {
		d.faultf(at.line, "%s %v", quote(node.Value), err)
		return node.Value, at
	}
	return value, at
}

func (d *yamlDecoder) mapping(node *yaml.Node, at *place, depth int) map[string]any {
	object, merged := map[string]any{}, map[string]any{}
	at.inside = map[string]*place{}
	for i := 0; i < len(node.Content) && !d.stopped; i += 2 {
		key := node.Content[i]
		d.budget -= len(key.Value)
		value, valueAt := d.decode(node.Content[i+1], depth+1)
		switch first, repeated := at.inside[key.Value]; {
		case d.stopped:
		case key.Kind != yaml.ScalarNode:
			d.faultf(key.Line, "a key must be plain text")
		case repeated:
			d.faultf(key.Line, "the key %s is already on line %d", quote(key.Value), first.line)
		case key.Tag == "!!merge":
			d.merge(merged, value, key.Line)
		default:
			valueAt.line = key.Line
			object[key.Value], at.inside[key.Value] = value, valueAt
		}
	}
	if len(merged) == 0 {
		return object
	}
	maps.Copy(merged, object)
	return merged
}

// merge applies a << key: one mapping, or a list in which the earlier wins.
func (d *yamlDecoder) merge(into map[string]any, value any, line int) {
	switch value := value.(type) {
	case map[string]any:
		maps.Copy(into, value)
	case []any:
		for i := range value {
			d.merge(into, value[len(value)-1-i], line)
		}
	default:
		d.faultf(line, "<< must be given a mapping")
	}
}

func scalar(node *yaml.Node) (any, error) {
	switch node.Tag {
	case "!!null":
		return nil, nil
	case "!!str", "!!timestamp", "!!merge":
		if node.Style == 0 && strings.Trim(node.Value, "0123456789") == "" {
			return number(node.Value) // too long for the library to see as a number
		}
		return node.Value, nil
	case "!!bool":
		var value bool
		if node.Decode(&value) != nil {
			return nil, errors.New("is not true or false")
		}
		return value, nil
	case "!!int", "!!float":
		return number(strings.ReplaceAll(node.Value, "_", ""))
	}
	return nil, fmt.Errorf("has the tag %s, which JSON has no value for; put text that starts with ! in quotes", bare(node.Tag))
}

// number spells a YAML number as JSON does, with the digits it was given.
func number(text string) (json.Number, error) {
	if leadingZero.MatchString(text) {
		return "", errors.New("is octal to some readers and decimal to others; drop the leading zero, or put it in quotes")
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil && decimalNumber.MatchString(text) {
		parts := decimalNumber.FindStringSubmatch(text)
		sign, whole, fraction, exponent := parts[1], cmp.Or(parts[2], "0"), parts[3], parts[4]
		return json.Number(sign + strings.TrimSuffix(whole+"."+fraction, ".") + exponent), nil
	}
	if integer, err := strconv.ParseInt(text, 0, 64); err == nil { // 0x, 0o or 0b
		return json.Number(strconv.FormatInt(integer, 10)), nil
	}
	return "", errors.New("is not a number that JSON can hold; put it in quotes if it is text")
}
