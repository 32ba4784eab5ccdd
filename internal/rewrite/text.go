// Package rewrite changes values in text, JSON, YAML and HCL, and leaves every
// other byte as it was.
//
// Its functions take and return plain text: LF line endings and no byte order
// mark. KeepForm turns the result back into the form in which a file was saved.
package rewrite

import (
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-envai/internal/linediff"
	"terraform-provider-envai/internal/rules"
)

var (
	lineWithEnding = regexp.MustCompile(`[^\r\n]*(\r\n|\r|\n)|[^\r\n]+`)
	lineEnding     = regexp.MustCompile(`\r\n|\r|\n`)
)

// KeepForm returns the plain text in the form of the saved file: with its byte
// order mark and line endings, and with the exact bytes of each unchanged line.
func KeepForm(saved, plain string) string {
	body := string(rules.TrimBOM([]byte(saved)))
	ending := lineEnding.FindString(body)
	if ending == "" {
		ending = "\n"
	}
	lines := lineWithEnding.FindAllString(body, -1)
	old := norm.NFC.String(rules.UnifyLines(body))

	var out strings.Builder
	out.WriteString(saved[:len(saved)-len(body)])
	offset := 0
	for _, edit := range linediff.Edits(old, norm.NFC.String(plain)) {
		kept, replaced := countLines(old[offset:edit.Start]), countLines(old[edit.Start:edit.End])
		out.WriteString(strings.Join(lines[:kept], ""))
		out.WriteString(strings.ReplaceAll(edit.New, "\n", ending))
		lines, offset = lines[kept+replaced:], edit.End
	}
	return out.String() + strings.Join(lines, "")
}

func countLines(text string) (count int) {
	for range strings.Lines(text) {
		count++
	}
	return count
}

func mapSlice[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// lineStart returns the offset of the line that holds offset.
func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

// lineEnd returns the offset of the first line break at or after offset, or the end of the text.
func lineEnd(text string, offset int) int {
	if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i
	}
	return len(text)
}

// indentAt returns the indentation of the line that holds offset.
func indentAt(text string, offset int) string {
	line := text[lineStart(text, offset):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
