// Package linediff compares texts line by line.
//
// It finds the differences with go-diff, because udiff stops looking after about
// a hundred changed lines and reports all the rest as one change.
package linediff

import (
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/sergi/go-diff/diffmatchpatch"
)

// DefaultContext is the usual number of unchanged lines around a change.
const DefaultContext = udiff.DefaultContextLines

// searchTime bounds the search in huge texts. After it the edits are still right, but larger than they need to be.
const searchTime = 5 * time.Second

// Edits returns the replacements of whole lines that turn before into after, in order.
func Edits(before, after string) []udiff.Edit {
	differ := diffmatchpatch.New()
	differ.DiffTimeout = searchTime
	beforeLines, afterLines, lines := differ.DiffLinesToRunes(before, after)

	var edits []udiff.Edit
	offset := 0
	for _, diff := range differ.DiffCharsToLines(differ.DiffMainRunes(beforeLines, afterLines, false), lines) {
		if diff.Type == diffmatchpatch.DiffEqual {
			offset += len(diff.Text)
			continue
		}
		if len(edits) == 0 || edits[len(edits)-1].End != offset {
			edits = append(edits, udiff.Edit{Start: offset, End: offset})
		}
		if edit := &edits[len(edits)-1]; diff.Type == diffmatchpatch.DiffInsert {
			edit.New += diff.Text
		} else {
			offset += len(diff.Text)
			edit.End = offset
		}
	}
	return edits
}

// Unified returns a unified diff with the given number of lines of context, or "" for equal texts.
func Unified(beforeName, afterName, before, after string, context int) string {
	diff, _ := udiff.ToUnified(beforeName, afterName, before, Edits(before, after), context) // the edits fit the text
	return diff
}
