package rules_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-envai/internal/rules"
)

func TestDecodeJSONNamesTheFault(t *testing.T) {
	t.Parallel()
	for input, want := range map[string]string{
		"":                         "missing or ends too early",
		`{"a":`:                    "missing or ends too early",
		"{\r\n\"a\": 1,\r\n}":      "line 3",
		"{}\n{}":                   "line 2: text follows",
		`[1e-9999999]`:             "too close to zero",
		`[0e99999999999999999999]`: "exponent beyond",
		"0." + strings.Repeat("3", rules.MaxNumberLength): "more than 1000 characters",
		`[1e999]`: "too large",
		strings.Repeat("[", rules.MaxJSONDepth+1) + strings.Repeat("]", rules.MaxJSONDepth+1): "deeper than 128",
		strings.Repeat(" ", rules.MaxJSONBytes) + "1":                                         "the limit is",
	} {
		if _, err := rules.DecodeJSON([]byte(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("DecodeJSON(%.20q) = %v, want an error with %q", input, err, want)
		}
	}
}

func TestFindMaxTokens(t *testing.T) {
	t.Parallel()
	for config, want := range map[string]string{
		`{"max_tokens":null}`:                 "max_tokens",
		`{"a":[1,{"b":{"max_tokens":1}}]}`:    "a.1.b.max_tokens",
		`{"a":"max_tokens","max_tokens_2":1}`: "",
	} {
		decoded, err := rules.DecodeJSON([]byte(config))
		if err != nil {
			t.Fatal(err)
		}
		if path, found := rules.FindMaxTokens(decoded); path != want || found != (want != "") {
			t.Errorf("FindMaxTokens(%s) = %q, %t, want %q", config, path, found, want)
		}
	}
}

func TestCompileToolSchema(t *testing.T) {
	t.Parallel()
	local := filepath.Join(t.TempDir(), "local.json")
	if err := os.WriteFile(local, []byte(`{}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for schema, want := range map[string]string{
		"\uFEFF{\r\n\"type\": \"object\"}":                                                                    "",
		`{"type":"object","properties":{"a":{"pattern":"^(?!x)\\d"}}}`:                                        "",
		`{"type":"object","properties":{"a":{"pattern":"^\\p{L}+$"}}}`:                                        "",
		`{"type":"object","patternProperties":{"\\p{Letter}\\p{Script=Greek}\\p{Extended_Pictographic}":{}}}`: "",
		`{"type":"object","properties":{"a":{"pattern":"^\\d\\-\\_[\\w-.]{$"}}}`:                              "",
		`{"type":"object","properties":{"a":{"items":[{"type":"string"}],"additionalItems":false}}}`:          "",
		`{"type":"object","properties":{"a":{"minimum":0,"exclusiveMinimum":true}}}`:                          "",
		`{"type":"object","properties":{"a":{"items":[{"type":"text"}]}}}`:                                    "/properties/a/items/0/type",
		`{"type":"object","properties":{"a":{"items":7}}}`:                                                    "/properties/a/items",
		`{"type":"object","$defs":{"a":{"type":"text"}}}`:                                                     "/$defs/a/type",
		`{"type":"object","properties":{"a":{"pattern":"\\p{Nothing}"}}}`:                                     "/properties/a/pattern",
		`{"type":"object","multipleOf":1e-9999999}`:                                                           "too close to zero",
		`{"type":"object","$ref":"#/$defs/none"}`:                                                             `"$ref" leads nowhere`,
		`{"type":"array"}`: `"type": "object"`,
		`[]`:               `"type": "object"`,
		`{"type":"object","properties":{"a":{"type":"text"}}}`:              "/properties/a/type",
		`{"type":"object","$ref":"other.json"}`:                             `"other.json", and nothing is fetched`,
		`{"type":"object","$ref":"file://` + filepath.ToSlash(local) + `"}`: "nothing is fetched",
	} {
		_, err := rules.CompileToolSchema([]byte(schema))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("CompileToolSchema(%s) = %v, want %q", schema, err, want)
		}
	}
}

func TestRestoreToolSchema(t *testing.T) {
	t.Parallel()
	for stored, want := range map[string]string{
		`{"properties":[],"required":[],"description":null}`:    `{"description":"","properties":{},"required":[]}`,
		`{"properties":[[],{"items":[]}]}`:                      `{"properties":{"0":{},"1":{"items":{}}}}`,
		`{"anyOf":[[],{"not":[]}],"default":[],"const":null}`:   `{"anyOf":[{},{"not":{}}],"const":null,"default":[]}`,
		`{"dependencies":{"a":[],"c":{"properties":[]}}}`:       `{"dependencies":{"a":[],"c":{"properties":{}}}}`,
		`{"properties":{"title":{"maximum":9007199254740993}}}`: `{"properties":{"title":{"maximum":9007199254740993}}}`,
	} {
		if got := string(rules.RestoreToolSchema([]byte(stored))); got != want {
			t.Errorf("RestoreToolSchema(%s) = %s, want %s", stored, got, want)
		}
	}
}

func TestCleanText(t *testing.T) {
	t.Parallel()
	const scotland = "\U0001F3F4\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"
	for text, want := range map[string]string{
		"\uFEFF a\r\n\r\n b\r\n": "a\n\n b",
		"\u00A0é\u200B\x00":      "é",
		scotland + "\n":          scotland,
	} {
		if got := rules.CleanText(text); got != want {
			t.Errorf("CleanText(%q) = %q, want %q", text, got, want)
		}
	}
}
