package document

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

// Limits bound a document with its aliases written out.
type Limits struct {
	// Subject names the document in a fault, such as "the front matter".
	Subject string
	// MaxAliasGrowth is a multiple of the document's own size, so that many small files cannot
	// together expand to a huge size.
	MaxAliasGrowth   int
	MaxExpandedBytes int
}

var (
	errSecondDocument = errors.New("it holds a second YAML document")
	yamlErrorPrefix   = regexp.MustCompile(`^yaml: (line \d+: )?`)
	decimalNumber     = regexp.MustCompile(`^(?:\+|(-))?(\d*)(?:\.(\d*))?([eE][-+]?\d+)?$`)
	leadingZero       = regexp.MustCompile(`^[-+]?0\d`)
	// valueWithSyntax matches a key whose unquoted value has a colon that YAML
	// takes for another key, or starts with a character that YAML reserves.
	valueWithSyntax = regexp.MustCompile(`^[\s-]*[\w-]+:\s+(?:[^"'\s].*:(?:\s|$)|[-*@%\[{|>,?\x60])`)
	// hashWord matches a comment such as "#billing", which was more likely meant as text.
	hashWord = regexp.MustCompile(`^#[^\s#]\S*`)
)

// ParseYAML parses one YAML document, or records a fault and returns nil. Text
// that holds no document gives a null.
func (f Field) ParseYAML(text string) *yaml.Node {
	reader := &lineReader{text: text}
	root, err := parseYAML(reader)
	if err != nil {
		line, cause := firstLineWith(err, text[:reader.read]), yamlErrorPrefix.ReplaceAllString(err.Error(), "")
		if lines := strings.Split(text, "\n"); line >= 1 && line <= len(lines) && valueWithSyntax.MatchString(lines[line-1]) {
			cause += `; if the value is text, put it in quotes, as in key: "Use when: ..."`
		}
		f.AtLine(line).Faultf("the YAML is not valid: %s", cause)
	}
	return root
}

// Decode converts root to JSON values with line numbers, and returns them as the field's value.
// yaml.Unmarshal is not used, because it would round big integers and turn dates into times. size
// is the length of the parsed text in bytes. The second result is false if the document exceeds a
// limit.
func (f Field) Decode(root *yaml.Node, size int, limits Limits) (Field, bool) {
	decoder := yamlDecoder{file: f, limits: limits, budget: min(limits.MaxAliasGrowth*(size+1), limits.MaxExpandedBytes)}
	decoder.anchors = map[*yaml.Node]*anchor{}
	f.Value, f.place = decoder.decode(root, 0)
	return f, !decoder.stopped
}

func parseYAML(text io.Reader) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(text)
	var root *yaml.Node
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return cmp.Or(root, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Line: 1}), nil
		case root == nil && err != nil:
			return nil, err
		case root == nil:
			root = document.Content[0]
		case err != nil, document.Content[0].Tag != "!!null": // a last line of --- starts an empty document
			return nil, errSecondDocument
		}
	}
}

// lineReader gives a parser one line at a time, so that read shows how far the parser has come.
type lineReader struct {
	text string
	read int
}

func (r *lineReader) Read(buffer []byte) (int, error) {
	rest := r.text[r.read:]
	if rest == "" {
		return 0, io.EOF
	}
	rest = rest[:min(len(rest), len(buffer))]
	if end := strings.IndexByte(rest, '\n'); end >= 0 {
		rest = rest[:end+1]
	}
	r.read += len(rest)
	return copy(buffer, rest), nil
}

// firstLineWith finds the line that brings an error about, in the text that the parser had read by
// then. The library's own number is often where the enclosing block starts, or is missing. Each
// try parses the text again, so the search starts from the end, where the line usually is.
func firstLineWith(err error, text string) int {
	lines := strings.SplitAfter(strings.TrimSuffix(text, "\n"), "\n")
	hasError := func(count int) bool {
		_, got := parseYAML(strings.NewReader(strings.Join(lines[:count], "")))
		return got != nil && got.Error() == err.Error()
	}
	last, step := len(lines), 1
	for last-step > 0 && hasError(last-step) {
		last, step = last-step, 2*step
	}
	first := max(last-step, 0) + 1
	return first + sort.Search(last-first, func(i int) bool { return hasError(first + i) })
}

type yamlDecoder struct {
	file    Field
	limits  Limits
	budget  int // bytes left, counting what an alias stands for each time
	deepest int // the deepest level reached so far
	anchors map[*yaml.Node]*anchor
	stopped bool
}

// anchor is a value that aliases can refer to, with what it counts toward the limits.
type anchor struct {
	value         any
	inside        map[string]*place
	bytes, levels int
}

func (d *yamlDecoder) faultf(line int, format string, args ...any) {
	d.file.AtLine(line).Faultf(format, args...)
}

// stop gives up on a file that is past a limit.
func (d *yamlDecoder) stop(line int, format string, args ...any) {
	if !d.stopped {
		d.faultf(line, format, args...)
	}
	d.stopped = true
}

func (d *yamlDecoder) decode(node *yaml.Node, depth int) (any, *place) {
	if node.Kind == yaml.AliasNode {
		return d.alias(node, depth)
	}
	if node.Anchor == "" {
		return d.value(node, depth)
	}
	budgetBefore, deepestBefore := d.budget, d.deepest
	d.deepest, d.anchors[node] = depth, &anchor{levels: rules.MaxJSONDepth + 1} // for an alias inside its own anchor
	value, at := d.value(node, depth)
	d.anchors[node] = &anchor{value, at.inside, budgetBefore - d.budget, d.deepest - depth}
	d.deepest = max(d.deepest, deepestBefore)
	return value, at
}

// alias shares the anchor's value, so that a huge expansion is refused without being built.
func (d *yamlDecoder) alias(node *yaml.Node, depth int) (any, *place) {
	target, decoded := d.anchors[node.Alias]
	if !decoded { // the anchor is on a key
		value, _ := d.decode(node.Alias, depth)
		return value, &place{line: node.Line}
	}
	d.count(node.Line, target.bytes, depth+target.levels)
	return target.value, &place{node.Line, target.inside}
}

// count checks the limits for a value of this size that reaches this depth.
func (d *yamlDecoder) count(line, bytes, depth int) {
	if d.budget -= bytes; d.budget < 0 {
		d.stop(line, "aliases make %s more than %d times its size, or more than %d MiB",
			d.limits.Subject, d.limits.MaxAliasGrowth, d.limits.MaxExpandedBytes>>20)
	}
	if d.deepest = max(d.deepest, depth); depth > rules.MaxJSONDepth {
		d.stop(line, "%s nests deeper than %d levels", d.limits.Subject, rules.MaxJSONDepth)
	}
}

func (d *yamlDecoder) value(node *yaml.Node, depth int) (any, *place) {
	at, reached := &place{line: node.Line}, depth
	if node.Kind != yaml.ScalarNode {
		reached++
	}
	if d.count(at.line, 1+len(node.Value), reached); d.stopped {
		return nil, at
	}

	if node.Kind != yaml.ScalarNode && node.Tag != "!!map" && node.Tag != "!!seq" {
		d.faultf(at.line, "the tag %s has no meaning in JSON", Bare(node.Tag))
	}
	switch node.Kind {
	case yaml.MappingNode:
		return d.mapping(node, at, depth), at
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		at.inside = map[string]*place{}
		for i, item := range node.Content {
			var itemAt *place
			// An item without a place of its own is on the line of its list.
			if list[i], itemAt = d.decode(item, depth+1); itemAt.line != at.line || itemAt.inside != nil {
				at.inside[strconv.Itoa(i)] = itemAt
			}
		}
		return list, at
	}
	d.checkComment(node, node.LineComment)
	value, err := scalar(node)
	if err != nil {
		d.faultf(at.line, "%s %v", Quote(node.Value), err)
		return node.Value, at
	}
	return value, at
}

// checkComment refuses unquoted text whose end YAML would silently drop as a comment.
func (d *yamlDecoder) checkComment(value *yaml.Node, comment string) {
	isUnquotedText := value.Kind == yaml.ScalarNode && value.Style == 0 && (value.Tag == "!!str" || value.Value == "")
	if word := hashWord.FindString(comment); isUnquotedText && word != "" {
		d.faultf(value.Line, "YAML drops the line from %s on, as a comment; put the value in quotes, "+
			"or put a space after the # if it is a comment", Quote(word))
	}
}

func (d *yamlDecoder) mapping(node *yaml.Node, at *place, depth int) map[string]any {
	object, merged := map[string]any{}, map[string]any{}
	at.inside = map[string]*place{}
	for i := 0; i < len(node.Content) && !d.stopped; i += 2 {
		key := node.Content[i]
		d.budget -= len(key.Value)
		d.checkComment(node.Content[i+1], key.LineComment) // the comment goes to the key when nothing is before it
		value, valueAt := d.decode(node.Content[i+1], depth+1)
		switch first, repeated := at.inside[key.Value]; {
		case d.stopped:
		case key.Kind != yaml.ScalarNode:
			d.faultf(key.Line, "a key must be plain text")
		case repeated:
			d.faultf(key.Line, "the key %s is already on line %d", Quote(key.Value), first.line)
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
	return nil, fmt.Errorf("has the tag %s, which JSON has no value for; put text that starts with ! in quotes", Bare(node.Tag))
}

// number converts a YAML number to JSON, and keeps all of its digits.
func number(text string) (json.Number, error) {
	if leadingZero.MatchString(text) {
		return "", errors.New("is octal to some readers and decimal to others; drop the leading zero, or put it in quotes")
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil && decimalNumber.MatchString(text) {
		parts := decimalNumber.FindStringSubmatch(text)
		sign, whole, fraction, exponent := parts[1], cmp.Or(parts[2], "0"), parts[3], parts[4]
		if number := json.Number(sign + strings.TrimSuffix(whole+"."+fraction, ".") + exponent); rules.CheckNumber(number) == nil {
			return number, nil
		}
	}
	if integer, err := strconv.ParseInt(text, 0, 64); err == nil { // 0x, 0o or 0b
		return json.Number(strconv.FormatInt(integer, 10)), nil
	}
	return "", errors.New("is not a number that JSON can hold; put it in quotes if it is text")
}
