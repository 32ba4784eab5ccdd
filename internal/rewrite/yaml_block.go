package rewrite

import (
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"terraform-provider-envai/internal/linediff"
)

// A blockScalar is YAML text that follows | or >.
type blockScalar struct {
	// These are the parts of its header, as in "|2- # comment".
	style, indicators, comment string
	// body is its lines as they are written, and value is what they mean.
	body, value string
	// keyIndent is the indentation of its key or dash, and indent is that of its lines.
	keyIndent, indent string
}

var blockHeader = regexp.MustCompile(`^([|>])([1-9+-]*)(.*)\n*`)

func parseBlockScalar(n *node, text, keyIndent string) (b blockScalar, ok bool) {
	header := blockHeader.FindStringSubmatch(text)
	if header == nil {
		return b, false
	}
	b = blockScalar{style: header[1], indicators: header[2], comment: header[3], body: text[len(header[0]):], keyIndent: keyIndent}
	b.value, _ = n.value.(string)
	if width, err := strconv.Atoi(strings.Trim(b.indicators, "+-")); err == nil {
		b.indent = keyIndent + strings.Repeat(" ", width)
	} else if b.indent = indentAt(b.body, 0); len(b.indent) <= len(keyIndent) {
		b.indent = keyIndent + "  "
	}
	return b, true
}

// rewrite keeps the header, the indentation and the folding. It is not ok for a value that a block cannot hold.
func (b blockScalar) rewrite(value any) (scalar string, ok bool) {
	text, _ := value.(string)
	lines := strings.TrimRight(text, "\n")
	switch ending := text[len(lines):]; {
	case lines == "":
		return "", false
	case ending == b.value[len(strings.TrimRight(b.value, "\n")):]:
	case ending == "":
		b.indicators = strings.Trim(b.indicators, "+-") + "-"
	case ending == "\n":
		b.indicators = strings.Trim(b.indicators, "+-")
	default:
		return "", false
	}
	if b.style == ">" {
		if scalar, ok = b.write(b.fold(lines), lines); ok {
			return scalar, true
		}
		b.style = "|" // an indented line does not fold
	}
	return b.write(lines, lines)
}

var (
	startOfText = regexp.MustCompile(`(?m)^.`)
	lineBreaks  = regexp.MustCompile(`\n+`)
)

// write indents a body under the header. It is ok if that reads back as the wanted text.
func (b blockScalar) write(body, want string) (scalar string, ok bool) {
	scalar = b.style + b.indicators + b.comment + "\n" + startOfText.ReplaceAllString(body, b.indent+"$0")
	var read []string
	err := yaml.Unmarshal([]byte(b.keyIndent+"- "+scalar), &read)
	return scalar, err == nil && len(read) == 1 && read[0] == want
}

// fold lays text out for >. It breaks the lines after the same words as the old body does.
func (b blockScalar) fold(text string) string {
	const lineBreak = 0 // YAML cannot have this byte
	folded := []byte(text)
	edits := linediff.Edits(strings.ReplaceAll(b.value, " ", "\n"), strings.ReplaceAll(text, " ", "\n"))
	end, shift := 0, 0
	for line := range strings.Lines(b.body) {
		line = strings.TrimSpace(line)
		end += max(strings.Index(b.value[end:], line), 0) + len(line)
		if end >= len(b.value) {
			break
		}
		for ; len(edits) > 0 && edits[0].End <= end+1 && edits[0].Start <= end; edits = edits[1:] {
			shift += len(edits[0].New) - (edits[0].End - edits[0].Start)
		}
		isEdited := len(edits) > 0 && edits[0].Start <= end
		if at := end + shift; !isEdited && b.value[end] == ' ' && at > 0 && at < len(text) && text[at] == ' ' {
			folded[at] = lineBreak
		}
	}
	// One line break reads as a space, so a real one needs a blank line.
	return strings.ReplaceAll(lineBreaks.ReplaceAllString(string(folded), "$0\n"), string(rune(lineBreak)), "\n")
}
