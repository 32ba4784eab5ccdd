package envaiclient

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	firstRetryDelay = 200 * time.Millisecond
	// maxRetryWait bounds the waits of one call, added up.
	maxRetryWait = 5 * time.Minute
)

// send makes the call that r describes, and hands a 2xx response to consume.
func (c *Client) send(ctx context.Context, r *request, consume consumer) error {
	if r.err != nil {
		return c.failure(r, r.err)
	}
	if r.feature != "" {
		if err := c.requireCurrent(ctx, r.feature); err != nil {
			return err
		}
	}
	return c.authorized(ctx, r, func() error {
		failure := c.retry(ctx, r, consume)
		if failure == nil {
			return nil
		}
		if r.feature != "" && failure.Status == http.StatusMethodNotAllowed && failure.Type != "" {
			return needsCurrent(r.feature)
		}
		return failure
	})
}

func (c *Client) retry(ctx context.Context, r *request, consume consumer) *APIError {
	delays := backoff.NewExponentialBackOff()
	delays.InitialInterval, delays.Multiplier, delays.MaxInterval = firstRetryDelay, 2, 10*time.Second
	if err := sleep(ctx, c.throttle.remaining()); err != nil {
		return c.failure(r, err)
	}
	var (
		retries    int
		waited     time.Duration
		mayHaveRun bool
		admitted   = c.throttle.admitted.Load()
	)
	for {
		failure := c.attempt(ctx, r, consume)
		if failure == nil {
			c.throttle.admitted.Add(1)
			return nil
		}
		mayHaveRun = mayHaveRun || failure.mayHaveRun
		failure.mayHaveRun = mayHaveRun
		if !failure.transient || (mayHaveRun && !r.repeatable) || c.config.MaxRetries == 0 {
			return failure
		}

		limited := failure.Status == http.StatusTooManyRequests && !failure.is("wiki_queue_full")
		if limited && failure.retryAfter <= maxRetryWait {
			c.throttle.pause(failure.retryAfter)
		}
		// A rate limit that is letting other calls through is a queue, not a
		// fault, so waiting in it uses up no retry.
		if now := c.throttle.admitted.Load(); limited && now != admitted {
			admitted = now
			delays.Reset()
		} else if retries++; retries > c.config.MaxRetries {
			return failure
		}

		delay := min(max(failure.retryAfter, c.throttle.remaining()), maxRetryWait) + delays.NextBackOff()
		if waited += delay; waited > maxRetryWait {
			failure.Message += fmt.Sprintf(" (given up: retrying would mean waiting over %s)", maxRetryWait)
			return failure
		}
		if failure.cause = sleep(ctx, delay); failure.cause != nil {
			return failure
		}
	}
}

// throttle makes one call's Retry-After hold for all of a client's calls.
type throttle struct {
	admitted atomic.Int64

	mu    sync.Mutex
	until time.Time
}

func (t *throttle) pause(d time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if until := time.Now().Add(d); until.After(t.until) {
		t.until = until
	}
}

func (t *throttle) remaining() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return max(0, time.Until(t.until))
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
