package actions

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/assertion"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/rules"
)

const maxReasonLength = 500

// expectKey is one key that the expect argument can have.
type expectKey struct {
	name, description string
	isList            bool
	// assert makes the assertion for the key's value, or for one item of its list.
	assert func(value string) (assertion.Assertion, error)
}

var expectKeys = []expectKey{
	{"contains", "Texts that must all be in the answer. Case matters.", true,
		func(text string) (assertion.Assertion, error) { return assertion.Contains(text), nil }},
	{"not_contains", "Texts that must not be in the answer. Case matters.", true,
		func(text string) (assertion.Assertion, error) { return assertion.Not(assertion.Contains(text)), nil }},
	{"matches", "A regular expression, in the syntax of `regex()`, that must match somewhere in the answer.", false, assertion.Matches},
	{"json_schema", "A JSON Schema that the whole answer, read as JSON, must fit.", false, assertJSONSchema},
	{"tools_called", "Client or built-in tools that some agent of the team must have called without an error.", true,
		func(name string) (assertion.Assertion, error) { return assertion.ToolUsed(name), nil }},
	{"tools_not_called", "Tools that no agent may call. An attempt counts, even if it was refused or failed. Each must be a registered or built-in tool.", true,
		func(name string) (assertion.Assertion, error) { return assertion.Not(assertion.ToolUsed(name)), nil }},
	{"max_cost_usd", "The most that the turn may have cost. It is checked afterwards and stops no spending. An unknown cost does not pass.",
		false, assertMaxCost},
}

func assertJSONSchema(text string) (assertion.Assertion, error) {
	document, err := rules.DecodeJSON([]byte(text))
	if err != nil {
		return assertion.Assertion{}, err
	}
	return assertion.FitsSchema(document)
}

func assertMaxCost(text string) (assertion.Assertion, error) {
	dollars, err := strconv.ParseFloat(text, 64)
	if err != nil || dollars < 0 || math.IsNaN(dollars) || math.IsInf(dollars, 0) {
		return assertion.Assertion{}, errors.New("it must be a number, zero or more")
	}
	return assertion.CostAtMost(dollars), nil
}

func describeExpect() string {
	lines := []string{"The checks that the answer must pass. The answer is the orchestrator's text, not that of members. " +
		"It is an object with at least one of these keys, and no other:"}
	for _, key := range expectKeys {
		lines = append(lines, "  - `"+key.name+"`: "+key.description)
	}
	return strings.Join(lines, "\n")
}

// expectation is an assertion, and the key of expect that it came from.
type expectation struct {
	key string
	assertion.Assertion
}

// readExpect skips what is not known yet.
func readExpect(ctx context.Context, argument types.Dynamic) ([]expectation, error) {
	var r dynamicReader
	var names []string
	for _, key := range expectKeys {
		names = append(names, key.name)
	}
	root := r.root(ctx, "expect", argument)
	members := r.object(root, names...)

	var expectations []expectation
	for _, key := range expectKeys {
		values := []node{members[key.name]}
		if key.isList {
			values = r.items(values[0])
		} else if values[0].isNull() {
			continue
		}
		for _, value := range values {
			text, known := r.requiredText(value)
			// The text may come from file(), and a byte order mark would make not_contains hold for any answer.
			if text = rules.UnifyFile(text); known && text == "" {
				r.refuse(value, "it must not be empty")
			} else if known {
				made, err := key.assert(text)
				r.check(value, err)
				expectations = append(expectations, expectation{key.name, made})
			}
		}
	}
	if r.has(root) && len(expectations) == 0 && !r.sawUnknown && r.err() == nil {
		r.refuse(root, "it checks nothing, so any answer would pass. Give one of %s, or leave expect out", strings.Join(names, ", "))
	}
	return expectations, r.err()
}

// unmetExpectationsError lists every expectation that a completed turn did not meet.
type unmetExpectationsError []string

// Error has a heading, because Terraform puts an action's first line after its summary.
func (e unmetExpectationsError) Error() string { return "Missed:\n  - " + strings.Join(e, "\n  - ") }

// checkExpectations returns a unmetExpectationsError unless each one passes. One that could not be checked is missed.
func checkExpectations(ctx context.Context, expectations []expectation, turn assertion.Turn, redact func(string) string) error {
	var missed unmetExpectationsError
	for _, expected := range expectations {
		if verdict := expected.Check(ctx, turn); verdict.Outcome != assertion.Pass {
			missed = append(missed, expected.key+": "+plaintext.Line(redact(verdict.Reason), maxReasonLength))
		}
	}
	if missed != nil {
		return missed
	}
	return nil
}
