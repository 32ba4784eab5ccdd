package envaiclient

import (
	"context"
	"time"
)

const (
	// cleanupGrace is how long a clean-up may go on after an interrupt.
	cleanupGrace = 5 * time.Second
	// cleanupRetryTime is how long after an interrupt any clean-up may still be repeated. Several
	// run one after another, and the run should end within 15 seconds.
	cleanupRetryTime = 9 * time.Second
	// readBackGrace is how long one read under [AwaitReply] may go on after an interrupt.
	readBackGrace = 3 * time.Second
)

// interruptPolicy says how the calls made with a context react to an interrupt (Ctrl-C).
type interruptPolicy struct {
	// interrupt is the context that AwaitReply was given, or nil.
	interrupt context.Context
	cleanup   bool
}

type interruptPolicyKey struct{}

func interruptPolicyOf(ctx context.Context) interruptPolicy {
	found, _ := ctx.Value(interruptPolicyKey{}).(interruptPolicy)
	return found
}

// AwaitReply returns the context for a write and for reading it back. When ctx
// ends, a write that is in flight still gets its reply, so that what it made
// can be recorded. But no write starts or is retried, and a read gets one short
// attempt.
func AwaitReply(ctx context.Context) context.Context {
	if current := interruptPolicyOf(ctx); current.cleanup || current.interrupt != nil {
		return ctx
	}
	return context.WithValue(context.WithoutCancel(ctx), interruptPolicyKey{}, interruptPolicy{interrupt: ctx})
}

// ForCleanup returns the context for calls that undo something, such as
// revoking a temporary key. It ends a few seconds after ctx is interrupted.
// Its calls are sent even when the run has given up on the server.
func ForCleanup(ctx context.Context) (context.Context, context.CancelFunc) {
	current := interruptPolicyOf(ctx)
	if current.cleanup {
		return context.WithCancel(ctx)
	}
	interrupt := ctx
	if current.interrupt != nil {
		interrupt = current.interrupt
	}
	return cancelAfterGrace(asCleanup(context.WithoutCancel(ctx)), interrupt, cleanupGrace)
}

// NoteInterrupt starts the time that all clean-ups share for their retries. Each still gets its first attempt.
func (c *Client) NoteInterrupt() { c.interruptedAt.CompareAndSwap(nil, new(time.Now())) }

// HasTimeToRetry reports whether a clean-up may be repeated after this delay.
func (c *Client) HasTimeToRetry(delay time.Duration) bool {
	interruptedAt := c.interruptedAt.Load()
	return interruptedAt == nil || time.Since(*interruptedAt)+delay < cleanupRetryTime
}

func asCleanup(ctx context.Context) context.Context {
	return context.WithValue(ctx, interruptPolicyKey{}, interruptPolicy{cleanup: true})
}

// cancelAfterGrace returns a child of ctx that ends a grace period after interrupt does.
func cancelAfterGrace(ctx, interrupt context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(interrupt, func() {
		if sleep(ctx, grace) == nil {
			cancel(errInterrupted)
		}
	})
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

// waitContext returns the context to use while a call waits to be sent or retried. An interrupt
// ends it even under [AwaitReply].
func waitContext(ctx context.Context) (context.Context, context.CancelFunc) {
	interrupt := interruptPolicyOf(ctx).interrupt
	if interrupt == nil {
		return ctx, func() {}
	}
	waiting, cancel := context.WithCancelCause(interrupt)
	stop := context.AfterFunc(ctx, func() { cancel(context.Cause(ctx)) })
	return waiting, func() {
		stop()
		cancel(nil)
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}
