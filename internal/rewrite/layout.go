package rewrite

import (
	"regexp"
	"slices"
	"strings"
)

// layOut returns the text of a container that has the pieces as its items.
// There is at least one piece, and the container had at least one item.
func (p patcher) layOut(n *node, pieces []piece) string {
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
		out.WriteString(piece.text)
		switch {
		case i == len(pieces)-1:
			out.WriteString(p.after(n, last))
		case piece.old >= 0 && piece.old < last && !piece.moved:
			out.WriteString(p.after(n, piece.old))
		default:
			out.WriteString(separator)
		}
	}
	return out.String()
}

// after returns the text from the end of item i to the next item, or to the container's end.
func (p patcher) after(n *node, i int) string {
	if i+1 < len(n.items) {
		return p.source[n.items[i].node.end:n.items[i+1].start]
	}
	return p.source[n.items[i].node.end:n.end]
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

var leadingComma = regexp.MustCompile(`^[ \t]*,`)

// layOutLines adds and removes whole lines. A comment at the end of an item's
// line goes with the item, and a comment on its own line stays.
func (p patcher) layOutLines(n *node, pieces []piece) string {
	last := len(n.items) - 1
	hasComma := func(i int) bool { return leadingComma.MatchString(p.after(n, i)) }
	_, isList := n.value.([]any)
	commas := !n.block && (hasComma(0) || isList || !p.trailingComma)
	commaAtEnd := hasComma(last)

	// restOfLine follows item i on its line. ownLines are the lines between it and the next item.
	split := func(i int) (restOfLine, ownLines string) {
		restOfLine, ownLines, _ = strings.Cut(leadingComma.ReplaceAllString(p.after(n, i), ""), "\n")
		return restOfLine, ownLines[:lineStart(ownLines, len(ownLines))]
	}

	var out strings.Builder
	next := 0
	keepCommentsUpTo := func(end int) {
		for ; next < end; next++ {
			_, ownLines := split(next)
			out.WriteString(ownLines)
		}
	}
	for i, piece := range pieces {
		indent, restOfLine := p.itemIndent(n), ""
		if piece.old >= 0 {
			if !piece.moved {
				keepCommentsUpTo(piece.old)
			}
			restOfLine, _ = split(piece.old)
			if !n.block {
				indent = indentAt(p.source, n.items[piece.old].start)
			}
		}
		out.WriteString(indent + piece.text)
		if commas && (i < len(pieces)-1 || commaAtEnd) {
			out.WriteString(",")
		}
		out.WriteString(restOfLine + "\n")
	}
	keepCommentsUpTo(len(n.items))

	if n.block { // it starts at its first item and ends with its last
		return strings.TrimSuffix(strings.TrimPrefix(out.String(), p.itemIndent(n)), "\n")
	}
	return p.source[n.start:lineStart(p.source, n.items[0].start)] + out.String() + p.source[lineStart(p.source, n.end-1):n.end]
}
