package assertion

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-envai/internal/rules"
)

// maxCallsShown is how many of a turn's tool calls a finding lists.
const maxCallsShown = 10

// ToolUsed holds when a call of each tool succeeded. Under [Not], it holds when no call of any of
// them was even attempted.
func ToolUsed(names ...string) Assertion {
	return Assertion{
		tools: names,
		test: func(_ context.Context, turn Turn) (bool, string, error) {
			var misses []string
			for _, name := range names {
				if calls := callsOf(turn.ToolCalls, name); len(calls) == 0 {
					misses = append(misses, quote(name)+" was not called")
				} else if len(succeeded(calls)) == 0 {
					misses = append(misses, quote(name)+" was called, but no call succeeded")
				}
			}
			return len(misses) == 0, strings.Join(misses, "; "), nil
		},
		opposite: func(_ context.Context, turn Turn) (bool, string, error) {
			called := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return len(callsOf(turn.ToolCalls, name)) == 0 })
			return len(called) > 0, quote(called...) + choose(len(called) == 1, " was called", " were called"), nil
		},
	}
}

// onCalls makes an assertion that holds when the calls that succeeded match. Under Not, every
// attempt counts.
func onCalls(tools []string, match func([]ToolCall) (bool, error), describe func(holds bool, attempts []ToolCall) string) Assertion {
	among := func(choose func([]ToolCall) []ToolCall) test {
		return func(_ context.Context, turn Turn) (bool, string, error) {
			holds, err := match(choose(turn.ToolCalls))
			return holds, describe(holds, turn.ToolCalls), err
		}
	}
	return Assertion{tools: tools, test: among(succeeded), opposite: among(slices.Clone[[]ToolCall])}
}

// toolSequence holds when the tools were called in this order. Other calls may come between.
func toolSequence(steps []string) Assertion {
	match := func(calls []ToolCall) (bool, error) {
		left := steps
		for _, call := range calls {
			if len(left) > 0 && call.Name == left[0] {
				left = left[1:]
			}
		}
		return len(left) == 0, nil
	}
	return onCalls(steps, match, func(holds bool, attempts []ToolCall) string {
		return fmt.Sprintf("the tools were %s in the order %s; the calls were: %s", choose(holds, "called", "not called"),
			quote(steps...), listCalls(attempts, func(call ToolCall) string { return shorten(call.Name) }))
	})
}

// toolArgsMatch holds when some call of the tool had at least these arguments, or only these if
// exact is set.
func toolArgsMatch(name string, args map[string]any, exact bool) Assertion {
	match := func(calls []ToolCall) (holds bool, unchecked error) {
		for _, call := range callsOf(calls, name) {
			got, err := rules.DecodeJSON(call.Args)
			if err != nil {
				unchecked = fmt.Errorf("the arguments of a call of %s cannot be checked: %w", quote(name), err)
			} else if matchJSON(args, got, exact) {
				return true, nil
			}
		}
		return false, unchecked
	}
	made := onCalls([]string{name}, match, func(holds bool, attempts []ToolCall) string {
		calls := callsOf(attempts, name)
		if len(calls) == 0 {
			return quote(name) + " was not called"
		}
		return fmt.Sprintf("%s of %s had %s%s; its calls had: %s", choose(holds, "a call", "no successful call"), quote(name),
			choose(exact, "exactly ", ""), showJSON(args), listCalls(calls, func(call ToolCall) string { return shorten(string(call.Args)) }))
	})
	made.args, made.exactArgs = args, exact
	return made
}

func delegatedTo(member string) Assertion {
	return Assertion{member: member, test: func(_ context.Context, turn Turn) (bool, string, error) {
		holds := slices.ContainsFunc(turn.Delegations, func(name string) bool { return normalize(name) == normalize(member) })
		return holds, quote(member) + choose(holds, " was given a task", " was given no task"), nil
	}}
}

func callsOf(calls []ToolCall, name string) []ToolCall {
	return slices.DeleteFunc(slices.Clone(calls), func(call ToolCall) bool { return call.Name != name })
}

func succeeded(calls []ToolCall) []ToolCall {
	return slices.DeleteFunc(slices.Clone(calls), func(call ToolCall) bool { return !call.Succeeded })
}

func listCalls(calls []ToolCall, show func(ToolCall) string) string {
	if len(calls) == 0 {
		return "none"
	}
	var shown []string
	for _, call := range calls[:min(len(calls), maxCallsShown)] {
		shown = append(shown, show(call)+choose(call.Succeeded, "", " (failed)"))
	}
	if more := len(calls) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(shown, ", ")
}
