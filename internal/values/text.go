package values

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-envai/internal/rules"
)

// Every form compares in NFC, because Terraform converts each string that it sees to NFC.

type prose struct{}

func (prose) canonical(text string) string { return norm.NFC.String(rules.CleanText(text)) }

type document struct{}

func (document) canonical(text string) string { return norm.NFC.String(rules.UnifyFile(text)) }

type fileText struct{ document }

func (f fileText) alterations(sent, stored string) []Alteration {
	if isTrimmedFrom(f.canonical(sent), f.canonical(stored)) {
		return []Alteration{{Kind: Reformatted}}
	}
	return []Alteration{{Kind: Replaced}}
}

// isTrimmedFrom reports whether a server could have produced stored by trimming sent. Servers trim
// different characters, but all of them trim ASCII white space.
func isTrimmedFrom(sent, stored string) bool {
	return stored == strings.Trim(stored, " \t\r\n") &&
		rules.CleanText(sent) == rules.CleanText(stored) && strings.Contains(sent, stored)
}
