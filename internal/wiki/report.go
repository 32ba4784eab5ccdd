package wiki

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"strings"

	"terraform-provider-envai/internal/envaiclient"
)

// maxListedSources bounds a diagnostic, and the requests made for its names.
const maxListedSources = 25

func phases(run envaiclient.WikiOperation) iter.Seq2[string, *envaiclient.WikiPhase] {
	return func(yield func(string, *envaiclient.WikiPhase) bool) {
		if run.Phases.Inbox != nil && !yield("inbox", run.Phases.Inbox) {
			return
		}
		if run.Phases.Outbox != nil {
			yield("outbox", run.Phases.Outbox)
		}
	}
}

// describe gives a line such as "Run wop_… running; inbox: 2 of 5 done, 1 failed".
func describe(run envaiclient.WikiOperation) string {
	parts := []string{fmt.Sprintf("Run %s %s", run.ID, run.Status)}
	for name, phase := range phases(run) {
		state := fmt.Sprintf("%d of %d done", phase.Succeeded, phase.Selected)
		switch phase.Status {
		case "pending":
			state = "waiting"
		case "skipped_empty":
			state = "nothing to do"
		}
		if phase.Withdrawn > 0 {
			state += fmt.Sprintf(", %d withdrawn", phase.Withdrawn)
		}
		if phase.Failed > 0 {
			state += fmt.Sprintf(", %d failed", phase.Failed)
		}
		parts = append(parts, name+": "+state)
	}
	return strings.Join(parts, "; ")
}

// report explains the outcome of a run that has ended.
type report struct {
	client      *envaiclient.Client
	workspaceID string
	run         envaiclient.WikiOperation
}

// failure is empty if the run dealt with every source.
func (r report) failure(ctx context.Context) string {
	failed := r.run.Status != "completed"
	var sources []envaiclient.WikiProblem
	for name, phase := range phases(r.run) {
		failed = failed || phase.Failed > 0
		for _, file := range phase.Files {
			if file.Status != "succeeded" && file.Status != "withdrawn" {
				message := fmt.Sprintf("%s in the %s: %s", file.Status, name, cmp.Or(file.ErrorCode, "no reason given"))
				sources = append(sources, envaiclient.WikiProblem{FileID: file.FileID, Message: message})
			}
		}
	}
	if !failed && len(sources) == 0 {
		return ""
	}
	outcome := r.client.Printable(describe(r.run))
	if len(sources) == 0 {
		return outcome + ". The server names no source as the cause."
	}
	return outcome + ". What succeeded is kept. These sources did not:\n\n" + r.list(ctx, sources)
}

func (r report) problems(ctx context.Context) string { return r.list(ctx, r.run.ReportedProblems) }

func (r report) list(ctx context.Context, problems []envaiclient.WikiProblem) string {
	var lines []string
	for _, problem := range problems[:min(len(problems), maxListedSources)] {
		// A run gives only ids, and an id will do if the name cannot be had.
		name := problem.FileID
		if source, err := r.client.GetWikiSource(ctx, r.workspaceID, problem.FileID); err == nil {
			name = fmt.Sprintf("%s (%s)", source.OriginalName, problem.FileID)
		}
		lines = append(lines, "  - "+r.client.Printable(name+": "+problem.Message))
	}
	if more := len(problems) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("  - and %d more", more))
	}
	return strings.Join(lines, "\n")
}
