package sandbox

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const yamlScript = `turns:
  - message: café
    cost_usd: 0.5
    steps:
      - tool: search
        args: {day: 2027-01-02, n: 1}
      - wait: 2s
      - say: |
          😀 {{output.search}}
`

const jsonScript = `{"turns": [{
	"message": "caf\u00e9", "cost_usd": 0.5,
	"steps": [
		{"tool": "search", "args": {"day": "2027-01-02", "n": 1}},
		{"wait": "2s"},
		{"say": "\ud83d\ude00 {{output.search}}\n"}
	]
}]}`

func TestScriptFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	want := []Turn{{Message: "café", CostUSD: new(0.5), Steps: []Step{
		{Tool: "search", Args: `{"day":"2027-01-02","n":1}`}, {Wait: 2 * time.Second}, {Say: "😀 {{output.search}}\n"},
	}}}
	for _, clean := range []string{yamlScript, jsonScript} {
		for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")} {
			got, err := parseTurns([]byte(text))
			if diff := cmp.Diff(want, got, cmp.AllowUnexported(Turn{})); err != nil || diff != "" {
				t.Errorf("%q: error %v, difference:\n%s", text, err, diff)
			}
		}
	}
}

func TestScriptMistakes(t *testing.T) {
	t.Parallel()
	steps := func(list string) string { return "turns:\n- steps: [" + list + "]" }
	for text, want := range map[string]string{
		"":                      `a list named "turns"`,
		"turns: [{message: m}]": "turn 1: it has no steps",
		"turns: [{cost_usd: -1, steps: [{say: x}]}]":           "cost_usd must be",
		"turns: [{variants: [[{say: x}], []]}]":                "variant 2: it has no steps",
		"turns: [{steps: [{say: x}], variants: [[{say: y}]]}]": "cannot both be set",
		"turns: [{steps: [{say: x}], judge: [{question: q}]}]": "needs a choice",
		steps("{sya: x}"):                                           "line 2: field sya not found",
		steps("{say: x}, {say: x, fail: y}"):                        "turn 1: step 2: it needs exactly one of",
		steps("{delegate: d, steps: [{}]}"):                         "step 1: step 1: it needs exactly one of",
		steps("{say: x, args: {a: 1}}"):                             "belong to a tool step",
		steps("{tool: t, args: [1]}"):                               "line 2: cannot unmarshal",
		steps("{tool: t, args: {a: .inf}}"):                         "line 2: args cannot be converted to JSON",
		steps("{say: '{{output.t}}'}"):                              `"{{output.t}}" names no tool`,
		steps("{repeat: 1001, parallel: [{say: x, repeat: 1000}]}"): "repeat must be",
		steps("{say: x}") + "\n---\nturns: []":                      "a single document",
		strings.Repeat(" ", maxScriptBytes+1):                       "larger than 4 MiB",
	} {
		if _, err := parseTurns([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got error %v, want %q", text, err, want)
		}
	}
}

func FuzzParseTurns(f *testing.F) {
	f.Add([]byte(yamlScript))
	f.Add([]byte(jsonScript))
	f.Fuzz(func(t *testing.T, text []byte) {
		if turns, err := parseTurns(text); err == nil && len(turns[0].Steps)+len(turns[0].Variants) == 0 {
			t.Errorf("a turn with no steps was accepted from %q", text)
		}
	})
}

func FuzzJSONRoundTrip(f *testing.F) {
	f.Add([]byte(`{"b":[1.0,{},[],null,true],"a":"\u00e9"}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		value, err := parseJSON(text)
		if err != nil {
			return
		}
		again, err := parseJSON(appendJSON(nil, value))
		if diff := cmp.Diff(value, again, cmp.AllowUnexported(property{})); err != nil || diff != "" {
			t.Errorf("%q: error %v, difference:\n%s", text, err, diff)
		}
	})
}
