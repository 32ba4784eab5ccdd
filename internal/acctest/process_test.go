package acctest_test

import (
	"testing"

	"terraform-provider-envai/internal/acctest"
)

func TestPhraseIgnoresWrappingAndNothingElse(t *testing.T) {
	phrase := acctest.Phrase(`Cannot delete tool "a.b" (in use)`)
	for output, want := range map[string]bool{
		"Error: Cannot delete\n  tool \"a.b\" (in\r\nuse).": true,
		`Cannot delete tool "aXb" (in use)`:                 false,
		`Cannot deletetool "a.b" (in use)`:                  false,
	} {
		if got := phrase.MatchString(output); got != want {
			t.Errorf("match in %q = %t, want %t", output, got, want)
		}
	}
}
