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
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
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
}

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
