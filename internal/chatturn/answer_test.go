package chatturn

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestAnswerPrinter(t *testing.T) {
	long := "x" + strings.Repeat("é", maxLineBytes/2)
	for _, c := range []struct {
		pieces []string
		whole  string
		want   []string
	}{
		{[]string{"a", "b\r", "\nc\n\n", "d"}, "ab\r\nc\n\nd", []string{"> ab", "> c", "> ", "> d"}},
		{nil, "a\nb\n", []string{"> a", "> b"}},
		{[]string{"a"}, "ab", []string{"> ab"}},
		{[]string{"a\n"}, "a", []string{"> a"}},
		{[]string{"draft"}, "final", []string{"> draft", "rewritten", "> final"}},
		{[]string{long}, long, []string{"> " + long[:len(long)-utf8.RuneLen('é')], "> é"}},
	} {
		var got []string
		p := answerPrinter{print: func(line string) { got = append(got, line) }}
		for _, piece := range c.pieces {
			p.write(piece)
		}
		p.finish(c.whole, func() {
			p.flush()
			got = append(got, "rewritten")
		})
		if !slices.Equal(got, c.want) {
			t.Errorf("%.40q then %.40q printed %.40q", c.pieces, c.whole, got)
		}
	}
}
