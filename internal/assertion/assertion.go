// Package assertion judges a finished chat turn. It is the one engine behind the expect argument
// of a chat turn and the assertions of a suite.
//
// An assertion passes, fails, or ends in an error when it could not be checked. An error is never
// a pass, not even under [Not].
package assertion

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Outcome is the result of an assertion, and also of a run or a case that consists of several.
// The zero value is Error, so that nothing passes by default.
type Outcome int

// The three outcomes.
const (
	Error Outcome = iota
	Fail
	Pass
)

func (o Outcome) String() string { return [...]string{"error", "fail", "pass"}[o] }

// MarshalText writes the outcome as a word in JSON.
func (o Outcome) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// Verdict is the outcome of one assertion.
type Verdict struct {
	Outcome Outcome
	// Reason says what was found, such as `the answer does not contain "20"`. It is empty for a
	// pass. It may quote the model, so clean it before you show it.
	Reason string
}

// Turn is what happened in a turn that completed.
type Turn struct {
	// Answer is the orchestrator's text.
	Answer string
	// ToolCalls holds every attempt, in order.
	ToolCalls []ToolCall
	// Delegations names each member that was given a task.
	Delegations []string
	// Cost is in US dollars. It is nil when the server does not know it.
	Cost *float64
	// Latency runs from sending the message to the end of the turn.
	Latency time.Duration
	// Judge asks whether the answer meets a rubric. An error means that there is no verdict. Only [Rubric] calls it.
	Judge func(ctx context.Context, rubric string) (bool, error)
}

// ToolCall is an attempt to call a tool.
type ToolCall struct {
	Name      string
	Args      json.RawMessage
	Succeeded bool
}

// Assertion is one check of a turn. It is safe for concurrent use.
type Assertion struct {
	test test
	// opposite, if set, is what Not must rule out in place of test. For example, a tool counts as
	// used when a call succeeded, but as not used only when no call was attempted.
	opposite test
	negated  bool

	tools  []string
	member string
	rubric string
	// args are what the assertion looks for in a call of its one tool.
	args      map[string]any
	exactArgs bool
}

// A test reports whether something holds. Its finding is a sentence about the turn that is true
// either way, so that it also explains why the negated assertion failed.
type test func(ctx context.Context, turn Turn) (holds bool, finding string, err error)

// Not returns the opposite assertion.
func Not(a Assertion) Assertion {
	a.negated = !a.negated
	return a
}

// Check judges the turn.
func (a Assertion) Check(ctx context.Context, turn Turn) Verdict {
	test := a.test
	if a.negated && a.opposite != nil {
		test = a.opposite
	}
	switch holds, finding, err := test(ctx, turn); {
	case err != nil:
		return Verdict{Error, err.Error()}
	case holds == a.negated:
		return Verdict{Fail, finding}
	}
	return Verdict{Outcome: Pass}
}

// Rubric returns the text that the assertion sends to [Turn.Judge], or "" if it needs no judge.
func (a Assertion) Rubric() string { return a.rubric }

// Forbidden returns the tools and the member that a negated assertion names. If such a name is
// misspelt the assertion cannot fail, so a caller should check that each one exists.
func (a Assertion) Forbidden() (tools []string, member string) {
	if !a.negated {
		return nil, ""
	}
	return a.tools, a.member
}

// maxQuoted is how many characters of a value a finding shows.
const maxQuoted = 200

func shorten(text string) string {
	if start := fmt.Sprintf("%.*s", maxQuoted, text); len(start) < len(text) {
		return start + "…"
	}
	return text
}

func quote(texts ...string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.Quote(shorten(text))
	}
	return strings.Join(quoted, ", ")
}

// choose returns the wording that fits a test's result.
func choose(holds bool, ifTrue, ifFalse string) string {
	if holds {
		return ifTrue
	}
	return ifFalse
}
