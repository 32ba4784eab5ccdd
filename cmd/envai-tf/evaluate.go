package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"

	"github.com/spf13/cobra"

	"terraform-provider-envai/internal/assertion"
	"terraform-provider-envai/internal/chatturn"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/suite"
)

// testCommand is envai-tf test.
type testCommand struct {
	team, workspace, filter string
	maxCostUSD              float64

	options suite.Options
	// pattern is nil without --filter.
	pattern        *regexp.Regexp
	stdout, stderr io.Writer
}

func newTestCommand() *cobra.Command {
	var t testCommand
	cmd := &cobra.Command{
		Use:   "test SUITE --team NAME|ID --workspace NAME|ID",
		Short: "Run a suite of cases against a team",
		Long: `Run a suite of cases against a team, and check each answer.

SUITE is a YAML, JSON or CSV file in promptfoo's format. All of it is checked before the
first turn. Each run of a case has its own scratch chat, and each turn is billed.

The exit code is 0 if every case passed, 2 if a case failed, and 1 for anything else,
such as a mistake in the suite, an outage, a spent budget or Ctrl-C.`,
		Example: `  envai-tf test support.yaml --team support --workspace staging
  envai-tf test support.yaml --team support --workspace staging --filter refund --keep-chats
  envai-tf test cases.csv --team support --workspace ci --max-cost-usd 2 --junit junit.xml`,
		ValidArgsFunction: cobra.FixedCompletions([]string{"yaml", "yml", "json", "csv"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageError(cmd, fmt.Errorf("give one suite file, not %d", len(args)))
			}
			cases, loadErr := suite.Load(args[0])
			if err := t.readFlags(cmd); err != nil {
				return usageError(cmd, cases.ReportRefusal(t.options, err))
			}
			t.stdout, t.stderr = cmd.OutOrStdout(), cmd.ErrOrStderr()
			if t.note("Notice", cases.Notices...); loadErr != nil {
				return cases.ReportRefusal(t.options, loadErr)
			}
			return t.run(cmd.Context(), cases)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&t.team, "team", "", "the team to test, by `NAME|ID` (required)")
	flags.StringVar(&t.workspace, "workspace", "", "the workspace for the scratch chats, by `NAME|ID` (required)")
	flags.StringVar(&t.filter, "filter", "", "run only the cases whose description matches this regular expression (`REGEX`)")
	flags.IntVar(&t.options.Concurrency, "concurrency", suite.DefaultConcurrency, fmt.Sprintf("run `N` chats at once, at most %d", suite.MaxConcurrency))
	flags.Float64Var(&t.maxCostUSD, "max-cost-usd", 0, "start no more turns, and fail, once the cost reaches `DOLLARS`")
	flags.DurationVar(&t.options.Timeout, "timeout", suite.DefaultTimeout, "the `DURATION` that each turn may take")
	flags.BoolVar(&t.options.KeepChats, "keep-chats", false, "keep the scratch chats")
	flags.StringVar(&t.options.JUnitFile, "junit", "", "write a JUnit XML report to `FILE`")
	flags.StringVar(&t.options.MarkdownFile, "markdown", "", "write a Markdown report to `FILE`")
	flags.StringVar(&t.options.JSONFile, "json", "", "write a JSON report, with every answer, to `FILE`")
	for _, name := range []string{"team", "workspace", "filter", "concurrency", "max-cost-usd", "timeout"} {
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.NoFileCompletions))
	}
	return cmd
}

func (t *testCommand) readFlags(cmd *cobra.Command) (err error) {
	hasBudget := cmd.Flags().Changed("max-cost-usd")
	switch {
	case t.team == "" || t.workspace == "":
		return errors.New("both --team and --workspace are required")
	case t.options.Concurrency < 1 || t.options.Concurrency > suite.MaxConcurrency:
		return fmt.Errorf("--concurrency must be from 1 to %d", suite.MaxConcurrency)
	case t.options.Timeout <= 0:
		return errors.New("--timeout must be more than zero")
	case hasBudget && (t.maxCostUSD <= 0 || math.IsNaN(t.maxCostUSD)):
		return errors.New("--max-cost-usd must be more than zero")
	case hasBudget:
		t.options.MaxCostUSD = &t.maxCostUSD
	}
	if t.filter != "" {
		if t.pattern, err = regexp.Compile(t.filter); err != nil {
			return fmt.Errorf("--filter: %w", err)
		}
	}
	return nil
}

func (t *testCommand) run(ctx context.Context, cases *suite.Suite) (err error) {
	if t.pattern != nil {
		err = cases.Filter(t.pattern)
	}
	var report *suite.Report
	if err == nil {
		err = withClient(ctx, func(client *envaiclient.Client) (err error) {
			report, err = t.runOn(ctx, client, cases)
			return err
		})
	}
	if report == nil {
		return cases.ReportRefusal(t.options, err)
	}
	if errors.Is(err, chatturn.ErrCannotDeleteChats) {
		return fmt.Errorf("%w. Add --keep-chats to accept that", err)
	}
	if err == nil || len(report.CaseLines()) > 0 {
		t.print(report)
	}

	switch {
	case err != nil || report.Passed():
		return err
	case ctx.Err() != nil:
		return errors.New("the run was interrupted")
	case report.Outcome == assertion.Fail:
		return errFindings
	}
	return errors.New("the suite did not pass, because some of it could not be checked")
}

// runOn returns no report if the team or the workspace was not found.
func (t *testCommand) runOn(ctx context.Context, client *envaiclient.Client, cases *suite.Suite) (*suite.Report, error) {
	objects := inventory.New(client)
	team, err := objects.FindTeam(ctx, t.team)
	if err != nil {
		return nil, err
	}
	workspace, err := objects.FindWorkspace(ctx, t.workspace)
	if err != nil {
		return nil, err
	}
	ctx, release := objects.WithTemporaryKey(ctx)
	defer func() {
		if err := release(); err != nil {
			t.note("Warning", err.Error())
		}
	}()

	progress := newProgressLine(t.stderr)
	defer progress.clear()
	t.options.TeamID, t.options.WorkspaceID = team.ID, workspace.ID
	t.options.OnProgress = func(p suite.Progress) {
		progress.show(fmt.Sprintf("%d of %d runs done, %d did not pass", p.Done, p.Total, p.NotPassed))
	}
	return cases.Run(ctx, client, t.options)
}

func (t *testCommand) print(report *suite.Report) {
	for _, line := range report.CaseLines() {
		fmt.Fprintln(t.stdout, line)
	}
	if failures := report.Failures(); failures != "" {
		fmt.Fprintf(t.stdout, "\n%s\n", failures)
	}
	fmt.Fprintf(t.stdout, "\n%s\n", report.Summary())
	t.note("Notice", report.Notices...)
	t.note("Warning: could not delete", report.LeftBehind...)
}

func (t *testCommand) note(label string, texts ...string) {
	for _, text := range texts {
		fmt.Fprintf(t.stderr, "%s: %s\n", label, plaintext.Clean(text))
	}
}
