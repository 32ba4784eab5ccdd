package rewrite

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"terraform-provider-envai/internal/rules"
)

type rewriter func(source string, update func(any) any) (string, error)

var errVariable = errors.New("a variable")

func rewriteHCL(source string, update func(any) any) (string, error) {
	expr, diags := hclsyntax.ParseExpression([]byte(source+"\n"), "", hcl.InitialPos)
	if diags.HasErrors() {
		return "", diags
	}
	evaluate := func(hclsyntax.Expression) (cty.Value, error) { return cty.StringVal("from a variable"), errVariable }
	return HCL{Source: source + "\n", Evaluate: evaluate}.Rewrite(expr, update)
}

func TestOnlyChangedValuesAreRewritten(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		rewrite             rewriter
		source, value, want string
	}{
		"JSON keeps spelling": {JSON, `{ "b":  1.50, "a": "\u00e9", "n": 12345678901234567890 }`, `{"a":"é","b":1.5,"n":12345678901234567891}`,
			`{ "b":  1.50, "a": "\u00e9", "n": 12345678901234567891 }`},
		"JSON with tabs": {JSON, "{\n\t\"a\": 1,\n\t\"z\": [1, 2]\n}\n", `{"z":[1,3,2],"b":{"c":"<"}}`,
			"{\n\t\"z\": [1, 3, 2],\n\t\"b\": {\n\t\t\"c\": \"<\"\n\t}\n}\n"},
		"JSON loses its last key":  {JSON, "{\n  \"a\": 1,\n  \"b\": 2\n}", `{"a":1}`, "{\n  \"a\": 1\n}"},
		"compact JSON":             {JSON, `{"a":1,"b":[]}`, `{"a":1,"b":[1,2],"c":null}`, `{"a":1,"b":[1,2],"c":null}`},
		"JSON with a repeated key": {JSON, `{"a": 1, "a": 2, "b": 1}`, `{"a":2,"b":3}`, `{"a": 1, "a": 2, "b": 3}`},

		"YAML keeps comments and quotes": {YAML, "---\n# top\né: 'x' # why\nb: \"y\"\nc:\n    d: 1 # one\n", `{"é":"it's","b":"z","c":{"d":1,"e":"no"}}`,
			"---\n# top\né: 'it''s' # why\nb: \"z\"\nc:\n    d: 1 # one\n    e: \"no\"\n"},
		"YAML lists": {YAML, "a: [x, y]\nb:\n- x # first\n# between\n- y\nc: 1\n", `{"a":["y","p, q"],"b":["y","z"],"c":1}`,
			"a: [y, 'p, q']\nb:\n# between\n- y\n- z\nc: 1\n"},
		"YAML values of another shape": {YAML, "a:\n  - x\nb:\nc: >\n  folded\n  text\n\nd: plain\n  goes on\n", `{"a":[],"b":{"k":1},"c":"short","d":"x: y"}`,
			"a: []\nb: {k: 1}\nc: >-\n  short\n\nd: 'x: y'\n"},
		"YAML block text": {YAML, "a: |\n  one\n  two\nb: 1\n", `{"a":"one\nthree\n","b":1,"t":{"server":["x"]}}`,
			"a: |\n  one\n  three\nb: 1\nt:\n  server: [x]\n"},
		"YAML block header": {YAML, "a: |  # legal\n    one\n    two\nb:\n  - |2- # odd\n     x\n", `{"a":"one\n\nthree\n","b":[" y\nz"]}`,
			"a: |  # legal\n    one\n\n    three\nb:\n  - |2- # odd\n     y\n    z\n"},
		"YAML folded text": {YAML, "a: >-\n  one two\n  three\n\n  four\n  five\n", `{"a":"zero one 2 three\nfour five!\nsix"}`,
			"a: >-\n  zero one 2\n  three\n\n  four\n  five!\n\n  six\n"},
		"YAML block cannot hold it": {YAML, "a: > # why\n  x\nb: > # why\n  x\nc: | # why\n  x\n", `{"a":"x\n  y\n","b":" x","c":null}`,
			"a: | # why\n  x\n    y\nb: ' x' # why\nc: null # why\n"},
		"YAML members change places": {YAML, "m:\n  # about a\n  - agent_id: a\n  # about b\n  - agent_id: b\n", `{"m":[{"agent_id":"b"},{"agent_id":"a"}]}`,
			"m:\n  # about b\n  - agent_id: b\n  # about a\n  - agent_id: a\n"},

		"HCL member is removed": {rewriteHCL, "[\n  # all\n\n  # above a\n  { agent_id = 1 }, # a\n  { agent_id = 2, role = 1 }, # b\n]", `[{"agent_id":2,"role":2}]`,
			"[\n  # all\n\n  { agent_id = 2, role = 2 }, # b\n]"},
		"HCL member is replaced": {rewriteHCL, "[\n  { agent_id = 1 }, # a\n  { agent_id = 2 }, # b\n]", `[{"agent_id":3},{"agent_id":2}]`,
			"[\n  { agent_id = 3 },\n  { agent_id = 2 }, # b\n]"},
		"HCL members change places": {rewriteHCL, "[\n  # a\n  { agent_id = 1, role = 1 },\n  // b\n  { agent_id = 2 },\n  # end\n]", `[{"agent_id":2},{"agent_id":1,"role":2}]`,
			"[\n  // b\n  { agent_id = 2 },\n  # a\n  { agent_id = 1, role = 2 },\n  # end\n]"},
		"HCL comment before a key":    {rewriteHCL, "{ /* a */ a = 1, /* b */ b = 2 }", `{"b":2}`, "{ /* b */ b = 2 }"},
		"HCL comment after a key":     {rewriteHCL, "{ a = 1 /* a */, b = 2 /* b */ }", `{"a":1}`, "{ a = 1 /* a */ }"},
		"HCL list starts on its line": {rewriteHCL, "[1, # one\n  2, # two\n]", `[2,1]`, "[2, # two\n  1, # one\n]"},
		"HCL object": {rewriteHCL, "{\n  # about a\n  a = 0.20 # low\n  b = var.x\n  c = 1 # gone\n}", `{"a":0.2,"b":"from a variable","d e":[1]}`,
			"{\n  # about a\n  a = 0.20 # low\n  b = var.x\n  \"d e\" = [1]\n}"},
		"HCL list is reordered": {rewriteHCL, "[\n  var.x,\n  \"b\", # second\n]", `["b","from a variable","${c}"]`,
			"[\n  \"b\", # second\n  var.x,\n  \"$${c}\",\n]"},
		"heredoc":                  {rewriteHCL, "<<-END\n\t\tone\n\n\t\t  two\n\tEND", `"one\n\n  two\n${three}\n"`, "<<-END\n\t\tone\n\n\t\t  two\n\t\t$${three}\n\tEND"},
		"heredoc holds its marker": {rewriteHCL, "<<EOT\none\nEOT", `"EOT\n"`, "<<EOT_END\nEOT\nEOT_END"},
		"heredoc cannot hold it":   {rewriteHCL, "<<-EOT\n  one\nEOT", `"  indented\n"`, `"  indented\n"`},
	} {
		value, err := rules.DecodeJSON([]byte(c.value))
		if err != nil {
			t.Fatal(name, err)
		}
		if got, err := c.rewrite(c.source, func(any) any { return value }); err != nil || got != c.want {
			t.Errorf("%s: %v, got\n%s\nwant\n%s", name, err, got, c.want)
		}
	}
}

func TestWhatCannotBeEditedIsRefused(t *testing.T) {
	t.Parallel()
	for _, value := range []any{map[string]any{"a": "other"}, map[string]any{"b": true}, map[string]any{}} {
		if got, err := rewriteHCL("{ a = var.x }", func(any) any { return value }); !errors.Is(err, errVariable) {
			t.Errorf("%v gave %q, %v", value, got, err)
		}
	}
	if got, err := YAML("a: &x one\nb: *x\n", func(any) any { return map[string]any{"a": "two", "b": "one"} }); !errors.Is(err, errYAMLForm) {
		t.Errorf("an edit of an anchor gave %q, %v", got, err)
	}
}

func TestKeepForm(t *testing.T) {
	t.Parallel()
	saved := "\uFEFFcafe\u0301\r\nmixed\nold\r\nlast"
	if got, want := KeepForm(saved, "café\nmixed\nnew\nmore\nlast"), "\uFEFFcafe\u0301\r\nmixed\nnew\r\nmore\r\nlast"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func drawValue(t *rapid.T, depth int) any {
	texts := rapid.SampledFrom([]string{"a", "b", "", "for", "no", "1", "- x", "é #:", "two\nlines\n", " ${x} ", "[,]", "null", "2001-01-01"})
	switch kind := rapid.IntRange(0, 3+2*min(depth, 1)).Draw(t, "kind"); {
	case kind >= 5 || depth == 3:
		object := map[string]any{}
		for range rapid.IntRange(0, 4).Draw(t, "members") {
			object[strings.ReplaceAll(texts.Draw(t, "key"), "\n", " ")] = drawValue(t, depth-1)
		}
		return object
	case kind == 4:
		list := []any{}
		for range rapid.IntRange(0, 4).Draw(t, "elements") {
			list = append(list, drawValue(t, depth-1))
		}
		return list
	case kind == 3:
		return rapid.SampledFrom([]any{nil, true, json.Number("-0.5"), json.Number("12345678901234567890")}).Draw(t, "scalar")
	}
	return texts.Draw(t, "text")
}

func TestAnyValueReadsBack(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		rewrite rewriter
		start   string
	}{"JSON": {JSON, "{\n  \"a\": 1\n}\n"}, "YAML": {YAML, "a: 1 # one\nb:\n  # two\n  - a\n  - b: 1\n    a: |\n      x\nfor: >- # three\n  a\n  b\n"}, "HCL": {rewriteHCL, "{\n  a = 1 # one\n}"}} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			source := c.start
			for range 3 {
				want := drawValue(t, 3)
				edited, err := c.rewrite(source, func(any) any { return want })
				if err != nil {
					t.Fatalf("%v\n%s\n%s", err, source, fingerprint(want))
				}
				var got any
				if same, err := c.rewrite(edited, func(old any) any { got = old; return old }); err != nil || same != edited || !rules.SameJSON(got, want) {
					t.Fatalf("%v\n%s\nbecame\n%s\nand not %s", err, source, edited, fingerprint(want))
				}
				source = edited
			}
		}))
	}
}

// FuzzRewrite checks that no document makes a rewrite panic, and that a JSON result is the wanted value.
func FuzzRewrite(f *testing.F) {
	f.Add("a: [1, {b: 'c'}] # d\ne: |\n  f\n? g\n: &h !!str i\nj:\n- *h\n-\n", `{"a":[2],"e":"x\ny","j":[1,2,3]}`)
	f.Add(`{"a": [1, {"b": null}], "c": "d"}`, `{"a":[{"b":1}],"e":{}}`)
	f.Fuzz(func(t *testing.T, source, value string) {
		want, err := rules.DecodeJSON([]byte(value))
		if err != nil || strings.ContainsAny(source, "\r\uFEFF") {
			return
		}
		update := func(any) any { return want }
		_, _ = YAML(source, update) // it reads its own result back
		if edited, err := JSON(source, update); err == nil {
			if got, err := rules.DecodeJSON([]byte(edited)); err != nil || !rules.SameJSON(got, want) {
				t.Errorf("%q became %q", source, edited)
			}
		}
	})
}
