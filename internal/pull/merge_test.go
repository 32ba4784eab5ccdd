package pull

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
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
		"already pulled":            {tfplan.Prose, `"a\n\nb\n\nc"`, `"A\n\nb\n\nnew\n\nc"`, `"a\n\nb\n\nnew\n\nc"`, `"A\n\nb\n\nnew\n\nc"`},
		"both insert a paragraph":   {tfplan.Prose, `"a\n\nb\n\nc"`, `"a\n\nb\n\nnew\n\nc"`, `"A\n\nb\n\nnew\n\nc"`, `"A\n\nb\n\nnew\n\nc"`},
		"both, in other places":     {tfplan.Prose, `"a\nb\nc"`, `"a\nnew\nb\nc"`, `"a\nb\nnew\nc"`, conflict},
		"neighbouring paragraphs":   {tfplan.Prose, `"a\n\nb\n\nc"`, `"a\n\nB\n\nc"`, `"A\n\nb\n\nnew\n\nc"`, `"A\n\nB\n\nnew\n\nc"`},
		"both delete a repeat":      {tfplan.Prose, `"a\nb\nx\nx\nx\nc"`, `"A\nb\nx\nx\nc"`, `"a\nb\nx\nx\nc"`, `"A\nb\nx\nx\nc"`},
		"deletion of an edited one": {tfplan.Prose, `"a\n\nb\n\nc"`, `"a\n\nB\n\nc"`, `"a\n\nc"`, conflict},
		"deletion of a moved line":  {tfplan.Prose, `"a\nb\nc\nd"`, `"b\nc\nd\na"`, `"b\nc\nd"`, conflict},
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

func TestMergeMembers(t *testing.T) {
	t.Parallel()
	// Each word is a member: its first letter is the agent, and the whole word is the role.
	members := func(words string) (list []any) {
		for word := range strings.FieldsSeq(words) {
			list = append(list, map[string]any{"agent_id": word[:1], "role": word})
		}
		return list
	}
	for _, c := range []struct{ base, ours, theirs, want string }{
		{"a b", "a1 b", "c a b", "c a1 b"},
		{"a b", "a1 b", "a", "a1"},
		{"a b", "a1 b", "b a", "b a1"},
		{"a b", "a b c", "a b d", "a b d c"},
		{"a b", "b a", "a c b2", "b2 a c"},
		{"a b", "a c b", "b a", "b a c"},
		{"a b", "a1 b", "a2 b", ""},
		{"a b", "a1 b", "b", ""},
		{"a b c", "b a c", "a c b", ""},
	} {
		got, ok := mergeValues(tfplan.Members, members(c.base), members(c.ours), members(c.theirs))
		again, _ := mergeValues(tfplan.Members, members(c.base), got, members(c.theirs))
		if ok != (c.want != "") || ok && (!rules.SameJSON(got, members(c.want)) || !rules.SameJSON(again, got)) {
			t.Errorf("%v: got %v, %t, and then %v", c, got, ok, again)
		}
	}
}

// TestMergeTextProperties gives each side its own edits, and both sides some of the same.
// The edits are made to numbered places, so the test knows the right result.
func TestMergeTextProperties(t *testing.T) {
	t.Parallel()
	const runs, places = 5000, 10
	random := rand.New(rand.NewPCG(1, 2))
	merges := 0
	for run := range runs {
		separator, repeats := []string{"\n", "\n\n"}[run%2], run%4 >= 2
		newLine := func(name string, place int) string {
			if repeats && random.IntN(3) == 0 {
				return []string{"", "- x", "```"}[random.IntN(3)] + separator
			}
			return fmt.Sprint(name, place, separator)
		}
		lines := make([]string, places)
		for i := range lines {
			lines[i] = newLine("line", i)
		}
		ourLines, theirLines, wantLines := slices.Clone(lines), slices.Clone(lines), slices.Clone(lines)
		for i, place := range random.Perm(places)[:2+random.IntN(3)] {
			added := newLine("new", place)
			wantLines[place] = []string{"", added, added + lines[place]}[random.IntN(3)]
			if i != 0 {
				ourLines[place] = wantLines[place]
			}
			if i%2 == 0 {
				theirLines[place] = wantLines[place]
			}
		}
		text := func(lines []string) string { return "top" + separator + strings.Join(lines, "") + "end" }
		base, ours, theirs, want := text(lines), text(ourLines), text(theirLines), text(wantLines)

		merged, ok := mergeValues(tfplan.Prose, base, ours, theirs)
		if !ok {
			continue
		}
		merges++
		if again, ok := mergeValues(tfplan.Prose, base, merged, theirs); !ok || again != merged {
			t.Fatalf("%q, %q and %q gave %q, and then %q, %t", base, ours, theirs, merged, again, ok)
		}
		// Edits at two places of repeated lines can give the same text, so only the other lines are certain.
		certain := strings.NewReplacer()
		if repeats {
			certain = strings.NewReplacer("\n", "", "- x", "", "```", "")
		}
		if certain.Replace(merged.(string)) != certain.Replace(want) {
			t.Fatalf("%q, %q and %q gave %q, want %q", base, ours, theirs, merged, want)
		}
	}
	if t.Log(merges); merges < runs/2 {
		t.Errorf("only %d of %d were merged", merges, runs)
	}
}
