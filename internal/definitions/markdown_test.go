package definitions_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-envai/internal/definitions"
	"terraform-provider-envai/internal/document"
	"terraform-provider-envai/internal/rules"
)

const analystFile = `---
format: 1
name: Analyst é
mode: subagent
description: |-
  Reads sales.
  ---
  Says "why".
model: openai/gpt-5-mini
tools:
  server: [exa_search, calculator, exa_search]
  client: [lookup]
permissions: {read: allow}
config:
  seed: 9007199254740993
can_write_skills: true
---

Explain ${sales} <briefly> 🙂

---

Then stop.
`

// withKeys is a valid agent with more front matter, which starts on line 4.
func withKeys(lines string) string {
	return "---\nformat: 1\nmode: primary\n" + lines + "\n---\nHelp.\n"
}

func TestParseAgentReadsAFileHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	want := definitions.Agent{
		Name:           "Analyst é",
		Mode:           "subagent",
		SystemPrompt:   "Explain ${sales} <briefly> 🙂\n\n---\n\nThen stop.",
		Description:    "Reads sales.\n---\nSays \"why\".",
		Model:          "openai/gpt-5-mini",
		ServerTools:    []string{"calculator", "exa_search"},
		ClientTools:    []string{"lookup"},
		Permissions:    `{"read":"allow"}`,
		Config:         `{"seed":9007199254740993}`,
		CanWriteSkills: true,
	}
	for name, text := range map[string]string{
		"clean":            analystFile,
		"CRLF":             strings.ReplaceAll(analystFile, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(analystFile, "\n", "\r"),
		"BOM":              "\uFEFF" + analystFile,
		"no final newline": strings.TrimSuffix(analystFile, "\n"),
		"spaces after ---": strings.NewReplacer("---\nformat", "---  \nformat", "true\n---", "true\n--- \t").Replace(analystFile),
		"blank lines":      "\n \n" + analystFile + "\n\u00A0\n",
	} {
		got, err := definitions.ParseAgent(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v, diff:\n%s", name, err, diff)
		}
	}
}

func TestParseAgentFillsDefaults(t *testing.T) {
	t.Parallel()
	want := definitions.Agent{
		Mode: "primary", SystemPrompt: "Help.", ServerTools: []string{}, ClientTools: []string{}, Permissions: "{}", Config: "{}",
	}
	for _, lines := range []string{
		"",
		"name:\ndescription:\nmodel: ~\ntools:\nconfig:\ncan_write_skills:",
		"tools: {server: null, client: []}\npermissions: []\ncan_write_knowledge: no",
	} {
		got, err := definitions.ParseAgent(withKeys(lines))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: error %v, diff:\n%s", lines, err, diff)
		}
	}
}

func TestParseAgentKeepsValuesAsWritten(t *testing.T) {
	t.Parallel()
	for config, want := range map[string]string{
		`{a: 123456789012345678901234567890, b: 0.10, c: -1E3}`:    `{"a":123456789012345678901234567890,"b":0.10,"c":-1E3}`,
		`{a: +1, b: -.5, c: 5., d: 1_000, e: 0x1F, f: 0o17}`:       `{"a":1,"b":-0.5,"c":5,"d":1000,"e":31,"f":15}`,
		`{a: yes, b: 2026-01-02, c: "1", d: !!str 2, 3: True}`:     `{"3":true,"a":"yes","b":"2026-01-02","c":"1","d":"2"}`,
		"#settings\n  a: C# code # why\n  b: 'x #y' #z\n  c: 1 #n": `{"a":"C# code","b":"x #y","c":1}`,
		`{a: {}, b: [], c: null, d: "", e: "<&>"}`:                 `{"a":{},"b":[],"c":null,"d":"","e":"<&>"}`,
		`{a: &a {x: 1, y: 1}, b: {y: 2, <<: [*a, {x: 3}]}}`:        `{"a":{"x":1,"y":1},"b":{"x":1,"y":2}}`,
	} {
		if got, err := definitions.ParseAgent(withKeys("config: " + config)); err != nil || got.Config != want {
			t.Errorf("config %s = %s, %v; want %s", config, got.Config, err, want)
		}
	}
}

func aliasBomb() string {
	var text strings.Builder
	text.WriteString("config:\n  a0: &a0 [x, x, x, x, x, x, x, x, x]")
	for i := 1; i < 30; i++ {
		fmt.Fprintf(&text, "\n  a%d: &a%d [%s]", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	return withKeys(text.String())
}

func TestParseAgentNamesTheLineAndCause(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"":                                   "line 1: the file is empty",
		"# Title\n":                          `line 1: the file must start with a line of ---, not "# Title"`,
		"---\nformat: 1\nHelp.":              "line 1: the front matter has no closing line",
		"---\nformat: 1\nmode: primary\n---": "the system prompt, which follows the front matter, is blank",
		"---\n- a\n---\nHelp.":               "line 2: the front matter must be lines of key: value",
		"---\n---\nHelp.":                    "the front matter must be lines of key: value",
		"---\nmode: primary\n---\nHelp.":     "format is missing",
		"---\nformat: '1'\nmode: primary\n---\n.": `line 2: format must be 1, not the text "1"`,
		"---\nformat: 1\nmode: boss\n---\nHelp.":  `line 3: mode must be primary or subagent, not the text "boss"`,
		withKeys("name: \xff"):                    "not UTF-8",

		withKeys("modle: x"):                          "line 4: modle is not a known key",
		withKeys(`"\e[2J": x`):                        `line 4: "\x1b[2J" is not a known key`,
		withKeys("system_prompt: x"):                  "line 4: system_prompt is not a known key",
		withKeys("tools:\n  remote: []"):              "line 5: tools.remote is not a known key",
		withKeys("tools: [a]"):                        "line 4: tools must be a mapping, not a list",
		withKeys("tools:\n  server: a"):               "line 5: tools.server must be a list",
		withKeys("tools:\n  client:\n  - a\n  - 1"):   "line 7: tools.client.1 must be text, not the number 1",
		withKeys("name: ' '"):                         "line 4: name is blank",
		withKeys("can_write_skills: 'yes'"):           "line 4: can_write_skills must be true or false",
		withKeys("permissions: [a]"):                  "line 4: permissions must be a mapping",
		withKeys("config: {a: [{max_tokens: 1}]}"):    `line 4: config is not valid: it has the key "a.0.max_tokens"`,
		withKeys("name: " + strings.Repeat("é", 256)): "line 4: name has 256 characters, and the limit is 255",

		withKeys("mode: subagent"):                                      `line 4: the key "mode" is already on line 3`,
		withKeys("name: a\ndescription: b: c"):                          "line 5: the YAML is not valid: mapping values are not allowed",
		withKeys("description: Use when: asked"):                        "line 4: the YAML is not valid: mapping values are not allowed in this context; if the value is text, put it in quotes",
		withKeys("description: [beta] Helps"):                           "put it in quotes",
		withKeys("description: Answers in the #billing room\nmodel: x"): `line 4: YAML drops the line from "#billing" on, as a comment; put the value in quotes`,
		withKeys("description: #billing room\nmodel: x"):                `line 4: YAML drops the line from "#billing" on`,
		withKeys("description: Answers\n  in #billing"):                 `YAML drops the line from "#billing" on`,
		withKeys("config:\n  rooms:\n  - room #1"):                      `line 6: YAML drops the line from "#1" on`,
		withKeys("config:\n  a: 1\n b: 2"):                              "line 6: the YAML is not valid",
		withKeys("config:\n\ta: 1"):                                     "line 5: the YAML is not valid",
		withKeys("name: \"open\nmodel: x"):                              "line 4: the YAML is not valid",
		withKeys("name: a\nmodel: *nothing"):                            "line 5: the YAML is not valid: unknown anchor",
		withKeys("...\nname: lost"):                                     "line 5: the YAML is not valid: it holds a second",
		withKeys("config: {[a]: 1}"):                                    "line 4: a key must be plain text",
		withKeys("config: {<<: 1}"):                                     "line 4: << must be given a mapping",
		withKeys("config: {a: .inf}"):                                   `line 4: ".inf" is not a number that JSON can hold`,
		withKeys("config: {a: 010}"):                                    `line 4: "010" is octal to some readers`,
		withKeys("description: !urgent task"):                           `line 4: "task" has the tag !urgent`,
		withKeys("config: !php/object {a: 1}"):                          `line 4: the tag !php/object`,
		withKeys("config: {a: 1" + strings.Repeat("0", 400) + "}"):      "is not a number that JSON can hold",

		aliasBomb(): "aliases make the front matter more than 20 times its size",
		withKeys("config: {a: &a " + strings.Repeat("x", 800_000) + ", b: *a, c: *a}"): "more than 2 MiB",
		withKeys("config: &a {b: *a}"): "line 4: the front matter nests deeper than 128 levels",
		withKeys("config: " + strings.Repeat("[", rules.MaxJSONDepth) + strings.Repeat("]", rules.MaxJSONDepth)): "nests deeper than 128",
		withKeys("config: " + strings.Repeat("[", 100_000)):                                                      "line 4: the YAML is not valid",
		withKeys("") + strings.Repeat("x", definitions.MaxMarkdownBytes):                                         "the limit is 1048576",
	} {
		_, err := definitions.ParseAgent(text)
		faults, _ := errors.AsType[document.FaultsError](err)
		if len(faults) != 1 || !strings.Contains(err.Error(), want) {
			t.Errorf("ParseAgent(%.80q) = %v, want one fault with %q", text, err, want)
		}
	}
}

func FuzzParseAgent(f *testing.F) {
	f.Add(analystFile)
	f.Add(aliasBomb())
	f.Add(withKeys("config: {a: &a {x: -.5e3}, b: {<<: *a}}\ncan_write_skills: on"))
	f.Fuzz(func(t *testing.T, text string) {
		agent, err := definitions.ParseAgent(text)
		if err != nil {
			if strings.ContainsAny(err.Error(), "\x1b\r\x00") {
				t.Fatalf("the error has a control character: %q", err)
			}
			return
		}
		for _, object := range []string{agent.Config, agent.Permissions} {
			if _, err := rules.DecodeJSON([]byte(object)); err != nil {
				t.Fatalf("accepted %q as %s: %v", text, object, err)
			}
		}
		again, err := definitions.ParseAgent(strings.ReplaceAll(rules.UnifyLines(text), "\n", "\r\n"))
		if diff := cmp.Diff(agent, again); err != nil || diff != "" {
			t.Fatalf("CRLF changes %q: error %v, diff:\n%s", text, err, diff)
		}
	})
}
