package chatturn

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"terraform-provider-envai/internal/atp"
	"terraform-provider-envai/internal/rules"
)

func TestExpectations(t *testing.T) {
	const answer = "{\"city\":\r\n\"Orle\u0301ans\"}"
	schema := func(text string) Expectations {
		return Expectations{JSONSchema: must(rules.CompileSchema(must(rules.DecodeJSON([]byte(text)))))}
	}
	for _, c := range []struct {
		Expectations
		missed string
	}{
		{Expectations{Contains: []string{":\n", ":\r\n", "Orléans"}, Matches: regexp.MustCompile(`(?m):$`)}, ""},
		{Expectations{Contains: []string{"orléans"}}, "does not contain"},
		{Expectations{NotContains: []string{"Orléans"}}, "the answer contains"},
		{Expectations{Matches: regexp.MustCompile(`\d`)}, "does not match `\\d`"},
		{schema(`{"properties":{"city":{"const":"Orléans"}}}`), ""},
		{schema(`{"required":["size"]}`), "missing property 'size'"},
		{Expectations{ToolsCalled: []string{"good"}}, ""},
		{Expectations{ToolsCalled: []string{"broken"}}, "no call succeeded"},
		{Expectations{ToolsCalled: []string{"idle"}}, "was not called"},
		{Expectations{MaxCostUSD: new(0.1)}, ""},
		{Expectations{MaxCostUSD: new(0.0)}, "cost $0.1, more than $0"},
	} {
		err := c.check(atp.Result{Text: answer, Totals: atp.Totals{Cost: new(0.1)}}, map[string]bool{"good": true, "broken": false})
		if (err == nil) != (c.missed == "") || err != nil && !strings.Contains(err.Error(), c.missed) {
			t.Errorf("%+v: got %v, want %q", c.Expectations, err, c.missed)
		}
	}
}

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
