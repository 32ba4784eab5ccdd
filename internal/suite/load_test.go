package suite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-envai/internal/assertion"
	"terraform-provider-envai/internal/document"
)

// writeFiles takes a name and a text for each file, and returns the path of the first.
func writeFiles(tb testing.TB, files ...string) string {
	tb.Helper()
	dir := tb.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(files[i+1]), 0o700)); err != nil {
			tb.Fatal(err)
		}
	}
	return filepath.Join(dir, files[0])
}

func load(t *testing.T, files ...string) *Suite {
	t.Helper()
	s, err := Load(writeFiles(t, files...))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// outline has a line for each turn. It shows an assertion by what it says of the answer "?".
func outline(t *testing.T, s *Suite) (lines []string) {
	for _, c := range s.Cases {
		for _, turn := range c.Turns {
			parts := []string{fmt.Sprintf("%s %d/%d %q", c.Description, c.MinPasses, c.Repeat, turn.Message)}
			for _, check := range turn.Checks {
				verdict := check.assertion.Check(t.Context(), assertion.Turn{Answer: "?", Cost: new(1.0)})
				parts = append(parts, fmt.Sprintf("[%s %s]", check.Type, verdict.Reason))
			}
			lines = append(lines, strings.TrimSpace(strings.Join(parts, " ")))
		}
	}
	return lines
}

func expectOutline(t *testing.T, s *Suite, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, outline(t, s)); diff != "" {
		t.Errorf("the cases differ (-want +got):\n%s", diff)
	}
}

func TestLoadAppliesDefaultsVariablesAndIncludes(t *testing.T) {
	s := load(t, "suite.yaml", `
description: Support
providers: [openai:gpt]
prompts: ["{{ greeting }}, {{question}}"]
defaultTest:
  vars: {greeting: Hi}
  repeat: 3
  min_passes: 2
  tools:
    lookup: {output: {total: 20}}
  assert:
    - &polite {type: starts-with, value: "{{greeting}}"}
tests:
  - description: own count
    repeat: 5
    vars: {question: "is {{this}} text?", greeting: Hey, amount: 20.50}
    tools:
      refund: {command: [sh, refund.sh]}
    assert:
      - {<<: *polite, type: contains}
      - {type: equals, value: {amount: "{{amount}}", note: "${{amount}}"}}
  - description: chat
    vars: {greeting: Yo}
    turns:
      - vars: {question: file://question.txt}
      - vars: {question: "and then?"}
        attachments: [question.txt]
        assert: [{type: is-json, value: file://schema.json}]
  - file://more/cases.json
`, "refund.sh", "cat", "question.txt", "where is it?\n", "schema.json", `{"type": "object"}`,
		"more/cases.json", `["file://more/last.csv", {"vars": {"question": "\ud83d\ude00"}}]`,
		"more/last.csv", "question\nfrom CSV\n")

	expectOutline(t, s,
		`own count 5/5 "Hey, is {{this}} text?" [starts-with the answer does not start with "Hey"] [contains the answer does not contain "Hey"] [equals the answer is not JSON]`,
		`chat 2/3 "Yo, where is it?" [starts-with the answer does not start with "Yo"]`,
		`chat 2/3 "Yo, and then?" [starts-with the answer does not start with "Yo"] [is-json the answer is not JSON: invalid character '?' looking for beginning of value]`,
		`2/3 "Hi, from CSV" [starts-with the answer does not start with "Hi"]`,
		`2/3 "Hi, 😀" [starts-with the answer does not start with "Hi"]`)
	first := s.Cases[0].Turns[0]
	if verdict := first.Checks[2].assertion.Check(t.Context(), assertion.Turn{Answer: `{"amount": 20.5, "note": "$20.50"}`}); verdict.Outcome != assertion.Pass {
		t.Errorf("a number that stands alone did not stay a number: %v", verdict)
	}
	if handlers := first.tools.handlers; handlers["lookup"].Output != `{"total":20}` || handlers["refund"].Dir != filepath.Dir(s.Path) {
		t.Errorf("handlers = %+v", handlers)
	}
	if handlers := s.Cases[1].Turns[0].tools.handlers; len(handlers) != 1 {
		t.Errorf("one case's handler reached another: %+v", handlers)
	}
	if s.MaxTurns() != 17 || len(s.Notices) != 1 || !strings.Contains(s.Notices[0], "suite.yaml:3: providers is ignored") {
		t.Errorf("MaxTurns() = %d, Notices = %q", s.MaxTurns(), s.Notices)
	}
}

func TestAListItemCanBeAFile(t *testing.T) {
	expectOutline(t, load(t, "s.yaml", "- {vars: {a: b}, assert: [{type: not-contains-any, value: [x, 'file://word.txt']}]}\n- file://t.csv",
		"word.txt", "?\n", "t.csv", "q,__expected\nc,\"not-contains-any: file://word.txt, x\""),
		`1/1 "b" [not-contains-any the answer contains "?"]`, `1/1 "c" [not-contains-any the answer contains "?"]`)
}

func TestCSVCells(t *testing.T) {
	expectOutline(t, load(t, "suite.csv", `message,note,__expected,__expected2
a,,Paris,Note: capital
b,"x, y","contains-all: {{note}}, z",not-icontains: ?
c,,cost(0.02),is-json
d,,"trajectory:tool-used: a, b",not-trajectory:tool-used: a
e,,equals: note: x,regex:^\d
f,,yes
`),
		`1/1 "a" [equals the answer is not "Paris"] [equals the answer is not "Note: capital"]`,
		`1/1 "b" [contains-all the answer does not contain "x, y", "z"] [not-icontains the answer contains "?"]`,
		`1/1 "c" [cost the turn cost $1, more than $0.02] [is-json the answer is not JSON: invalid character '?' looking for beginning of value]`,
		`1/1 "d" [trajectory:tool-used "a" was not called; "b" was not called] [not-trajectory:tool-used ]`,
		"1/1 \"e\" [equals the answer is not \"note: x\"] [regex the answer does not match `^\\d`]",
		`1/1 "f" [equals the answer is not "yes"]`)
}

func inUTF16(text string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, file := range [][2]string{
		{"a.csv", "__description,message,__expected\ncafé,\"one, two;\nthree\",contains: é\n"},
		{"a.csv", "\n;;\n__description;message;__expected;\n;;;\ncafé;\"one, two;\nthree\";contains: é;\n;;;\n"},
		{"a.csv", "sep=;\n\"__description\";\"message\";\"__expected\"\ncafé;\"one, two;\nthree\";contains: é\n"},
		{"a.CSV", "__description\tmessage\t__expected\ncafé\t\"one, two;\nthree\"\tcontains: é\n"},
		{"a.csv", "__description, message, __expected\ncafé, \"one, two;\nthree\", contains: é \n"},
		{"a.yml", "---\n- description: café\n  vars:\n    message: |-\n      one, two;\n      three\n  assert: [{type: contains, value: é}]\n---\n"},
		{"a.json", "[\n\t{\"description\": \"caf\\u00e9\", \"vars\": {\"q\": \"one, two;\\nthree\"},\n\t\"assert\": [{\"type\": \"contains\", \"value\": \"é\"}]}\n]\n"},
	} {
		name, text := file[0], file[1]
		windows := strings.ReplaceAll(text, "\n", "\r\n")
		for _, saved := range []string{text, "\ufeff" + windows, strings.TrimSuffix(text, "\n"), strings.ReplaceAll(text, "\n", "\r"), inUTF16(windows)} {
			expectOutline(t, load(t, name, saved), `café 1/1 "one, two;\nthree" [contains the answer does not contain "é"]`)
		}
	}
}

// expectFaults wants one fault for each text, which starts with the file's name and the line.
func expectFaults(t *testing.T, files []string, want ...string) {
	t.Helper()
	path := writeFiles(t, files...)
	s, err := Load(path)
	faults, _ := errors.AsType[document.FaultsError](err)
	if len(faults) != len(want) || len(s.Cases) > 0 {
		t.Errorf("want %d faults %q, got %.9000v", len(want), want, err)
		return
	}
	for i, fault := range faults {
		got := strings.ReplaceAll(fault.String(), filepath.Dir(path)+string(filepath.Separator), "")
		if place, cause, _ := strings.Cut(want[i], " "); !strings.HasPrefix(got, place) || !strings.Contains(got, cause) {
			t.Errorf("got  %s\nwant %s", got, want[i])
		}
	}
}

func TestEveryFaultIsListedByFileAndLine(t *testing.T) {
	expectFaults(t, []string{"s.yaml", `threshold: 0.5
tests:
  - vars: {message: a}
    asert: []
  - vars: {message: a}
    assert:
      - {type: javascript, value: "true"}
      - {type: contains, value: "{{nope}}"}
      - {type: contains, value: a, value: b}
      - {type: contains-any, value: []}
      - {type: cost}
      - {type: regex, value: (}
      - {type: equals, value: a, weight: 0}
      - {type: not-contains, value: file://check.py}
  - {vars: {a: 1, b: 2}, assert: [{type: is-json}]}
  - {vars: {a: [1, 2]}, assert: [{type: is-json}]}
  - {vars: {a: " "}, assert: [{type: is-json}]}
  - {vars: {a: b}, assert: [{type: is-json}], min_passes: 0}
  - {vars: {a: b}, assert: [{type: is-json}], min_passes: 3, repeat: 2}
  - {vars: {a: b}, assert: [{type: is-json}], repeat: 101}
  - {vars: {a: b}, assert: [{type: is-json}], attachments: [gone.pdf]}
  - {vars: {a: b}, assert: [{type: is-json}], tools: {t: {command: [python3, gone.py]}}}
  - {vars: {a: b}, assert: [{type: is-json}], tools: {t: {output: "", command: [x]}}}
  - {turns: [{vars: {a: b}}], assert: [{type: is-json}]}
  - {turns: [{vars: {a: b}}]}
  - {turns: []}
  - file://gone.csv
  - file://t.csv
  - file://u.json
`, "t.csv", `message,__expcted,__expected,expected,message
a,,fn: true,,a
a,,similar(0.8): b,,a
a,,cost(cheap),,a
a,,contains:,,a
a,,,,a
a,,b,c,a
a,,b,,a,stray
a,,say "b",,a
`, "u.json", "[\n{\"vars\": {},\n \"vars\": {}, \"assert\": [{\"type\": \"is-json\"}]}]"},
		"s.yaml:1: threshold is not a known key",
		"s.yaml:3: the case has no assertion",
		"s.yaml:4: tests.0.asert is not a known key",
		`s.yaml:7: "javascript" is not a known type`,
		`s.yaml:8: the variable "nope" is not defined`,
		`s.yaml:9: the key "value" is already on line 9`,
		"s.yaml:10: is empty",
		"s.yaml:11: cost needs a threshold",
		"s.yaml:12: not a valid regular expression",
		"s.yaml:13: weight is not a known key",
		"s.yaml:14: is a script",
		"s.yaml:15: none is named message",
		"s.yaml:16: is a list",
		"s.yaml:17: the message is empty",
		"s.yaml:18: min_passes must be a whole number from 1 to 100",
		"s.yaml:19: min_passes is 3, but repeat is only 2",
		"s.yaml:20: repeat must be a whole number from 1 to 100",
		`s.yaml:21: cannot attach "gone.pdf"`,
		`s.yaml:22: cannot read "gone.py"`,
		"s.yaml:23: needs either output or command",
		"s.yaml:24: cannot stand beside turns",
		"s.yaml:25: the case has no assertion",
		"s.yaml:26: turns is empty",
		`s.yaml:27: cannot read "gone.csv"`,
		`t.csv:1: "__expcted" is not a known column`,
		`t.csv:1: the column "message" is repeated`,
		`t.csv:2: "fn" is not a known type`,
		`t.csv:3: "similar" is not a known type`,
		"t.csv:4: must be a number",
		"t.csv:5: the value of contains is missing",
		"t.csv:6: the case has no assertion",
		`t.csv:7: nothing uses the variable "expected"`,
		"t.csv:8: the row has 6 cells",
		"t.csv:9: the CSV is not valid",
		"u.json:2: there is no message",
		`u.json:3: the key "vars" is already on line 2`)
}

func TestFilesThatCannotBeASuite(t *testing.T) {
	const oneCase = "- {vars: {a: b}, assert: [{type: is-json}]}\n"
	deep := func(text string) string { return strings.Repeat("[", 100) + text + strings.Repeat("]", 100) }
	bomb := []string{"- &a0 [x, x, x, x, x, x, x, x, x]"}
	for i := range 12 {
		bomb = append(bomb, fmt.Sprintf("- &a%d [%s]", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9)))
	}
	for _, test := range []struct {
		want  string
		files []string
	}{
		{"s.yaml:1: no cases", []string{"s.yaml", "# nothing yet\n"}},
		{"s.yaml:1: no cases", []string{"s.yaml", "tests: []"}},
		{"s.yaml:1: tests is missing", []string{"s.yaml", "description: x"}},
		{"s.csv:1: no cases", []string{"s.csv", "message,__expected\n,\n"}},
		{"e.yaml:1: no cases", []string{"s.yaml", oneCase + "- file://e.yaml", "e.yaml", "[]"}},
		{"s.txt: must end in .yaml", []string{"s.txt", oneCase}},
		{"s.yaml:2: not valid", []string{"s.yaml", oneCase + "- a: b: c"}},
		{"s.yaml:2: second YAML document", []string{"s.yaml", oneCase + "--- " + oneCase[2:]}},
		{"s.json:2: not valid", []string{"s.json", "[\n{},]"}},
		{"s.csv:2: not UTF-8", []string{"s.csv", "message,__expected\ncaf\xe9,a\n"}},
		{"s.csv:2: not valid", []string{"s.csv", "message,__expected\n\"a,b\nc,d\n"}},
		{"s.yaml:1: exactly one template", []string{"s.yaml", "prompts: [a, b]\ntests:\n" + oneCase}},
		{"s.yaml:3: template at s.yaml:1, the variable \"a | upper\"", []string{"s.yaml", "prompts: ['{{ a | upper }}']\ntests:\n" + oneCase}},
		{"i.yaml:1: defaultTest is not a known key", []string{"s.yaml", "tests: file://i.yaml", "i.yaml", "defaultTest: {}\ntests:\n" + oneCase}},
		{"b.yaml:1: includes itself", []string{"a.yaml", "- file://b.yaml", "b.yaml", "- file://./a.yaml"}},
		{"s.yaml: aliases make the file", []string{"s.yaml", strings.Join(bomb, "\n")}},
		{"s.yaml:1: nests deeper", []string{"s.yaml", "&a [b, *a]"}},
		{"s.yaml:2: nests deeper", []string{"s.yaml", "- &a " + deep("") + "\n- " + deep("*a")}},
		{"s.yaml: more than 100000 assertions", []string{"s.yaml", "defaultTest:\n  assert:\n" + strings.Repeat("  - {type: equals, value: '{{a}}'}\n", 100) + "tests:\n" + strings.Repeat(oneCase, 1000)}},
		{"s.yaml: nests deeper", []string{"s.yaml", deep(deep(""))}},
		{"s.yaml: the limit is 4194304", []string{"s.yaml", strings.Repeat("#", MaxFileBytes+1)}},
		{"s.yaml: the limit is 400000", []string{"s.yaml", "[" + strings.Repeat("1,", MaxSeparators) + "]"}},
		{"s.yaml: the limit is 400000", []string{"s.yaml", strings.Repeat("-\n", MaxSeparators+1)}},
		{"s.csv:2: the limit is 400000", []string{"s.csv", "q\n" + strings.Repeat(",", MaxSeparators+1)}},
		{"s.json:1: more than 10000 cases", []string{"s.json", "[" + strings.Repeat("1,", MaxCases) + "1]"}},
		{`s.csv:2: nothing uses the variable "exptected2"`, []string{"s.csv", "message,topic,__expected,exptected2\na,cost,b,contains: c\n"}},
		{`s.yaml:2: nothing uses the variable "a"`, []string{"s.yaml", "prompts: [prompt.txt]\ntests: [{vars: {a: b}, assert: [{type: is-json}]}]"}},
		{`q.csv:2: nothing uses the variable "mesage"`, []string{"s.yaml", "defaultTest: {vars: {message: hi}}\ntests: file://q.csv", "q.csv", "mesage,__expected\na,b"}},
		{`s.yaml:1: nothing uses the variable "mesage"`, []string{"s.yaml", "[{vars: {message: hi}, turns: [{vars: {mesage: a}, assert: [{type: is-json}]}]}]"}},
		{`s.yaml:1: cannot read "gone.txt"`, []string{"s.yaml", "[{vars: {a: b}, assert: [{type: not-contains-any, value: [a, 'file://gone.txt']}]}]"}},
		{"s.csv:2: more than one assertion", []string{"s.csv", "q,__expected\na,\"not-contains: b\nnot-contains: c\""}},
		{"s.csv:10002: more than 10000 cases", []string{"s.csv", "q,__expected\n" + strings.Repeat("a,b\n", MaxCases+5)}},
		{"s.yaml: the limit is 100000", []string{"s.yaml", "defaultTest: {repeat: 100}\ntests:\n" + strings.Repeat(oneCase, 1001)}},
		{"b.yaml: more than 1000 files", []string{"a.yaml", strings.Repeat("- file://b.yaml\n", 100), "b.yaml", strings.Repeat("- file://c.yaml\n", 100), "c.yaml", oneCase}},
		{"s.yaml: larger than 32 MiB", []string{"s.yaml", "prompts: ['" + strings.Repeat("{{big}}", 1000) + "']\ndefaultTest: {vars: {big: " + strings.Repeat("x", 100_000) + "}}\ntests:\n" + oneCase}},
	} {
		expectFaults(t, test.files, test.want)
	}
}

func TestFaultsInOneCaseAreCutOff(t *testing.T) {
	_, err := Load(writeFiles(t, "s.yaml", "- vars: {a: b}\n  attachments: ["+strings.Repeat("1,", 3*MaxFaults)+"]"))
	if faults, _ := errors.AsType[document.FaultsError](err); len(faults) != MaxFaults+1 || !strings.Contains(faults[0].Cause, "reading stopped") {
		t.Errorf("got %.500v", err)
	}
}

func TestDigest(t *testing.T) {
	files := []string{
		"suite.yaml", "defaultTest:\n  attachments: [a.txt]\n  tools:\n    t: {command: [./t.sh, --data=d.json, e.json, word]}\ntests: file://more.csv\n",
		"more.csv", "q,__expected\nfile://q.txt,b\n", "q.txt", "q\n", "a.txt", "a\n", "t.sh", "cat\n", "d.json", "{}\n", "e.json", "{}\n",
	}
	want := load(t, files...).Digest

	windows := append([]string{"suite.yaml", "", "unrelated.txt", "x"}, files...)
	for i := 1; i < len(windows); i += 2 {
		windows[i] = "\ufeff" + strings.ReplaceAll(windows[i], "\n", "\r\n")
	}
	if got := load(t, windows...).Digest; got != want {
		t.Error("the digest changed with the directory, the line endings or a file that the suite does not name")
	}
	for i := 0; i < len(files); i += 2 {
		edited := slices.Clone(files)
		edited[i+1] = strings.Replace(files[i+1], "\n", " \n", 1)
		if load(t, edited...).Digest == want {
			t.Errorf("the digest did not change with %s", files[i])
		}
	}
}

func fuzzLoad(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(text, "/", "|") // keeps the fuzzer's paths inside the test's directory
		s, err := Load(writeFiles(t, name, text))
		if faults, _ := errors.AsType[document.FaultsError](err); (len(faults) > 0) == (len(s.Cases) > 0) {
			t.Fatalf("%d cases, and the error %v", len(s.Cases), err)
		}
		for _, c := range s.Cases {
			checks := 0
			for _, turn := range c.Turns {
				checks += len(turn.Checks)
			}
			if checks == 0 || c.MinPasses < 1 || c.MinPasses > c.Repeat {
				t.Fatalf("accepted %+v", c)
			}
		}
		outline(t, s)
	})
}

func FuzzLoadYAML(f *testing.F) {
	fuzzLoad(f, "s.yaml", "- &a {vars: {a: b}, repeat: 2, min_passes: 1, assert: [{type: not-regex, value: '{{a}}'}]}\n- *a",
		"prompts: ['{{a}}']\ndefaultTest: {assert: [{type: cost, threshold: 1}], tools: {t: {output: x}}}\ntests: [{turns: [{vars: {a: 1}}]}]")
}

func FuzzLoadJSON(f *testing.F) {
	fuzzLoad(f, "s.json", `[{"vars": {"a": 1e2}, "assert": [{"type": "contains-json", "value": {"required": ["a"]}}]}]`)
}

func FuzzLoadCSV(f *testing.F) {
	fuzzLoad(f, "s.csv", "q;__expected;__expected1\n\"a\nb\";contains-any: a, {{q}};latency(3)\n", "q,__expected\na,trajectory:tool-used: t\n")
}
