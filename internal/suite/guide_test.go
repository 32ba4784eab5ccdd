package suite

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"terraform-provider-envai/internal/assertion"
)

func TestGuideNamesEveryTypeKeyAndLimit(t *testing.T) {
	var want []string
	for _, name := range append(assertion.Types(), caseKeys...) {
		want = append(want, "`"+name+"`")
	}
	grouped := message.NewPrinter(language.English)
	for _, limit := range []int{MaxCases, MaxRepeat, MaxTotalTurns, MaxAssertions, MaxSeparators, MaxFaults} {
		want = append(want, grouped.Sprintf(" %d |", limit))
	}
	want = append(want, fmt.Sprintf("| %d MiB, nested", MaxFileBytes>>20), fmt.Sprintf("%d times its size", MaxAliasGrowth),
		fmt.Sprintf("| %d KiB |", assertion.MaxPatternBytes>>10),
		grouped.Sprintf("%d MiB, from %d files", MaxExpandedBytes>>20, MaxFiles), fmt.Sprintf("to %d. The default is %d.", MaxConcurrency, DefaultConcurrency))

	guide := readFile(t, "../../templates/guides/suites.md.tmpl")
	for _, text := range want {
		if !strings.Contains(guide, text) {
			t.Errorf("the guide does not have %q", text)
		}
	}
}
