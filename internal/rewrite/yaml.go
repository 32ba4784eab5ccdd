package rewrite

import (
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"terraform-provider-envai/internal/rules"
)

var errYAMLForm = errors.New("its YAML is written in a form that cannot be edited in place, such as with anchors")

// YAML returns the document with the value that update makes of its old one.
// update must not modify its argument.
func YAML(source string, update func(old any) any) (string, error) {
	root, err := parseYAML(source)
	if err != nil {
		return "", err
	}
	want := update(root.value)
	text, err := patcher{source: source, syntax: yamlSyntax{source}}.patch(nil, item{start: root.start, node: root}, want)
	if err != nil {
		return "", err
	}
	// YAML has many forms, and an alias repeats a value elsewhere, so read the result back.
	text = source[:root.start] + text + source[root.end:]
	if result, err := parseYAML(text); err != nil || !rules.SameJSON(result.value, want) {
		return "", errYAMLForm
	}
	return text, nil
}

func parseYAML(source string) (*node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(source), &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 {
		return nil, errors.New("the YAML document is empty")
	}
	p := yamlParser{source: source, lineStarts: []int{0}, anchors: map[*yaml.Node]*node{}}
	for line := range strings.Lines(source) {
		p.lineStarts = append(p.lineStarts, p.lineStarts[len(p.lineStarts)-1]+len(line))
	}
	if strings.ContainsAny(source, "\u0085\u2028\u2029") { // the library counts these as line breaks
		return nil, errYAMLForm
	}
	return p.parse(document.Content[0], -1), nil
}

// yamlParser finds where each value ends. The library only says where it starts.
type yamlParser struct {
	source     string
	lineStarts []int
	anchors    map[*yaml.Node]*node
}

var (
	yamlProperties = regexp.MustCompile(`^(?:[&!][^\s,\]}]*\s+)*`)
	yamlQuoted     = regexp.MustCompile(`^(?:"(?s:[^"\\]|\\.)*"|'(?:[^']|'')*')`)
	yamlFlowEnd    = regexp.MustCompile(`^(?:[\s,\[{]|#.*)*[\]}]`)
)

func (p yamlParser) offset(from *yaml.Node) int {
	start, column := p.lineStarts[min(from.Line, len(p.lineStarts))-1], 1
	for i := range p.source[start:] {
		if column == from.Column {
			return start + i
		}
		column++
	}
	return len(p.source)
}

// parse reads a value whose key or dash has the given indentation.
func (p yamlParser) parse(from *yaml.Node, indent int) *node {
	n := &node{start: p.offset(from)}
	n.start += len(yamlProperties.FindString(p.source[n.start:]))
	switch from.Kind {
	case yaml.AliasNode:
		n.end = n.start + len("*"+from.Value)
		if anchor, complete := p.anchors[from.Alias]; complete {
			n.value = anchor.value
		}
	case yaml.ScalarNode:
		n.value, n.end = yamlScalar(from), p.scalarEnd(from, n.start, indent)
	default:
		// Comments at the top of a document are about all of it, not about its first item.
		if p.parseItems(from, n); n.block && indent >= 0 {
			n.start = p.withCommentsAbove(n.start)
		}
	}
	if from.Anchor != "" {
		p.anchors[from] = n
	}
	return n
}

func (p yamlParser) parseItems(from *yaml.Node, n *node) {
	n.block, n.end = from.Style&yaml.FlowStyle == 0, n.start
	for i := 0; i < len(from.Content); i++ {
		next := item{start: p.offset(from.Content[i])}
		if from.Kind == yaml.MappingNode {
			next.key = from.Content[i].Value
			i++
		} else if n.block {
			next.start = max(strings.LastIndexByte(p.source[:next.start], '-'), n.end)
		}
		next.node = p.parse(from.Content[i], next.start-lineStart(p.source, next.start))
		n.items, n.end = append(n.items, next), next.node.end
	}
	n.collectItems(from.Kind == yaml.MappingNode)
	if n.block {
		n.start = n.items[0].start
		// A comment on the last line belongs to the last item.
		n.end = lineEnd(p.source, n.end)
	} else {
		n.end += len(yamlFlowEnd.FindString(p.source[n.end:]))
	}
}

// withCommentsAbove returns where an item starts, with the comment lines directly above it.
func (p yamlParser) withCommentsAbove(start int) int {
	indent := p.source[lineStart(p.source, start):start]
	for start > len(indent) {
		above := lineStart(p.source, start-len(indent)-1)
		if !strings.HasPrefix(p.source[above:], indent+"#") {
			break
		}
		start = above + len(indent)
	}
	return start
}

func (p yamlParser) scalarEnd(from *yaml.Node, start, indent int) int {
	switch {
	case from.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return start + len(yamlQuoted.FindString(p.source[start:]))
	case from.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 && strings.HasPrefix(p.source[start:], from.Value):
		return start + len(from.Value)
	}
	// The text goes on for as long as its lines are indented more than its key.
	end := lineEnd(p.source, start)
	for next := end; next < len(p.source); {
		line := p.source[next+1 : lineEnd(p.source, next+1)]
		next += 1 + len(line)
		if strings.TrimSpace(line) == "" {
			continue
		}
		if len(indentAt(line, 0)) <= indent {
			break
		}
		end = next
	}
	return end
}

func yamlScalar(from *yaml.Node) any {
	var flag bool
	switch from.ShortTag() {
	case "!!null":
		return nil
	case "!!bool":
		_ = from.Decode(&flag)
		return flag
	case "!!int", "!!float":
		return json.Number(from.Value)
	}
	return from.Value
}

type yamlSyntax struct{ source string }

func (s yamlSyntax) replace(parent *node, old item, value any) (string, error) {
	head, oldText := s.source[old.start:old.node.start], s.source[old.node.start:old.node.end]
	indent := strings.Repeat(" ", old.start-lineStart(s.source, old.start))
	if parent == nil {
		return encodeYAML(yamlNode(value, !old.node.block), ""), nil
	}

	written, comment := yamlNode(value, true), ""
	if block, isBlock := parseBlockScalar(old.node, oldText, indent); isBlock {
		if rewritten, ok := block.rewrite(value); ok {
			return head + rewritten, nil
		}
		comment = block.comment
	}
	if text, isText := value.(string); isText && oldText != "" {
		switch style := oldText[0]; {
		case style == '"':
			written.Style = yaml.DoubleQuotedStyle
		case style == '\'' && !strings.Contains(text, "\n"):
			written.Style = yaml.SingleQuotedStyle
		}
	}
	if old.node.block || oldText == "" { // the new value goes on the line of its key
		head = head[:strings.LastIndexAny(head[:lineEnd(head, 0)], ":-")+1] + " "
	}
	return head + s.inline(parent, written) + comment, nil
}

func (s yamlSyntax) newItem(parent *node, key *string, value any, indent string) string {
	switch {
	case key != nil && parent.block:
		return encodeYAML(yamlNode(map[string]any{*key: value}, false), indent)
	case key != nil:
		return s.inline(parent, yamlNode(*key, true)) + ": " + s.inline(parent, yamlNode(value, true))
	case parent.block:
		return "- " + encodeYAML(yamlNode(value, false), indent+"  ")
	}
	return s.inline(parent, yamlNode(value, true))
}

// inline writes a value on one line. Inside brackets, more characters need quotes.
func (s yamlSyntax) inline(parent *node, value *yaml.Node) string {
	if parent.block {
		return encodeYAML(value, "")
	}
	list := encodeYAML(&yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: []*yaml.Node{value}}, "")
	return list[1 : len(list)-1]
}

// yamlNode converts decoded JSON. Lists are always written in brackets, and mappings if flow is set.
func yamlNode(value any, flow bool) *yaml.Node {
	n := &yaml.Node{}
	switch value := value.(type) {
	case map[string]any:
		n.Kind = yaml.MappingNode
		if flow {
			n.Style = yaml.FlowStyle
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			n.Content = append(n.Content, yamlNode(key, true), yamlNode(value[key], flow))
		}
	case []any:
		n.Kind, n.Style = yaml.SequenceNode, yaml.FlowStyle
		n.Content = mapSlice(value, func(element any) *yaml.Node { return yamlNode(element, true) })
	case json.Number:
		n.Kind, n.Value = yaml.ScalarNode, value.String()
	case string:
		// Encode puts quotes around words that older readers take for booleans.
		if strings.ContainsAny(value, "\n\t") || n.Encode(value) != nil || n.ShortTag() != "!!str" {
			*n = yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value, Style: yaml.DoubleQuotedStyle}
		}
	default:
		_ = n.Encode(value) // a boolean or null
	}
	return n
}

// encodeYAML writes a node. Lines after the first start with indent.
func encodeYAML(n *yaml.Node, indent string) string {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	_ = errors.Join(encoder.Encode(n), encoder.Close()) // a failure shows when the result is read back
	lines := strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
	for i, line := range lines {
		if i > 0 && line != "" {
			lines[i] = indent + line
		}
	}
	return strings.Join(lines, "\n")
}
