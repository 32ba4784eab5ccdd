package linediff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"
)

func TestEditsGiveTheOtherText(t *testing.T) {
	t.Parallel()
	text := rapid.StringOf(rapid.RuneFrom([]rune("aé\n\n")))
	rapid.Check(t, func(t *rapid.T) {
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		if got, err := udiff.Apply(before, Edits(before, after)); err != nil || got != after {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestManyChangesStayApart(t *testing.T) {
	t.Parallel()
	var before strings.Builder
	for i := range 70_000 { // more lines than fit below the surrogate code points
		fmt.Fprintf(&before, "line %d\n", i)
	}
	edits := Edits(before.String(), strings.ReplaceAll(before.String(), "00\n", "00, edited\n"))
	if len(edits) != 699 || edits[698].New != "line 69900, edited\n" {
		t.Errorf("got %d edits", len(edits))
	}
}
