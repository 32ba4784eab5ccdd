// Package plaintext makes text from a server, a model or a command safe to show in a terminal.
package plaintext

import (
	"regexp"
	"strings"
	"unicode"
)

// Clean replaces with U+FFFD whatever a terminal would obey instead of showing: control
// characters other than newline and tab, bidirectional overrides and invalid UTF-8. Carriage
// returns are dropped. It works character by character, so an escape sequence split across
// two calls is still disarmed.
//
// It also puts a space into anything that a CI runner would read as a command, so give it whole lines.
func Clean(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r':
			return -1
		case unicode.IsControl(r) || isBidiOverride(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
	if strings.Contains(text, "::") {
		text = lineCommand.ReplaceAllString(text, "$1: :$2")
	}
	if strings.Contains(text, "##") {
		text = inlineCommand.ReplaceAllString(text, "## $1")
	}
	return text
}

var (
	// lineCommand matches the start of "::error::". GitHub Actions obeys it at the start of a
	// line, and Terraform may wrap a message before any word.
	lineCommand = regexp.MustCompile(`(^|[\s\p{Z}])::([A-Za-z])`)
	// inlineCommand matches the start of "##[error]", "##vso[" and "##teamcity[", which runners
	// obey anywhere in a line.
	inlineCommand = regexp.MustCompile(`##(\w*\[)`)
)

// styleTag matches the markup that Terraform turns into escape sequences in a diagnostic.
var styleTag = regexp.MustCompile(`\[(_?(?:light_|dark_)?(?:default|black|red|green|yellow|blue|magenta|cyan|gray|white)_?|` +
	`bold|dim|underline|blink_slow|blink_fast|invert|hidden|reset|reset_bold)\]`)

// Diagnostic is Clean for a warning or an error, where Terraform would also obey a tag such as
// "[hidden]". That becomes "(hidden)".
func Diagnostic(text string) string { return styleTag.ReplaceAllString(Clean(text), "($1)") }

// Line is Diagnostic for text quoted inside a message: one line of at most limit characters,
// followed by an ellipsis if there were more.
func Line(text string, limit int) string {
	text = strings.TrimSpace(text)
	for i := range text {
		if limit == 0 {
			text = text[:i] + "…"
			break
		}
		limit--
	}
	return strings.Join(strings.Fields(Diagnostic(text)), " ")
}

// The left-to-right and right-to-left marks are not included: ordinary Arabic and Hebrew need them.
func isBidiOverride(r rune) bool {
	return '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}
