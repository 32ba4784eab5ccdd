package export

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const (
	maxLabelLength = 48
	hashLength     = 6
)

// A namedObject is something that needs a label.
type namedObject struct{ id, name string }

// assignLabels gives each object a label that is also safe as a file name. A
// label depends only on the object's own name, unless two names give the same one.
func assignLabels(noun string, objects []namedObject, isTaken func(label string) bool) map[string]string {
	objects = slices.SortedFunc(slices.Values(objects), func(a, b namedObject) int {
		return cmp.Or(strings.Compare(a.name, b.name), strings.Compare(a.id, b.id))
	})
	wanted, wantedBy := map[string]string{}, map[string]int{}
	for _, object := range objects {
		wanted[object.id] = labelFor(noun, object.name)
		wantedBy[wanted[object.id]]++
	}

	labels, used := map[string]string{}, map[string]bool{}
	for _, object := range objects {
		label := wanted[object.id]
		// Of those that want one label, it goes to the object whose name is spelled just like it.
		if wantedBy[label] > 1 && label != object.name || used[label] || isTaken(label) {
			for seed := object.name; wantedBy[label] > 0 || used[label] || isTaken(label); seed += "'" {
				label = wanted[object.id] + "_" + shortHash(seed)
			}
		}
		labels[object.id], used[label] = label, true
	}
	return labels
}

// reservedLabels have a meaning of their own in Terraform's blocks and expressions.
var reservedLabels = []string{"count", "data", "depends_on", "each", "false", "for", "for_each", "lifecycle", "null", "provider", "self", "true"}

func labelFor(noun, name string) string {
	words := strings.FieldsFunc(withoutLatinAccents(cases.Fold().String(norm.NFKC.String(name))), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mc, unicode.Mn) || unicode.Is(unicode.Variation_Selector, r) ||
			r >= utf8.RuneSelf && !hclsyntax.ValidIdentifier("a"+string(r))
	})
	label := strings.Join(words, "_")
	if runes := []rune(label); len(runes) > maxLabelLength {
		label = strings.TrimRight(string(runes[:maxLabelLength]), "_") + "_" + shortHash(name)
	}
	switch {
	case label == "":
		return noun + "_" + shortHash(name)
	case !hclsyntax.ValidIdentifier(label), slices.Contains(reservedLabels, label), isDeviceName(label):
		return noun + "_" + label
	}
	return label
}

var latinAccents = regexp.MustCompile(`([a-z])\p{Mn}+`)

func withoutLatinAccents(text string) string {
	return norm.NFC.String(latinAccents.ReplaceAllString(norm.NFD.String(text), "$1"))
}

// isDeviceName reports whether Windows takes a file name for a device.
var isDeviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)`).MatchString

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])[:hashLength]
}
