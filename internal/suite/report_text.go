package suite

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-envai/internal/assertion"
	"terraform-provider-envai/internal/plaintext"
)

// How many characters the short forms show of a question or an answer, and of a reason.
const (
	maxExcerptLength = 200
	maxReasonLength  = 1000
)

// Summary is one line, such as "3 of 4 cases passed, 1 failed (1.2s, $0.05)".
func (r *Report) Summary() string {
	notRun := 0
	for _, c := range r.Cases {
		if len(c.Runs) == 0 {
			notRun++
		}
	}
	parts := []string{fmt.Sprintf("%d of %s passed", r.count(assertion.Pass), count(len(r.Cases), "case"))}
	for _, part := range []struct {
		cases int
		words string
	}{{r.count(assertion.Fail), "failed"}, {r.count(assertion.Error) - notRun, "had an error"}, {notRun, "did not run"}} {
		if part.cases > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", part.cases, part.words))
		}
	}
	summary := strings.Join(parts, ", ")
	if r.CostUSD == nil {
		return fmt.Sprintf("%s (%s, cost unknown)", summary, r.Duration)
	}
	return fmt.Sprintf("%s (%s, %s)", summary, r.Duration, formatCost(r.CostUSD))
}

// CaseLines has a line for each case that ran, with its outcome, passes, time and cost.
func (r *Report) CaseLines() (lines []string) {
	for _, c := range r.Cases {
		if len(c.Runs) > 0 {
			lines = append(lines, fmt.Sprintf("%-5s  %s (%d/%d, %s, cost %s)", c.Outcome, excerpt(c.Name), c.Passes, c.Repeat, c.Duration, formatCost(c.CostUSD)))
		}
	}
	return lines
}

// Failures lists each case that ran and did not pass, with its question, what it missed and the
// start of the answer. It then says why the run was stopped, if it was. It is empty for a pass.
func (r *Report) Failures() string {
	var paragraphs []string
	for _, c := range r.Cases {
		run, found := c.decisiveRun()
		if !found {
			continue
		}
		turn := run.Turns[len(run.Turns)-1]
		lines := []string{fmt.Sprintf("%s %s (%s)", strings.ToUpper(c.Outcome.String()), excerpt(c.Name), excerpt(c.Position.String()))}
		add := func(label, text string) { lines = append(lines, fmt.Sprintf("  %-9s %s", label+":", text)) }
		if c.Repeat > 1 {
			add("Runs", c.tally())
		}
		if run.ChatID != "" {
			add("Chat", excerpt(run.ChatID))
		}
		if len(run.Turns) > 1 {
			add("Turn", strconv.Itoa(len(run.Turns)))
		}
		add("Question", excerpt(turn.Message))
		for _, problem := range turn.Problems {
			add(problem.label(), plaintext.Line(problem.String(), maxReasonLength))
		}
		if turn.Answer != "" {
			add("Answer", excerpt(turn.Answer))
		}
		paragraphs = append(paragraphs, strings.Join(lines, "\n"))
	}
	if r.Stopped != "" {
		paragraphs = append(paragraphs, plaintext.Diagnostic(r.stopNote()))
	}
	return strings.Join(paragraphs, "\n\n")
}

func (r *Report) stopNote() string { return "The run was stopped: " + r.Stopped }

// decisiveRun returns the run that best explains why the case did not pass.
func (c CaseResult) decisiveRun() (run RunResult, found bool) {
	if c.Outcome == assertion.Pass {
		return run, false
	}
	for _, outcome := range []assertion.Outcome{c.Outcome, assertion.Fail} {
		if i := slices.IndexFunc(c.Runs, func(run RunResult) bool { return run.Outcome == outcome }); i >= 0 {
			return c.Runs[i], true
		}
	}
	return run, false
}

func (c CaseResult) tally() string {
	tally := fmt.Sprintf("%d of %d passed, and %d must", c.Passes, c.Repeat, c.MinPasses)
	if missing := c.Repeat - len(c.Runs); missing > 0 {
		tally += fmt.Sprintf("; %d did not run", missing)
	}
	return tally
}

// headline says in one line why the case did not pass.
func (c CaseResult) headline() string {
	run, found := c.decisiveRun()
	if !found {
		return c.tally()
	}
	return plaintext.Line(run.Turns[len(run.Turns)-1].Problems[0].String(), maxReasonLength)
}

// transcript gives in full each run of the case that did not pass.
func (c CaseResult) transcript() string {
	var text strings.Builder
	// Each further line is indented, so that a model's text cannot pass for a label.
	add := func(label, value string) {
		fmt.Fprintf(&text, "%-9s %s\n", label+":", strings.ReplaceAll(plaintext.Clean(value), "\n", "\n          "))
	}
	if c.Repeat > 1 || len(c.Runs) == 0 {
		add("Runs", c.tally())
	}
	for i, run := range c.Runs {
		if run.Outcome == assertion.Pass {
			continue
		}
		if c.Repeat > 1 {
			text.WriteString("\n")
			add("Run", strconv.Itoa(i+1))
		}
		if run.ChatID != "" {
			add("Chat", run.ChatID)
		}
		for _, turn := range run.Turns {
			add("Question", turn.Message)
			add("Answer", turn.Answer)
			for _, problem := range turn.Problems {
				add(problem.label(), problem.String())
			}
		}
	}
	return text.String()
}

func (p Problem) label() string {
	if p.Outcome == assertion.Fail {
		return "Missed"
	}
	return "Error"
}

func (p Problem) String() string {
	if p.Type == "" {
		return p.Reason
	}
	return p.Type + ": " + p.Reason
}

func excerpt(text string) string { return plaintext.Line(text, maxExcerptLength) }

func formatCost(dollars *float64) string {
	if dollars == nil {
		return "unknown"
	}
	return "$" + strconv.FormatFloat(*dollars, 'f', -1, 64)
}
