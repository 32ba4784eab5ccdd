package values_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/values"
)

func spelled(text string) values.JSON { return values.JSON{StringValue: types.StringValue(text)} }

type pair struct {
	written, stored string
	holds           bool
}

func checkPairs[V attr.Value](t *testing.T, value func(string) V, pairs []pair) {
	t.Helper()
	for _, p := range pairs {
		if got := values.Holds(value(p.written), value(p.stored)); got != p.holds {
			t.Errorf("Holds(%q, %q) = %t, want %t", p.written, p.stored, got, p.holds)
		}
	}
}

func TestTextIgnoresWhatTheServerDrops(t *testing.T) {
	t.Parallel()
	checkPairs(t, values.NewText, []pair{
		{"\uFEFFa\r\nb\r\n", "a\nb", true},
		{"a", " a\n", true},
		{"caf\u00e9", "cafe\u0301", true},
		{" ", "", true},
		{"a\n b", "a\nb", false},
		{"a", "A", false},
	})
}

func TestFileTextMayOnlyLoseWhiteSpace(t *testing.T) {
	t.Parallel()
	checkPairs(t, values.NewFileText, []pair{
		{"  a\r\nb\n", "a\nb", true},
		{"a\n", "a\r\n", true},
		{"\uFEFFa\r\n", "a\n", true},
		{"a", "a\n", false},
		{"  a\n", "a\n", false},
		{"\ta", " a", false},
		{"a b", "a", false},
	})
}

func TestPlainStringsAreExact(t *testing.T) {
	t.Parallel()
	checkPairs(t, types.StringValue, []pair{{"a\n", "a", false}, {"a\r\n", "a\n", false}, {"\u00e9", "e\u0301", true}})
}

func TestJSONComparesByMeaning(t *testing.T) {
	t.Parallel()
	checkPairs(t, spelled, []pair{
		{"\uFEFF{\r\n \"b\": 1.0, \"a\": \"\\u003c\\/\"}", `{"a":"</","b":1}`, true},
		{``, `{}`, true},
		{`[]`, `{}`, true},
		{`null`, `[]`, true},
		{`{"a":{}}`, `{"a":[]}`, true},
		{`{"a":[]}`, `{"a":{}}`, false},
		{`{"a":{"0":"x","1":"y"}}`, `{"a":["x","y"]}`, true},
		{`{"a":{"1":"x"}}`, `{"a":["x"]}`, false},
		{`{"a":" x\n"}`, `{"a":"x"}`, true},
		{`{"a":""}`, `{"a":null}`, true},
		{`{"a":null}`, `{"a":""}`, false},
		{`{"stop":"\n"}`, `{"stop":"\n\n"}`, false},
		{`{"stop":"\n\n"}`, `{"stop":"\n"}`, false},
		{`{"a":null}`, `{}`, false},
		{`[1,2]`, `[2,1]`, false},
		{`[1]`, `["1"]`, false},
		{`[true]`, `[{}]`, false},
		{`[100]`, `[1e2]`, true},
		{`[9007199254740993]`, `[9007199254740992]`, false},
		{`[9007199254740992]`, `[9007199254740993]`, false},
		{`[0.333333333333333333333333]`, `[0.3333333333333333]`, true},
		{`[0.3]`, `[0.30000000000000004]`, false},
		{`{`, `{}`, false},
	})
}

func TestNewJSONSpellsLikeJSONEncode(t *testing.T) {
	t.Parallel()
	for raw, want := range map[string]string{
		``: `{}`, `null`: `{}`, `[]`: `{}`,
		`{"b": 9007199254740993, "a": "x\/y"}`: `{"a":"x/y","b":9007199254740993}`,
	} {
		if got := values.NewJSON([]byte(raw)).ValueString(); got != want {
			t.Errorf("NewJSON(%s) = %s, want %s", raw, got, want)
		}
	}
}

func TestKeepSpellingWorksBesideAnUnknown(t *testing.T) {
	t.Parallel()
	list := func(elements ...attr.Value) types.List { return types.ListValueMust(values.TextType{}, elements) }
	unknown := values.Text{StringValue: types.StringUnknown()}

	got := values.KeepSpelling(t.Context(), list(values.NewText("a\n"), unknown), list(values.NewText("a"), values.NewText("b")))
	if want := list(values.NewText("a"), unknown); !got.Equal(want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzJSONHoldsWhatItReadsBack(f *testing.F) {
	for _, seed := range []string{`{"a":[1.0,{}," x",null]}`, `[1e-400,-0,18446744073709551616]`, `{"\u00e9":1,"e\u0301":2}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		if stored := values.NewJSON([]byte(written)); !values.Holds(spelled(written), stored) {
			t.Errorf("%q is not held by %s", written, stored)
		}
	})
}
