package atp

import (
	"context"
	"fmt"
	"time"

	"terraform-provider-envai/internal/envaiclient"
)

const gracePeriod = 5 * time.Second

// WithGrace returns a context that outlives ctx by a few seconds. It is for a write whose reply
// is needed to undo it.
func WithGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	lasting, cancel := context.WithCancel(envaiclient.AwaitReply(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(gracePeriod, cancel) })
	return lasting, func() {
		stop()
		cancel()
	}
}

// ForCleanup is [envaiclient.ForCleanup] with a time limit of its own, which counts from now.
// The server alone may take 5 seconds to end a cancelled turn.
func ForCleanup(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, release := envaiclient.ForCleanup(context.WithoutCancel(ctx))
	ctx, cancel := context.WithTimeout(ctx, limit)
	return ctx, func() {
		cancel()
		release()
	}
}

// readRecord sets endedAs if the turn's record says that it is over.
func (f *follower) readRecord(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, gracePeriod)
	defer cancel()
	record, err := f.Client.GetCompletion(ctx, f.WorkspaceID, f.ChatID, f.result.TurnID)
	if err == nil && record.Status != "running" {
		f.endedAs = f.Client.Printable(record.Status)
	}
	if envaiclient.IsNotFound(err) {
		return nil // the record may not have been written yet
	}
	return err
}

// cancelRemote stops the turn if it is still running. The API cancels whichever turn is active, so
// it is called only while the active turn is known to be this one.
func (f *follower) cancelRemote(ctx context.Context) error {
	if f.result.TurnID == "" || f.endedAs != "" {
		return nil
	}
	// If ctx ended the turn, the stream was still working, and would have shown the turn's end.
	streamWasWorking := ctx.Err() != nil
	ctx, cancel := ForCleanup(ctx, 2*gracePeriod)
	defer cancel()

	err := f.readRecord(ctx)
	if f.endedAs == "" && (err == nil || streamWasWorking) {
		_, err = f.Client.CancelTurn(ctx, f.ChatID)
	}
	if err != nil && !envaiclient.IsConflict(err) {
		return fmt.Errorf("turn %s could not be cancelled and may still be running: %w", f.result.TurnID, err)
	}
	return nil
}
