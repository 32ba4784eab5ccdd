package actions

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-envai/internal/chatturn"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/tooling"
)

// runChatTurn runs a turn for the action and for the ephemeral resource. They differ only in
// status and answer, which receive the progress lines.
func runChatTurn(ctx context.Context, h *session.Handle, config chatTurnConfig, status, answer func(string), diags *diag.Diagnostics) chatturn.Report {
	s, ok := h.Session(diags)
	if !ok {
		return chatturn.Report{}
	}
	request, err := config.request(ctx)
	expectations, expectErr := readExpect(ctx, config.Expect)
	if err := errors.Join(err, expectErr); err != nil {
		session.Report(diags, "Invalid chat turn", err)
		return chatturn.Report{}
	}
	if s, err = s.ForWorkspace(ctx, request.WorkspaceID); err != nil {
		session.Report(diags, "Cannot start the chat turn", err)
		return chatturn.Report{}
	}
	ctx, releaseKey := s.WithTemporaryKey(ctx, diags)
	defer releaseKey()

	for _, expected := range expectations {
		tools, _ := expected.Forbidden()
		request.ForbiddenTools = append(request.ForbiddenTools, tools...)
	}
	request.Status, request.Answer = status, answer
	report, err := chatturn.Run(ctx, s.Client, request)
	if err == nil {
		checking, cancel := context.WithTimeout(ctx, request.Timeout)
		defer cancel()
		err = checkExpectations(checking, expectations, report.Observed(), s.Client.Redact)
	}

	printable := func(text string) string { return plaintext.Diagnostic(s.Client.Redact(plaintext.Clean(text))) }
	if failures := describeToolFailures(report.ToolCalls); failures != "" {
		diags.AddWarning("Tool calls were answered with an error", printable(failures))
	}
	if notice := tooling.DescribeWithheld(report.WithheldVariables); notice != "" {
		diags.AddWarning("Commands did not inherit some environment variables", printable(notice))
	}
	if report.LeftBehind != nil {
		diags.AddWarning("Cannot delete the scratch chat", fmt.Sprintf(
			"Chat %s remains in workspace %s, and its team cannot be deleted until it is.\n\n%s",
			report.ChatID, request.WorkspaceID, report.LeftBehind))
	}
	if err != nil {
		diags.AddError(failureSummary(ctx, report, err), printable(envaiclient.Explain(err)+describeChatAndTurn(report)))
	}
	return report
}

const (
	maxFailuresShown  = 5
	maxFailureLength  = 400
	stderrShownLength = 1000
)

// describeToolFailures lists the first few calls that got an error for an answer.
func describeToolFailures(calls []chatturn.ToolCall) string {
	var descriptions []string
	for _, call := range calls {
		if call.Failure == nil || len(descriptions) == maxFailuresShown {
			continue
		}
		text := plaintext.Line("Tool "+call.Name+": "+call.Failure.Message, maxFailureLength)
		if stderr := []rune(strings.TrimSpace(call.Failure.Stderr)); len(stderr) > 0 {
			end := string(stderr[max(len(stderr)-stderrShownLength, 0):])
			text += strings.ReplaceAll("\n"+end, "\n", "\n  > ")
		}
		descriptions = append(descriptions, text)
	}
	return strings.Join(descriptions, "\n")
}

func failureSummary(ctx context.Context, report chatturn.Report, err error) string {
	if _, missed := errors.AsType[unmetExpectationsError](err); missed {
		return "The answer is not as expected"
	}
	if ctx.Err() != nil {
		return "The chat turn was interrupted"
	}
	if report.TurnID == "" {
		return "Cannot start the chat turn"
	}
	return "The chat turn did not complete"
}

func describeChatAndTurn(report chatturn.Report) string {
	switch {
	case report.ChatID == "":
		return ""
	case report.TurnID == "":
		return fmt.Sprintf("\n\nChat %s.", report.ChatID)
	}
	return fmt.Sprintf("\n\nChat %s, turn %s.", report.ChatID, report.TurnID)
}
