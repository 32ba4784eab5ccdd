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

// mayTrimTo reports whether stored is written, or what trimming leaves of it.
// Servers differ in what else they trim, but one that trims leaves no ASCII
// white space: if stored has some, more of it in written is a real change.
func mayTrimTo(written, stored string) bool {
	written, stored = howeverSaved(written), howeverSaved(stored)
	return written == stored || stored == strings.Trim(stored, " \t\n") &&
		rules.CleanText(written) == rules.CleanText(stored) && strings.Contains(written, stored)
}

// howeverSaved is text without what an editor decides: its byte order mark,
// its line endings and the composition of its accents.
func howeverSaved(text string) string {
	return norm.NFC.String(rules.UnifyFile(text))
}

// sameString compares in NFC, to which Terraform converts every string it sees.
func sameString(a, b string) bool {
	return a == b || norm.NFC.String(a) == norm.NFC.String(b)
}
