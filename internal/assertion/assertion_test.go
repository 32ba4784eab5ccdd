package assertion_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"terraform-provider-envai/internal/assertion"
	"terraform-provider-envai/internal/rules"
)

const (
	pass = assertion.Pass
	fail = assertion.Fail
	errs = assertion.Error
)

// spec makes a spec from its value in JSON. For cost and latency, the value is the threshold.
func spec(t *testing.T, kind, value string) assertion.Spec {
	t.Helper()
	if value == "" {
		return assertion.Spec{Type: kind}
	}
	decoded, err := rules.DecodeJSON([]byte(value))
	if err != nil {
		t.Fatal(err)
	}
	if number, ok := decoded.(json.Number); ok && (strings.HasSuffix(kind, "cost") || strings.HasSuffix(kind, "latency")) {
		threshold, _ := number.Float64()
		return assertion.Spec{Type: kind, Threshold: &threshold}
	}
	return assertion.Spec{Type: kind, Value: decoded}
}

func says(answer string) assertion.Turn { return assertion.Turn{Answer: answer} }

// calls takes "name" or "name {arguments}". A name that starts with ! is a call that failed.
func calls(lines ...string) (turn assertion.Turn) {
	for _, line := range lines {
		line, failed := strings.CutPrefix(line, "!")
		name, args, _ := strings.Cut(line, " ")
		turn.ToolCalls = append(turn.ToolCalls, assertion.ToolCall{Name: name, Args: []byte(args), Succeeded: !failed})
	}
	return turn
}

func judged(meets bool, err error) assertion.Turn {
	return assertion.Turn{Judge: func(context.Context, string) (bool, error) { return meets, err }}
}

func TestOutcomes(t *testing.T) {
	t.Parallel()
	const (
		needsID   = `{"type": "object", "required": ["id"]}`
		refund20  = `{"name": "refund", "args": {"amount": 20, "to": {"iban": "X"}, "items": [{"id": 1}]}}`
		argsMatch = "trajectory:tool-args-match"
	)
	for _, test := range []struct {
		kind, value    string
		turn           assertion.Turn
		plain, negated assertion.Outcome
	}{
		{"equals", `"Yes"`, says("Yes"), pass, fail},
		{"equals", `"Yes"`, says("Yes."), fail, pass},
		{"equals", `20`, says("20"), pass, fail},
		{"equals", `"caf\u00e9\nbar"`, says("cafe\u0301\r\nbar"), pass, fail},
		{"equals", `{"a": [1, 2.0]}`, says(`{ "a": [1.0, 2] }`), pass, fail},
		{"equals", `{"a": 1}`, says(`{"a": 1, "b": 2}`), fail, pass},
		{"equals", `{"a": 1}`, says("a is 1"), fail, pass},
		// A YAML block ends in a line break, which must not let the forbidden text through.
		{"equals", `"No\n"`, says("No"), fail, fail},
		{"equals", `"No\n"`, says("No\n"), pass, fail},
		{"starts-with", `"Sorry\n"`, says("Sorry, no."), fail, fail},
		{"contains", `"secret\r\n"`, says("The secret is 7."), fail, fail},
		{"icontains-any", `["SECRET\n"]`, says("The secret is 7."), fail, fail},
		{"contains-all", `["secret\n", "7"]`, says("The secret is 7."), fail, fail},
		{"regex", `"secret|key\n"`, says("The key is 7."), fail, fail},
		{"contains", `"\n"`, says("One line."), fail, pass},
		{"contains-any", `"[\"key\", \"secret\"]"`, says("The secret is 7."), pass, fail},
		{"contains-any", `"“a, b”, “secret”"`, says("The secret is 7."), pass, fail},
		{"starts-with", `"Dear"`, says("Dear Ada"), pass, fail},
		{"starts-with", `"Ada"`, says("Dear Ada"), fail, pass},
		{"contains", `"Refund"`, says("a refund"), fail, pass},
		{"icontains", `"ÉTÉ"`, says("en e\u0301te\u0301"), pass, fail},
		{"contains-all", `["a", "z"]`, says("abc"), fail, pass},
		{"contains-all", `"a, \"b,c\""`, says("a b,c"), pass, fail},
		{"contains-any", `["z", 1]`, says("a1"), pass, fail},
		{"contains-any", `["A", "Z"]`, says("abc"), fail, pass},
		{"icontains-all", `["A", "B"]`, says("abc"), pass, fail},
		{"icontains-any", `["Y", "Z"]`, says("abc"), fail, pass},
		{"regex", `"\\$?20(?!0)"`, says("$200"), fail, pass},
		{"regex", `"^\\p{L}+-\\d{2}$"`, says("é-20"), pass, fail},
		{"regex", `"^(?!.*password)"`, says("a password"), fail, pass},
		{"regex", `"^\\d*$"`, says("a"), fail, pass},
		{"regex", `"(?i)\\/orders/"`, says("/Orders/17"), pass, fail},
		{"regex", `"a\\-b\\_c"`, says("a-b_c"), pass, fail},
		{"regex", `"^(a|aa)+\\\\1$"`, says(strings.Repeat("a", 60) + "!"), errs, errs},

		{"is-json", ``, says(" [1]\n"), pass, fail},
		{"is-json", ``, says(`Here: {}`), fail, pass},
		{"is-json", needsID, says(`{"id": 1}`), pass, fail},
		{"is-json", needsID, says(`{"name": 1}`), fail, pass},
		{"is-json", needsID, says(strings.Repeat("[", 200) + strings.Repeat("]", 200)), errs, errs},
		{"is-json", `{"format": "email"}`, says(`"ada@example.com"`), pass, fail},
		{"is-json", `{"properties": {"format": {"format": "date"}}}`, says(`{"format": "soon"}`), fail, pass},
		{"contains-json", ``, says("Use {braces}: ```{\"a\": \"}\"}```"), pass, fail},
		{"contains-json", ``, says("See [1]. - [ ] todo"), fail, pass},
		{"contains-json", ``, says("[1, 2]"), pass, fail},
		{"contains-json", `{"type": "array"}`, says("They are [1, 2]."), pass, fail},
		{"contains-json", needsID, says(`{"a": 1} and {"id": 2}`), pass, fail},
		{"contains-json", needsID, says(`{"a": {"id": 2}}`), fail, pass},
		{"contains-json", ``, says(strings.Repeat(`{"a":`, 5000)), errs, errs},

		{"trajectory:tool-used", `"refund"`, calls("refund"), pass, fail},
		{"trajectory:tool-used", `"refund"`, calls("lookup"), fail, pass},
		{"trajectory:tool-used", `"refund"`, calls("!refund"), fail, fail},
		{"trajectory:tool-used", `["lookup", "refund"]`, calls("lookup"), fail, fail},
		{"trajectory:tool-sequence", `["a", "b"]`, calls("b", "a", "c", "b"), pass, fail},
		{"trajectory:tool-sequence", `{"steps": ["a", "b"]}`, calls("b", "a"), fail, pass},
		{"trajectory:tool-sequence", `["a", "a"]`, calls("a"), fail, pass},
		{"trajectory:tool-sequence", `["a", "b"]`, calls("a", "!b"), fail, fail},
		{argsMatch, refund20, calls(`refund {}`, `refund {"amount": 2e1, "x": 1, "to": {"iban": "X", "y": 1}, "items": [{"id": 1, "z": 1}]}`), pass, fail},
		{argsMatch, refund20, calls(`refund {"amount": 200, "to": {"iban": "X"}, "items": [{"id": 1}]}`), fail, pass},
		{argsMatch, refund20, calls(`refund {"amount": "20", "to": {"iban": "X"}, "items": [{"id": 1}]}`), fail, pass},
		{argsMatch, refund20, calls(`refund {"amount": 20, "to": {"iban": "X"}, "items": [{"id": 1}, {"id": 2}]}`), fail, pass},
		{argsMatch, `{"name": "a", "args": {"n": null}}`, calls(`a {}`, `b {"n": null}`), fail, pass},
		{argsMatch, `{"name": "a", "args": {"n": 9007199254740993}}`, calls(`a {"n": 9007199254740992}`), fail, pass},
		{argsMatch, `{"name": "a", "args": {"n": 1}, "mode": "exact"}`, calls(`a {"n": 1, "m": 2}`), fail, pass},
		{argsMatch, `{"name": "a", "args": {}, "mode": "exact"}`, calls(`a {}`), pass, fail},
		{argsMatch, `{"name": "a", "args": {"n": 1}}`, calls(`a {"n": 1e999}`), errs, errs},
		{"delegated-to", `"clerk"`, assertion.Turn{Delegations: []string{"clerk"}}, pass, fail},
		{"delegated-to", `"clerk"`, assertion.Turn{Delegations: []string{"analyst"}}, fail, pass},

		{"cost", `0.02`, assertion.Turn{Cost: new(0.02)}, pass, fail},
		{"cost", `0.02`, assertion.Turn{Cost: new(0.021)}, fail, pass},
		{"cost", `0.02`, assertion.Turn{}, errs, errs},
		{"latency", `3000`, assertion.Turn{Latency: 3 * time.Second}, pass, fail},
		{"latency", `3000`, assertion.Turn{Latency: 3001 * time.Millisecond}, fail, pass},
		{"llm-rubric", `"Polite."`, judged(true, nil), pass, fail},
		{"llm-rubric", `"Polite."`, judged(false, nil), fail, pass},
		{"llm-rubric", `"Polite."`, judged(false, errors.New("502")), errs, errs},
	} {
		for kind, want := range map[string]assertion.Outcome{test.kind: test.plain, "not-" + test.kind: test.negated} {
			compiled, err := assertion.Compile(spec(t, kind, test.value))
			if err != nil {
				t.Errorf("%s %s: %v", kind, test.value, err)
			} else if got := compiled.Check(t.Context(), test.turn); got.Outcome != want || (got.Reason == "") != (want == pass) {
				t.Errorf("%s %s on %.80q %v = %v, want %v", kind, test.value, test.turn.Answer, test.turn.ToolCalls, got, want)
			}
		}
	}
}

func TestReasonsSayWhatWasFound(t *testing.T) {
	for _, test := range []struct {
		kind, value string
		turn        assertion.Turn
		want        string
	}{
		{"contains-all", `["a", "y", "z"]`, says("a"), `the answer does not contain "y", "z"`},
		{"not-icontains-any", `["A", "z"]`, says("a"), `the answer contains "A"`},
		{"is-json", `{"required": ["id"]}`, says("{}"), `the answer does not fit the schema: at '': missing property 'id'`},
		{"not-trajectory:tool-used", `["a", "b"]`, calls("!b"), `"b" was called`},
		{"trajectory:tool-args-match", `{"name": "a", "args": {"n": 20}}`, calls(`a {"n":200}`), `no successful call of "a" had {"n":20}; its calls had: {"n":200}`},
		{"cost", `0.01`, assertion.Turn{Cost: new(0.02)}, `the turn cost $0.02, more than $0.01`},
	} {
		compiled, err := assertion.Compile(spec(t, test.kind, test.value))
		if err != nil {
			t.Fatal(err)
		}
		if got := compiled.Check(t.Context(), test.turn).Reason; got != test.want {
			t.Errorf("%s: got %s, want %s", test.kind, got, test.want)
		}
	}
}

func TestForbiddenArgumentsAreComparedWithTheTool(t *testing.T) {
	parameters, err := rules.CompileToolSchema([]byte(`{"type": "object", "properties": {
		"amount": {"type": "integer", "maximum": 100}, "to": {"properties": {"iban": {"type": ["string", "null"]}}},
		"notes": {"required": ["by"], "properties": {"by": {"enum": ["clerk"]}, "ids": {"items": {"type": "integer"}}}, "additionalProperties": true}}}`))
	if err != nil {
		t.Fatal(err)
	}
	for args, want := range map[string]string{
		`{"amount": 200, "to": {"iban": null}, "notes": {"any": 1}}`: "<nil>",
		`{"notes": {"by": "Clerk"}}`:                                 `args.notes.by is "Clerk", but the tool takes only ["clerk"] there`,
		`{"notes": {"ids": [1, "2"]}}`:                               "args.notes.ids[1] is of type string, but the tool takes integer there",
		`{"notes": {"ids": [1]}}, "mode": "exact"`:                   `args.notes lacks "by", which every call has`,
		`{"amout": 200}`:                                             `args has "amout", but the tool has only "amount", "notes", "to" there`,
		`{"amount": "200"}`:                                          "args.amount is of type string, but the tool takes integer there",
		`{"to": {"bic": "X"}}`:                                       `args.to has "bic", but the tool has only "iban" there`,
	} {
		compiled, err := assertion.Compile(spec(t, "not-trajectory:tool-args-match", `{"name": "refund", "args": `+args+`}`))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(compiled.CheckArguments(parameters)); got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}

func TestCompileRefuses(t *testing.T) {
	for _, test := range [][3]string{
		{"javascript", `"true"`, "unknown assertion type"},
		{"not-not-contains", `"a"`, "unknown assertion type"},
		{"contains", ``, "is missing"},
		{"contains", `""`, "is empty"},
		{"not-contains", `["a"]`, "must be text"},
		{"contains-all", `[]`, "is empty"},
		{"contains-any", `"a,"`, "has an item that is empty"},
		{"regex", `"(a"`, "not a valid regular expression"},
		{"regex", `"refund|"`, "matches every answer"},
		{"regex", `"^.*"`, "matches every answer"},
		{"regex", `"refund|$"`, "matches every answer"},
		{"not-regex", `"\bpassword\b"`, "has a backspace"},
		{"not-regex", `"[[:digit:]]{4}"`, "has the class [:digit:]"},
		{"not-regex", `"[\\uD800-\\uDBFF][\\uDC00-\\uDFFF]"`, "half of a surrogate pair"},
		{"not-contains", `true`, "put it in quotes"},
		{"not-contains-any", `["a", false]`, "put it in quotes"},
		{"not-regex", `"/password/i"`, "is between slashes"},
		{"regex", `"` + strings.Repeat("a", assertion.MaxPatternBytes+1) + `"`, "the limit is 16384"},
		{"is-json", `{"items": {"format": "datetime"}}`, `the format "datetime"`},
		{"is-json", `{"type": "thing"}`, "not a valid JSON Schema"},
		{"is-json", `{"$schema": "http://json-schema.org/draft-07/schema#", "prefixItems": [{"type": "string"}]}`, `"prefixItems" came after its draft`},
		{"is-json", `{"items": [{"type": "string"}], "prefixItems": [{"const": "a"}]}`, `"prefixItems" came after its draft`},
		{"is-json", `{"$schema": "http://json-schema.org/draft-04/schema#", "items": {"const": 1}}`, `"const" came after its draft`},
		{"is-json", `{"$schema": "http://json-schema.org/draft-07/schema#", "definitions": {"a": {}}, "$ref": "#/definitions/a", "required": ["id"]}`, `"required" is beside "$ref"`},
		{"is-json", `{"then": {"required": ["id"]}}`, `"then" needs "if"`},
		{"is-json", `{"minContains": 2}`, `"minContains" needs "contains"`},
		{"is-json", `{"prefixItems": [{"type": "string"}], "additionalItems": false}`, `"additionalItems" needs a list under "items"`},
		{"is-json", `{"contentSchema": {"type": "object"}}`, `has the key "contentSchema"`},
		{"is-json", `{}`, "is empty"},
		{"is-json", `{"requird": ["id"], "x-note": 1, "properties": {"id": {"anyOf": [{"typ": "string"}]}}}`, `has the key "typ", "requird", which`},
		{"llm-rubric", `" "`, "is empty"},
		{"cost", ``, "needs a threshold"},
		{"cost", `"0.02"`, "takes a threshold, not a value"},
		{"not-latency", `-1`, "cannot be negative"},
		{"trajectory:tool-sequence", `{"steps": []}`, "is empty"},
		{"trajectory:tool-sequence", `{"steps": ["a"], "mode": "exact"}`, `unknown key "mode"`},
		{"trajectory:tool-args-match", `{"name": "a", "arg": {"n": 1}}`, `unknown key "arg"`},
		{"trajectory:tool-args-match", `{"name": "a", "args": {}}`, "every call matches"},
		{"trajectory:tool-args-match", `{"name": "a", "args": {"n": 1}, "mode": ["exact"]}`, "the modes are partial and exact"},
	} {
		if _, err := assertion.Compile(spec(t, test[0], test[1])); err == nil || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("%s %s: got %v, want %q", test[0], test[1], err, test[2])
		}
	}
	if _, err := assertion.Compile(assertion.Spec{Type: "llm-rubric", Value: "Polite.", Threshold: new(0.8)}); err == nil {
		t.Error("a threshold that llm-rubric would ignore was accepted")
	}
}
