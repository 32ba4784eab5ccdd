package envaiclient

import (
	"context"
	"errors"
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

var errNoAPIKey = errors.New("this needs api_key; a login only manages API keys")

// send makes the call that r describes, and hands a 2xx response to consume.
func (c *Client) send(ctx context.Context, r *request, consume consumer) error {
	if r.credential == bearerKey && c.config.APIKey == "" {
		r.refuse(errNoAPIKey)
	}
	if r.err != nil {
		return c.failure(r, r.err)
	}
	if r.feature != "" {
		if err := c.requireCurrent(ctx, r.feature); err != nil {
			return err
		}
	}
	failure := c.retry(ctx, r, consume)
	if failure == nil {
		return nil
	}
	if r.feature != "" && failure.Status == http.StatusMethodNotAllowed && failure.Type != "" {
		return needsCurrent(r.feature)
	}
	return failure
}

func (c *Client) retry(ctx context.Context, r *request, consume consumer) *APIError {
	delays := backoff.NewExponentialBackOff()
	delays.InitialInterval, delays.Multiplier, delays.MaxInterval = firstRetryDelay, 2, 10*time.Second
	var (
		retries    int
		waited     time.Duration
		delay      time.Duration
		mayHaveRun bool
		admitted   = c.throttle.admitted.Load()
	)
	for {
		if err := c.throttle.wait(ctx, delay); err != nil {
			failure := c.failure(r, err)
			failure.mayHaveRun = mayHaveRun
			return failure
		}
		failure := c.attempt(ctx, r, consume)
		if failure == nil {
			c.throttle.admitted.Add(1)
			return nil
		}
		mayHaveRun = mayHaveRun || failure.mayHaveRun
		failure.mayHaveRun = mayHaveRun
		if !failure.transient || (mayHaveRun && !r.repeatable) || ctx.Err() != nil {
			return failure
		}

		// A rate limit that is letting other calls through is a queue, not a
		// fault, so waiting in it uses up no retry.
		limited := failure.Status == http.StatusTooManyRequests && !failure.is("wiki_queue_full")
		if now := c.throttle.admitted.Load(); limited && now != admitted && c.config.MaxRetries > 0 {
			admitted = now
			delays.Reset()
		} else {
			retries++
		}
		delay = failure.retryAfter + delays.NextBackOff()
		if failure.retryAfter > maxRetryWait || waited+delay > maxRetryWait {
			failure.Message += fmt.Sprintf(" (not retried: that would mean waiting over %s)", maxRetryWait)
			return failure
		}
		waited += delay
		if limited {
			c.throttle.pause(failure.retryAfter)
		}
		if retries > c.config.MaxRetries {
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

// wait sleeps for delay, and then for what remains of a pause.
func (t *throttle) wait(ctx context.Context, delay time.Duration) error {
	if err := sleep(ctx, delay); err != nil {
		return err
	}
	t.mu.Lock()
	until := t.until
	t.mu.Unlock()
	return sleep(ctx, time.Until(until))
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
