package suite

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"terraform-provider-envai/internal/assertion"
	"terraform-provider-envai/internal/plaintext"
)

// maxNameLength cuts the message that names a case without a description.
const maxNameLength = 80

// Report is the result of a run, and in JSON it is the JSON report. Its fields hold text from a
// model as it came. Its methods return text that is safe to print.
type Report struct {
	Suite       string `json:"suite"`
	Description string `json:"description,omitempty"`
	// Outcome is Fail if any case failed, and Pass only if every case passed and the run was not stopped.
	Outcome assertion.Outcome `json:"outcome"`
	// Stopped says why the run was refused or did not get to its end.
	Stopped  string   `json:"stopped,omitempty"`
	Duration Duration `json:"duration_ms"`
	// CostUSD is nil if the cost of any turn is unknown. It leaves out the judge.
	CostUSD *float64     `json:"cost_usd"`
	Cases   []CaseResult `json:"cases"`
	// LeftBehind names each scratch chat that could not be deleted, and says why.
	LeftBehind []string `json:"left_behind,omitempty"`
	// Notices are things worth knowing that came up during the run. They are safe to print.
	Notices []string `json:"notices,omitempty"`
}

// CaseResult is the result of a case.
type CaseResult struct {
	// Name is the description, or else the start of the first message.
	Name      string            `json:"name"`
	Position  Position          `json:"position"`
	Outcome   assertion.Outcome `json:"outcome"`
	Passes    int               `json:"passes"`
	MinPasses int               `json:"min_passes"`
	Repeat    int               `json:"repeat"`
	// Duration and CostUSD are sums over the turns of all runs.
	Duration Duration `json:"duration_ms"`
	CostUSD  *float64 `json:"cost_usd"`
	// Runs has fewer entries than Repeat if the run of the suite was stopped.
	Runs []RunResult `json:"runs"`
}

// RunResult is one repeat of a case.
type RunResult struct {
	Outcome assertion.Outcome `json:"outcome"`
	// ChatID is set if the chat was kept.
	ChatID string `json:"chat_id,omitempty"`
	// Turns ends with the first turn that did not pass.
	Turns []TurnResult `json:"turns"`
}

// TurnResult is one message and its answer.
type TurnResult struct {
	Message  string    `json:"message"`
	Answer   string    `json:"answer"`
	Duration Duration  `json:"duration_ms"`
	CostUSD  *float64  `json:"cost_usd"`
	Problems []Problem `json:"problems,omitempty"`
}

// Problem is one reason why a turn did not pass.
type Problem struct {
	Outcome assertion.Outcome `json:"outcome"`
	// Type and Position are the assertion's. They are empty for a problem with a tool call or with the turn itself.
	Type     string   `json:"type,omitempty"`
	Reason   string   `json:"reason"`
	Position Position `json:"position,omitzero"`
}

// Duration is written to JSON as whole milliseconds.
type Duration time.Duration

// MarshalJSON implements json.Marshaler.
func (d Duration) MarshalJSON() ([]byte, error) {
	return strconv.AppendInt(nil, time.Duration(d).Milliseconds(), 10), nil
}

func (d Duration) String() string {
	if duration := time.Duration(d); duration < time.Second {
		return duration.Round(time.Millisecond).String()
	}
	return time.Duration(d).Round(100 * time.Millisecond).String()
}

// Passed reports whether every case passed, and the run was not stopped.
func (r *Report) Passed() bool { return r.Outcome == assertion.Pass }

// newReport takes the runs of each case, or nil if none has run.
func (s *Suite) newReport(runs [][]RunResult, stopped error) *Report {
	report := &Report{Suite: s.Path, Description: s.Description, CostUSD: new(0.0), Cases: make([]CaseResult, len(s.Cases))}
	if runs == nil {
		runs = make([][]RunResult, len(s.Cases))
	}
	for i, c := range s.Cases {
		report.Cases[i] = newCaseResult(c, runs[i])
	}
	if stopped != nil {
		report.Stopped = stopped.Error()
	}
	switch {
	case report.count(assertion.Fail) > 0:
		report.Outcome = assertion.Fail
	case report.count(assertion.Error) == 0 && stopped == nil:
		report.Outcome = assertion.Pass
	}
	return report
}

func (r *Report) count(outcome assertion.Outcome) (cases int) {
	for _, c := range r.Cases {
		if c.Outcome == outcome {
			cases++
		}
	}
	return cases
}

func newCaseResult(c Case, runs []RunResult) CaseResult {
	result := CaseResult{
		Name: cmp.Or(c.Description, plaintext.Line(c.Turns[0].Message, maxNameLength)), Position: c.Position,
		MinPasses: c.MinPasses, Repeat: c.Repeat, Runs: append([]RunResult{}, runs...),
	}
	var spent cost
	outcomes := map[assertion.Outcome]int{}
	for _, run := range runs {
		outcomes[run.Outcome]++
		for _, turn := range run.Turns {
			result.Duration += turn.Duration
			spent.add(turn.CostUSD)
		}
	}
	result.Passes, result.CostUSD = outcomes[assertion.Pass], spent.dollars()

	// A case has failed only if it could not have passed even had its errors been passes.
	switch {
	case result.Passes >= c.MinPasses:
		result.Outcome = assertion.Pass
	case outcomes[assertion.Fail] > c.Repeat-c.MinPasses:
		result.Outcome = assertion.Fail
	}
	return result
}

// outcome is Fail if any check failed, because checks that could not be made cannot undo that.
func (t TurnResult) outcome() assertion.Outcome {
	switch {
	case len(t.Problems) == 0:
		return assertion.Pass
	case slices.ContainsFunc(t.Problems, func(p Problem) bool { return p.Outcome == assertion.Fail }):
		return assertion.Fail
	}
	return assertion.Error
}
