package values_test

import (
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/values"
)

func spelled(text string) values.JSON { return values.JSON{StringValue: types.StringValue(text)} }

type pair struct {
	a, b string
	same bool
}

func checkSame[V attr.Value](t *testing.T, value func(string) V, pairs []pair) {
	t.Helper()
	for _, p := range pairs {
		if values.Same(value(p.a), value(p.b)) != p.same || values.Same(value(p.b), value(p.a)) != p.same {
			t.Errorf("Same(%q, %q) is not %t both ways", p.a, p.b, p.same)
		}
	}
}

func TestProseIgnoresOuterSpaceAndLineEndings(t *testing.T) {
	t.Parallel()
	checkSame(t, values.NewText, []pair{
		{"\uFEFFa\r\nb\r\n", "a\nb", true},
		{"a", " a\n", true},
		{"caf\u00e9", "cafe\u0301", true},
		{" ", "", true},
		{"a\n b", "a\nb", false},
		{"a", "A", false},
	})
}

func TestFilesAndDocumentsIgnoreOnlyHowTheyWereSaved(t *testing.T) {
	t.Parallel()
	pairs := []pair{
		{"a\n", "a\r\n", true},
		{"\uFEFFa\r\n", "a\n", true},
		{"a", "a\n", false},
		{"a\n", "a\n\n", false},
		{"  a\n", "a\n", false},
	}
	checkSame(t, values.NewFileText, pairs)
	checkSame(t, values.NewDocument, pairs)
}

func TestPlainStringsAreExact(t *testing.T) {
	t.Parallel()
	checkSame(t, types.StringValue, []pair{{"a\n", "a", false}, {"a\r\n", "a\n", false}, {"\u00e9", "e\u0301", true}})
}

func TestJSONIgnoresOnlyLayoutKeyOrderAndNumberSpelling(t *testing.T) {
	t.Parallel()
	checkSame(t, spelled, []pair{
		{"\uFEFF{\r\n \"b\": 1.0, \"a\": \"\\u003c\\/\"}", `{"a":"</","b":1}`, true},
		{``, `{}`, true},
		{`[]`, `{}`, true},
		{`null`, `[]`, true},
		{`[100, 0.50, -0, 12.5]`, `[1e2, 5E-1, 0.0, 1250e-2]`, true},
		{`{"a":[]}`, `{"a":{}}`, false},
		{`["END"]`, `["END\n"]`, false},
		{`["a\r\nb"]`, `["a\nb"]`, false},
		{`{"a":""}`, `{"a":null}`, false},
		{`{"a":null}`, `{}`, false},
		{`[1,2]`, `[2,1]`, false},
		{`[1]`, `["1"]`, false},
		{`[1]`, `[-1]`, false},
		{`[10]`, `[1]`, false},
		{`[12345678901234567890]`, `[12345678901234567891]`, false},
		{`{`, `{}`, false},
	})
}

func TestNullIsAValue(t *testing.T) {
	t.Parallel()
	null, five := types.Int64Null(), types.Int64Value(5)
	if values.Same(null, five) || values.Same(five, null) || values.IsIntactIn(five, null) || !values.Same(null, null) {
		t.Error("null was taken for something else")
	}
}

func TestAlterationsNameWhatTheServerDid(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		sent, stored attr.Value
		want         []values.Alteration
	}{
		{spelled(`{"a":1.0}`), spelled(`{"a":1}`), nil},
		{spelled(`{"a":{}}`), spelled(`{"a":[]}`), []values.Alteration{{Kind: values.Reformatted, Path: ".a"}}},
		{spelled(`{"a":{"0":"x"}}`), spelled(`{"a":["x"]}`), []values.Alteration{{Kind: values.Reformatted, Path: ".a"}}},
		{spelled(`{"a":{}}`), spelled(`{"a":["x"]}`), []values.Alteration{{Kind: values.Replaced, Path: ".a"}}},
		{spelled(`{"a":[]}`), spelled(`{"a":{}}`), []values.Alteration{{Kind: values.Replaced, Path: ".a"}}},
		{spelled(`{"stop":["END\n","\n"]}`), spelled(`{"stop":["END",null]}`), []values.Alteration{{Kind: values.Trimmed, Path: ".stop[0]"}, {Kind: values.Trimmed, Path: ".stop[1]"}}},
		{spelled(`{"stop":"\n\n"}`), spelled(`{"stop":"\n"}`), []values.Alteration{{Kind: values.Replaced, Path: ".stop"}}},
		{spelled(`[0.333333333333333333333333]`), spelled(`[0.3333333333333333]`), []values.Alteration{{Kind: values.Rounded, Path: "[0]"}}},
		{spelled(`[12345678901234567890]`), spelled(`[12345678901234567891]`), []values.Alteration{{Kind: values.Replaced, Path: "[0]"}}},
		{spelled(`{"a b":1}`), spelled(`{"top_p":1}`), []values.Alteration{{Kind: values.Dropped, Path: `["a b"]`}, {Kind: values.Added, Path: ".top_p"}}},
		{spelled(`{}`), spelled(`{"top_p":null}`), []values.Alteration{{Kind: values.Reformatted, Path: ".top_p"}}},
		{spelled(`[true]`), spelled(`[{}]`), []values.Alteration{{Kind: values.Replaced, Path: "[0]"}}},
		{values.NewFileText("  a\r\nb\n"), values.NewFileText("a\nb"), []values.Alteration{{Kind: values.Reformatted, Path: ""}}},
		{values.NewFileText("  a\n"), values.NewFileText("a\n"), []values.Alteration{{Kind: values.Replaced, Path: ""}}},
		{values.NewDocument("a\n"), values.NewDocument("a"), []values.Alteration{{Kind: values.Replaced, Path: ""}}},
	} {
		if got := values.Alterations(c.sent, c.stored); !slices.Equal(got, c.want) {
			t.Errorf("Alterations(%s, %s) = %v, want %v", c.sent, c.stored, got, c.want)
		}
	}
}

func TestFingerprintsDependOnBothValuesButNotOnSpelling(t *testing.T) {
	t.Parallel()
	fingerprint := func(sent, stored string) string { return values.Fingerprint(spelled(sent), spelled(stored)) }
	known := fingerprint(`{"a":"x\n","b":1}`, `{"a":"x","b":1}`)
	if want := "y7uFU4qBPQIrNhqT"; known != want {
		t.Errorf("got %s, and saved states hold %s", known, want)
	}
	if fingerprint(`{"b":1.0, "a":"x\n"}`, `{"b":1,"a":"x"}`) != known ||
		fingerprint(`{"a":"x ","b":1}`, `{"a":"x","b":1}`) == known || fingerprint(`{"a":"x\n","b":1}`, `{"a":null,"b":1}`) == known {
		t.Error("a fingerprint must change exactly when one of its values does")
	}
}

func TestAMisspeltAttributePanics(t *testing.T) {
	t.Parallel()
	type model struct {
		ID types.String `tfsdk:"id"`
	}
	defer func() {
		if recover() == nil {
			t.Error("Copy took an attribute that the model lacks")
		}
	}()
	values.Copy(&model{}, &model{}, "typo")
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

func FuzzJSONIsTheSameAsItsTidyForm(f *testing.F) {
	for _, seed := range []string{`{"a":[1.0,{}," x",null]}`, `[1e-400,-0,18446744073709551616]`, `{"\u00e9":1,"e\u0301":2}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		if stored := values.NewJSON([]byte(written)); !values.Same(spelled(written), stored) {
			t.Errorf("%q differs from %s", written, stored)
		}
	})
}
