package rewrite

import (
	"regexp"
	"slices"
	"strings"
)

// layOut returns the text of a container that has the pieces as its items.
// There is at least one piece, and the container had at least one item.
func (p patcher) layOut(n *node, pieces []piece) string {
	for i, piece := range pieces {
		if piece.old >= 0 {
			pieces[i].text += p.commentsAfter(n, piece.old)
		}
	}
	sameItems := len(pieces) == len(n.items) && !slices.ContainsFunc(pieces, func(piece piece) bool { return piece.old < 0 || piece.moved })
	if !sameItems && p.oneItemPerLine(n) {
		return p.layOutLines(n, pieces)
	}

	last := len(n.items) - 1
	separator := ", "
	if last > 0 && p.after(n, 0) == "," {
		separator = ","
	}
	var out strings.Builder
	out.WriteString(p.source[n.start:n.items[0].start])
	for i, piece := range pieces {
		comment := ""
		if piece.old >= 0 {
			comment = lineComment.FindString(p.after(n, piece.old))
		}
		out.WriteString(piece.text)
		switch {
		case i == len(pieces)-1 && piece.old == last:
			out.WriteString(p.after(n, last))
		case i == len(pieces)-1:
			out.WriteString(comment + lineComment.ReplaceAllString(p.after(n, last), ""))
		case piece.old >= 0 && piece.old < last && !piece.moved:
			out.WriteString(p.after(n, piece.old))
		case comment != "":
			out.WriteString("," + leadingComma.ReplaceAllString(comment, "") + indentAt(p.source, n.items[last].start))
		default:
			out.WriteString(separator)
		}
	}
	return out.String()
}

var (
	leadingComma   = regexp.MustCompile(`^[ \t]*,`)
	lineComment    = regexp.MustCompile(`^[ \t,]*(#|//).*\n`)
	inlineComments = regexp.MustCompile(`^([ \t]*/\*.*?\*/)*`)
	commentLines   = regexp.MustCompile(`(?m)(^[ \t]*((#|//).*|/\*([^*]|\*+[^*/])*\*+/[ \t]*)\n)*\z`)
)

// commentsAfter returns the /* comments */ between item i and its comma.
func (p patcher) commentsAfter(n *node, i int) string {
	return inlineComments.FindString(p.source[n.items[i].node.end:n.end])
}

// after returns the text from the end of item i and its comments to the next item, or to the container's end.
func (p patcher) after(n *node, i int) string {
	end := n.end
	if i+1 < len(n.items) {
		end = n.items[i+1].start
	}
	return p.source[n.items[i].node.end+len(p.commentsAfter(n, i)) : end]
}

func (p patcher) oneItemPerLine(n *node) bool {
	if n.block {
		return true
	}
	for i := range n.items {
		if !strings.Contains(p.after(n, i), "\n") {
			return false
		}
	}
	return strings.Contains(p.source[n.start:n.items[0].start], "\n")
}

// layOutLines adds, moves and removes whole lines. The comments directly above an
// item and at the end of its line go with it. Other comments and blank lines stay.
func (p patcher) layOutLines(n *node, pieces []piece) string {
	last := len(n.items) - 1
	hasComma := func(i int) bool { return leadingComma.MatchString(p.after(n, i)) }
	_, isList := n.value.([]any)
	commas := !n.block && (hasComma(0) || isList || !p.trailingComma)
	commaAtEnd := hasComma(last)

	// The lines before item i are loose[i] and then above[i]. The last of loose follows all items.
	loose, above, restOfLine := make([]string, last+2), make([]string, last+1), make([]string, last+1)
	opening, ownLines := "", p.source[lineStart(p.source, n.start):n.items[0].start]
	if !n.block {
		opening, ownLines, _ = strings.Cut(p.source[n.start:n.items[0].start], "\n")
	}
	for i := range n.items {
		ownLines = ownLines[:lineStart(ownLines, len(ownLines))]
		above[i] = commentLines.FindString(ownLines)
		loose[i] = strings.TrimSuffix(ownLines, above[i])
		restOfLine[i], ownLines, _ = strings.Cut(leadingComma.ReplaceAllString(p.after(n, i), ""), "\n")
	}
	loose[last+1] = ownLines

	var out strings.Builder
	next := 0
	keepLooseLinesUpTo := func(i int) {
		for ; next <= i; next++ {
			out.WriteString(loose[next])
		}
	}
	keepLooseLinesUpTo(0)
	for i, piece := range pieces {
		indent, comment := p.itemIndent(n), ""
		if piece.old >= 0 {
			if !piece.moved {
				keepLooseLinesUpTo(piece.old)
			}
			out.WriteString(above[piece.old])
			comment = restOfLine[piece.old]
			if !n.block {
				indent = indentAt(p.source, n.items[piece.old].start)
			}
		}
		out.WriteString(indent + piece.text)
		if commas && (i < len(pieces)-1 || commaAtEnd) {
			out.WriteString(",")
		}
		out.WriteString(comment + "\n")
	}
	keepLooseLinesUpTo(last + 1)

	if n.block { // it starts at its first item and ends with its last
		return strings.TrimSuffix(strings.TrimPrefix(out.String(), p.itemIndent(n)), "\n")
	}
	return opening + "\n" + out.String()
}
