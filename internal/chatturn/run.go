// Package chatturn asks a team one question and judges the answer. It is the whole of
// envai_chat_turn, as an action and as an ephemeral resource, apart from the schema.
package chatturn

import (
	"context"
	"errors"
	"fmt"
	"time"

	"terraform-provider-envai/internal/atp"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/tooling"
)

// Request is a question, where to ask it, and what a right answer is.
type Request struct {
	WorkspaceID string
	ChatID      string // an existing chat; if empty, a scratch chat with TeamID
	TeamID      string
	KeepChat    bool
	Message     envaiclient.Message
	Timeout     time.Duration

	Tools     map[string]tooling.Handler
	ClaimsDir string
	Expect    Expectations

	TranscriptFile string
	// Status and Answer get lines that are safe for a terminal. Either may be nil. Status must
	// be safe for concurrent use.
	Status, Answer func(line string)

	silence time.Duration // for tests; see atp.Turn
}

// Report is what is known of a turn, whether or not it passed.
type Report struct {
	atp.Result
	ChatID string
	// ToolFailures describes the first few calls that got an error for an answer.
	ToolFailures []string
	// LeftBehind says why the scratch chat could not be deleted.
	LeftBehind error
}

// Run returns an error unless the turn completed and every expectation held. When ctx ends it
// still takes a bounded time to cancel the turn and delete the scratch chat.
func Run(ctx context.Context, client *envaiclient.Client, request Request) (report Report, err error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, request.Timeout, fmt.Errorf("timed out after %s", request.Timeout))
	defer cancel()

	if err := CheckServer(ctx, client, request.deletesChat(), request.Message.Model != ""); err != nil {
		return report, err
	}
	w := newWatcher(request, client.Redact)
	w.tools, err = tooling.NewServer(ctx, client, tooling.Config{
		Handlers: request.Tools, ClaimsDir: request.ClaimsDir, OnFailure: w.toolFailed, Abort: abort,
	})
	if err != nil {
		return report, err
	}
	if w.transcript, err = createTranscript(request.TranscriptFile); err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, w.transcript.close()) }()

	if report.ChatID, err = openChat(ctx, client, request); err != nil {
		return report, err
	}
	w.chatID = report.ChatID
	if request.deletesChat() {
		defer func() { report.LeftBehind = deleteChat(ctx, client, request.WorkspaceID, report.ChatID) }()
	}

	report.Result, err = atp.Turn{
		Client: client, WorkspaceID: request.WorkspaceID, ChatID: report.ChatID, Message: request.Message, Observer: w,
		Silence: request.silence,
	}.Run(ctx)
	cancel()
	w.tools.Wait()
	w.answer.flush()
	report.ToolFailures = w.failures
	if err != nil {
		return report, err
	}
	w.status("%s", describeUsage(report.Totals))
	if report.Failure != nil {
		return report, report.Failure
	}
	return report, request.Expect.check(report.Result, w.succeeded)
}
