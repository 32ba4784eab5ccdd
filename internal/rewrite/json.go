package rewrite

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"

	"terraform-provider-envai/internal/rules"
)

// JSON returns the document with the value that update makes of its old one.
// update must not modify its argument.
func JSON(source string, update func(old any) any) (string, error) {
	if _, err := rules.DecodeJSON([]byte(source)); err != nil {
		return "", err
	}
	decoder := json.NewDecoder(strings.NewReader(source))
	decoder.UseNumber()
	root := jsonParser{source, decoder}.parse()

	syntax := jsonSyntax{source: source, unit: "  ", compact: !strings.Contains(source, `": `) && strings.Contains(source, `":`)}
	if indented := firstIndent.FindStringSubmatch(source); indented != nil {
		syntax.unit = indented[1]
	}
	text, err := patcher{source: source, syntax: syntax}.patch(nil, item{start: root.start, node: root}, update(root.value))
	return source[:root.start] + text + source[root.end:], err
}

var firstIndent = regexp.MustCompile(`\n([ \t]+)\S`)

// jsonParser finds the ranges of the values in a document that is known to be valid.
type jsonParser struct {
	source  string
	decoder *json.Decoder
}

func (p jsonParser) nextTokenStart() int {
	return len(p.source) - len(strings.TrimLeft(p.source[p.decoder.InputOffset():], " \t\r\n,:"))
}

func (p jsonParser) parse() *node {
	n := &node{start: p.nextTokenStart()}
	n.value, _ = p.decoder.Token()
	if opening, isContainer := n.value.(json.Delim); isContainer {
		for p.decoder.More() {
			next := item{start: p.nextTokenStart()}
			if opening == '{' {
				key, _ := p.decoder.Token()
				next.key = key.(string)
			}
			next.node = p.parse()
			n.items = append(n.items, next)
		}
		_, _ = p.decoder.Token()
		n.collectItems(opening == '{')
	}
	n.end = int(p.decoder.InputOffset())
	return n
}

// collectItems sets a container's value from its items.
func (n *node) collectItems(isObject bool) {
	if !isObject {
		n.value = mapSlice(n.items, func(element item) any { return element.node.value })
		return
	}
	object := make(map[string]any, len(n.items))
	for _, member := range n.items {
		object[member.key] = member.node.value
	}
	n.value = object
}

type jsonSyntax struct {
	source string
	// unit is one level of indentation.
	unit string
	// compact is true of a document with no space after its colons.
	compact bool
}

func (s jsonSyntax) replace(parent *node, old item, value any) (string, error) {
	return s.source[old.start:old.node.start] + s.encode(parent, value, indentAt(s.source, old.start)), nil
}

func (s jsonSyntax) newItem(parent *node, key *string, value any, indent string) string {
	text := s.encode(parent, value, indent)
	switch {
	case key == nil:
		return text
	case s.compact:
		return s.encode(parent, *key, "") + ":" + text
	}
	return s.encode(parent, *key, "") + ": " + text
}

// encode writes a value on several lines only where its parent has several.
func (s jsonSyntax) encode(parent *node, value any, indent string) string {
	encoded, _ := rules.EncodeJSON(value) // it is decoded JSON
	around := s.source
	if parent != nil {
		around = s.source[parent.start:parent.end]
	}
	if s.compact {
		return string(encoded)
	}
	var out bytes.Buffer
	if strings.Contains(around, "\n") {
		_ = json.Indent(&out, encoded, indent, s.unit)
		return out.String()
	}
	_ = json.Indent(&out, encoded, "", "")
	return strings.NewReplacer(",\n", ", ", "\n", "").Replace(out.String())
}
