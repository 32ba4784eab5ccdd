package values

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-envai/internal/rules"
)

type prose struct{}

func (prose) holds(written, stored string) bool {
	return sameString(rules.CleanText(written), rules.CleanText(stored))
}

type fileText struct{}

func (fileText) holds(written, stored string) bool { return mayTrimTo(written, stored) }

// mayTrimTo reports whether stored is written, less some white space at its ends.
func mayTrimTo(written, stored string) bool {
	written, stored = norm.NFC.String(rules.UnifyLines(written)), norm.NFC.String(rules.UnifyLines(stored))
	return rules.CleanText(written) == rules.CleanText(stored) && strings.Contains(written, stored)
}

// sameString compares in NFC, to which Terraform converts every string it sees.
func sameString(a, b string) bool {
	return a == b || norm.NFC.String(a) == norm.NFC.String(b)
}
