package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"terraform-provider-envai/internal/assertion"
	"terraform-provider-envai/internal/chatturn"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/tooling"
)

// Defaults and limits of [Options].
const (
	DefaultConcurrency = 4
	MaxConcurrency     = 64
	DefaultTimeout     = chatturn.DefaultTimeout
)

// Options says where and how to run a suite.
type Options struct {
	TeamID, WorkspaceID string
	// Concurrency is how many chats run at once. Zero means DefaultConcurrency.
	Concurrency int
	// MaxCostUSD, if set, is a budget. Once the cost reaches it or is unknown, no turn starts and
	// the run fails. Turns that have started are finished.
	MaxCostUSD *float64
	// Timeout is for each turn, and for each question to the judge. Zero means DefaultTimeout.
	Timeout   time.Duration
	KeepChats bool

	// Each report is written to its file, if that is not empty.
	JUnitFile, MarkdownFile, JSONFile string

	// OnProgress, if set, is called at the start and after each run of a case, one call at a time.
	OnProgress func(Progress)
}

// Progress counts runs. A case has as many runs as its repeat says.
type Progress struct{ Done, NotPassed, Total int }

// Run checks the suite against the server, runs every case and writes the reports.
//
// The report is never nil, and [Report.Passed] says how the run went. An error means that the run
// could not start, or that a report could not be written. When ctx ends, Run cancels the turns,
// deletes the chats, and returns a report of a run that was stopped.
func (s *Suite) Run(ctx context.Context, client *envaiclient.Client, options Options) (*Report, error) {
	r := &runner{options: options, client: client, chats: chatturn.NewRunner(client), budget: budget{limit: options.MaxCostUSD}}

	// This finds a file that cannot be written before anything is paid for. It also means that a
	// run that is killed does not leave the reports of an earlier pass behind.
	report := s.newReport(nil, errors.New("it has not finished"))
	if err := s.writeReports(report, options, false); err != nil {
		return report, err
	}
	err := errors.New("the suite has no cases")
	if len(s.Cases) > 0 {
		err = s.checkServer(ctx, client, r.chats, options)
	}
	if err != nil {
		return s.newReport(nil, err), s.ReportRefusal(options, err)
	}

	started := time.Now()
	runs := r.runCases(ctx, s.Cases)
	report = s.newReport(runs, r.mustStop(ctx))
	report.Duration, report.CostUSD, report.LeftBehind = Duration(time.Since(started)), r.budget.total(), r.leftBehind
	if notice := tooling.DescribeWithheld(r.withheld); notice != "" {
		report.Notices = []string{notice}
	}
	return report, s.writeReports(report, options, true)
}

// ReportRefusal writes the reports of a run that could not start, so that CI does not show those
// of an earlier run. It returns cause, joined with any error from writing.
func (s *Suite) ReportRefusal(options Options, cause error) error {
	return errors.Join(cause, s.writeReports(s.newReport(nil, cause), options, true))
}

type runner struct {
	options Options
	client  *envaiclient.Client
	chats   *chatturn.Runner
	budget  budget

	mu         sync.Mutex
	progress   Progress
	leftBehind []string
	// withheld names the environment variables that commands did not inherit.
	withheld []string
}

// mustStop says why no more turns may start.
func (r *runner) mustStop(ctx context.Context) error {
	if ctx.Err() != nil {
		return errors.New("it was interrupted")
	}
	return r.budget.check()
}

// runCases returns the runs of each case, without those that never started.
func (r *runner) runCases(ctx context.Context, cases []Case) [][]RunResult {
	r.updateProgress(func(progress *Progress) {
		for _, c := range cases {
			progress.Total += c.Repeat
		}
	})
	var group errgroup.Group
	group.SetLimit(cmp.Or(r.options.Concurrency, DefaultConcurrency))
	runs := make([][]RunResult, len(cases))
	for i, c := range cases {
		runs[i] = make([]RunResult, c.Repeat)
		for repeat := range c.Repeat {
			group.Go(func() error {
				if r.mustStop(ctx) != nil {
					return nil
				}
				run := r.runOnce(ctx, c)
				runs[i][repeat] = run
				r.updateProgress(func(progress *Progress) {
					if progress.Done++; run.Outcome != assertion.Pass {
						progress.NotPassed++
					}
				})
				return nil
			})
		}
	}
	_ = group.Wait() // every outcome is in runs
	for i := range runs {
		runs[i] = slices.DeleteFunc(runs[i], func(run RunResult) bool { return len(run.Turns) == 0 })
	}
	return runs
}

func (r *runner) updateProgress(update func(*Progress)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if update(&r.progress); r.options.OnProgress != nil {
		r.options.OnProgress(r.progress)
	}
}

// runOnce plays a case in a new chat. It stops after the first turn that does not pass, because
// the later turns could not change the outcome.
func (r *runner) runOnce(ctx context.Context, c Case) (run RunResult) {
	chat, err := r.chats.NewChat(ctx, r.options.WorkspaceID, r.options.TeamID)
	if err != nil {
		return RunResult{Turns: []TurnResult{r.notSent(c.Turns[0], err)}}
	}
	if r.options.KeepChats {
		run.ChatID = chat.ID
	} else {
		defer r.deleteChat(ctx, chat)
	}
	for _, turn := range c.Turns {
		result := r.runTurn(ctx, chat, turn)
		run.Turns, run.Outcome = append(run.Turns, result), result.outcome()
		if run.Outcome != assertion.Pass {
			break
		}
	}
	return run
}

func (r *runner) deleteChat(ctx context.Context, chat *chatturn.Chat) {
	if err := chat.Delete(ctx); err != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.leftBehind = append(r.leftBehind, fmt.Sprintf("chat %s in workspace %s: %v", chat.ID, r.options.WorkspaceID, err))
	}
}
