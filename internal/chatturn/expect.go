package chatturn

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/unicode/norm"

	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/rules"
)

// Expectations is what a right answer is. The zero value takes any.
type Expectations struct {
	Contains    []string
	NotContains []string
	Matches     *regexp.Regexp
	JSONSchema  *jsonschema.Schema
	ToolsCalled []string
	MaxCostUSD  *float64
}

// MissedError lists every expectation that a completed turn did not meet.
type MissedError []string

// Error has a heading, because Terraform puts an action's first line after its summary.
func (e MissedError) Error() string { return "Missed:\n  - " + strings.Join(e, "\n  - ") }

// Check returns a MissedError unless every expectation holds.
func (e Expectations) Check(ctx context.Context, result Result) error {
	succeeded := map[string]bool{}
	for _, call := range result.ToolCalls {
		succeeded[call.Name] = succeeded[call.Name] || call.Succeeded
	}
	var missed MissedError
	miss := func(format string, values ...any) { missed = append(missed, fmt.Sprintf(format, values...)) }

	answer := normalized(result.Answer)
	for _, text := range e.Contains {
		if !strings.Contains(answer, normalized(text)) {
			miss("contains: the answer does not contain %q", text)
		}
	}
	for _, text := range e.NotContains {
		if strings.Contains(answer, normalized(text)) {
			miss("not_contains: the answer contains %q", text)
		}
	}
	if e.Matches != nil && !e.Matches.MatchString(answer) {
		miss("matches: the answer does not match %#q", e.Matches)
	}
	if e.JSONSchema != nil {
		if value, err := rules.DecodeJSON([]byte(answer)); err != nil {
			miss("json_schema: the answer is not JSON: %s", plaintext.Line(err.Error(), maxStatusLength))
		} else if err := rules.ValidateJSON(ctx, e.JSONSchema, value); err != nil {
			miss("json_schema: the answer does not fit: %s", plaintext.Line(err.Error(), maxStatusLength))
		}
	}
	for _, tool := range e.ToolsCalled {
		if ok, called := succeeded[tool]; !called {
			miss("tools_called: %q was not called", tool)
		} else if !ok {
			miss("tools_called: %q was called, but no call succeeded", tool)
		}
	}
	switch cost := result.Cost; {
	case e.MaxCostUSD == nil:
	case cost == nil:
		miss("max_cost_usd: the server does not know the turn's cost")
	case *cost > *e.MaxCostUSD:
		miss("max_cost_usd: the turn cost %s, more than %s", dollars(*cost), dollars(*e.MaxCostUSD))
	}
	if missed != nil {
		return missed
	}
	return nil
}

// normalized is text as a configuration has it: Terraform composes accents, and the line
// endings are an accident of how the file was saved.
func normalized(text string) string { return norm.NFC.String(rules.UnifyLines(text)) }
