package suite

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"terraform-provider-envai/internal/assertion"
	"terraform-provider-envai/internal/chatturn"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/tooling"
)

// maxStderrShown is how many characters from the end of a command's standard error a problem quotes.
const maxStderrShown = 500

// notSent is the result of a turn that was never billed.
func (r *runner) notSent(turn Turn, cause error) TurnResult {
	return TurnResult{Message: turn.Message, CostUSD: new(0.0), Problems: []Problem{{Outcome: assertion.Error, Reason: envaiclient.Explain(cause)}}}
}

func (r *runner) runTurn(ctx context.Context, chat *chatturn.Chat, turn Turn) TurnResult {
	if err := r.mustStop(ctx); err != nil {
		return r.notSent(turn, fmt.Errorf("the run was stopped before this turn: %w", err))
	}
	timeout := cmp.Or(r.options.Timeout, DefaultTimeout)
	response, err := chat.Ask(ctx, chatturn.Turn{
		Message: envaiclient.Message{Text: turn.Message}, Attachments: turn.Attachments, Timeout: timeout, Tools: turn.tools.handlers,
	})
	if err != nil && response.TurnID == "" && !response.MayHaveStarted {
		return r.notSent(turn, err)
	}
	r.budget.add(response.Cost)
	r.noteWithheld(response.WithheldVariables)

	result := TurnResult{
		Message: turn.Message, Answer: r.client.Redact(response.Answer), Duration: Duration(response.Latency), CostUSD: response.Cost,
		Problems: toolProblems(response.ToolCalls, err == nil),
	}
	if err != nil {
		result.Problems = append(result.Problems, Problem{Outcome: assertion.Error, Reason: envaiclient.Explain(err)})
	}
	// After an outage or a broken handler, the answer says nothing about the team.
	if !slices.ContainsFunc(result.Problems, func(p Problem) bool { return p.Outcome == assertion.Error }) {
		observed := response.Observed()
		observed.Judge = func(ctx context.Context, rubric string) (bool, error) {
			ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("timed out after %s", timeout))
			defer cancel()
			return chat.Judge(ctx, rubric, turn.Message, response.Answer)
		}
		for _, check := range turn.Checks {
			if verdict := check.assertion.Check(ctx, observed); verdict.Outcome != assertion.Pass {
				result.Problems = append(result.Problems, Problem{verdict.Outcome, check.Type, verdict.Reason, check.Position})
			}
		}
	}
	for i := range result.Problems {
		result.Problems[i].Reason = r.client.Redact(result.Problems[i].Reason)
	}
	return result
}

func (r *runner) noteWithheld(names []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.withheld = slices.Compact(slices.Sorted(slices.Values(append(r.withheld, names...))))
}

// toolProblems lists the calls that a handler did not answer. A call that the team should not
// have made is a failure. A handler that did not work is an error.
func toolProblems(calls []chatturn.ToolCall, turnCompleted bool) (problems []Problem) {
	for _, call := range calls {
		problem := Problem{Outcome: assertion.Error}
		switch failure := call.Failure; {
		case failure == nil && (call.Succeeded || call.BuiltIn || !turnCompleted):
			continue
		case failure == nil:
			problem.Reason = fmt.Sprintf("the server did not accept an answer to the call of %q", call.Name)
		case failure.Code == tooling.NoHandler:
			problem = Problem{Outcome: assertion.Fail, Reason: fmt.Sprintf("%q was called, and has no handler under tools", call.Name)}
		case failure.Code == tooling.InvalidArguments:
			problem = Problem{Outcome: assertion.Fail, Reason: fmt.Sprintf("%q was called, but %s", call.Name, failure.Message)}
		default:
			problem.Reason = fmt.Sprintf("the handler of %q gave no answer: %s", call.Name, failure.Message)
			if stderr := []rune(failure.Stderr); len(stderr) > 0 {
				problem.Reason += "; it printed: " + plaintext.Line(string(stderr[max(len(stderr)-maxStderrShown, 0):]), maxStderrShown)
			}
		}
		if !slices.Contains(problems, problem) {
			problems = append(problems, problem)
		}
	}
	return problems
}
