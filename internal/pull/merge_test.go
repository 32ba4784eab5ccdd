package pull

import (
	"testing"

	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/tfplan"
)

func TestMergeValues(t *testing.T) {
	t.Parallel()
	const conflict = ""
	for name, c := range map[string]struct {
		kind                     tfplan.Kind
		base, ours, theirs, want string
	}{
		"other lines":               {tfplan.Prose, `"a\nb\nc"`, `"A\nb\nc"`, `"a\nb\nc\nd"`, `"A\nb\nc\nd"`},
		"neighbouring lines":        {tfplan.Prose, `"a\nb"`, `"A\nb"`, `"a\nB"`, `"A\nB"`},
		"already merged":            {tfplan.Prose, `"a\nb"`, `"A\nB"`, `"a\nB"`, `"A\nB"`},
		"same line":                 {tfplan.Prose, `"a b"`, `"A b"`, `"a B"`, conflict},
		"both append":               {tfplan.Prose, `"a"`, `"a\nb"`, `"a\nc"`, conflict},
		"edit of a deleted line":    {tfplan.Prose, `"a\nb\nc\nd"`, `"a\nd"`, `"a\nb\nC\nd"`, conflict},
		"the server trims":          {tfplan.FileText, `"a\nb\nc\n"`, `"a\nb\nC\n"`, `"A\nb\nc"`, `"A\nb\nC"`},
		"other keys":                {tfplan.JSON, `{"a":{"x":1,"y":1},"b":1}`, `{"a":{"x":2,"y":1},"b":1}`, `{"a":{"x":1,"y":null}}`, `{"a":{"x":2,"y":null}}`},
		"edit of a deleted key":     {tfplan.JSON, `{"a":1}`, `{"a":null}`, `{}`, conflict},
		"tools added and taken out": {tfplan.ToolNames, `["a","b"]`, `["a","b","z"]`, `["b","c"]`, `["b","c","z"]`},
		"other members":             {tfplan.Members, `[{"role":"a"},{"role":"b"}]`, `[{"role":"A"},{"role":"b"}]`, `[{"role":"a"}]`, `[{"role":"A"}]`},
		"a number":                  {tfplan.Exact, `1`, `2`, `3`, conflict},
	} {
		decode := func(text string) any {
			value, _ := rules.DecodeJSON([]byte(text))
			return value
		}
		got, ok := mergeValues(c.kind, decode(c.base), decode(c.ours), decode(c.theirs))
		if ok != (c.want != conflict) || ok && !rules.SameJSON(got, decode(c.want)) {
			t.Errorf("%s: got %#v, %t", name, got, ok)
		}
	}
}
