package document

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// ParseJSON is ParseYAML for JSON. The YAML parser refuses some valid JSON, such
// as an emoji that is written as two \u escapes.
func (f Field) ParseJSON(text string) *yaml.Node {
	// This also bounds the depth, which jsonParser relies on.
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			f = f.AtLine(1 + strings.Count(text[:max(syntax.Offset-1, 0)], "\n"))
		}
		f.Faultf("the JSON is not valid: %v", err)
		return nil
	}
	parser := jsonParser{Decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	parser.UseNumber()
	return parser.node()
}

// jsonParser builds nodes from text that is known to be valid JSON.
type jsonParser struct {
	*json.Decoder
	text string
	line int
	// counted is the offset up to which line has counted the line breaks.
	counted int64
}

func (p *jsonParser) node() *yaml.Node {
	token, _ := p.Token()
	p.line += strings.Count(p.text[p.counted:p.InputOffset()], "\n")
	p.counted = p.InputOffset()

	node := &yaml.Node{Kind: yaml.ScalarNode, Line: p.line}
	switch token := token.(type) {
	case json.Delim:
		node.Kind, node.Tag = yaml.SequenceNode, "!!seq"
		if token == '{' {
			node.Kind, node.Tag = yaml.MappingNode, "!!map"
		}
		for p.More() {
			node.Content = append(node.Content, p.node())
		}
		_, _ = p.Token() // the closing bracket
	case string:
		node.Tag, node.Value, node.Style = "!!str", token, yaml.DoubleQuotedStyle
	case json.Number:
		node.Tag, node.Value = "!!float", token.String()
	case bool:
		node.Tag, node.Value = "!!bool", fmt.Sprint(token)
	default:
		node.Tag = "!!null"
	}
	return node
}
