package envaiclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	firstRetryDelay = 200 * time.Millisecond
	// maxRetryWait limits the total time that one call waits between its attempts.
	maxRetryWait = 5 * time.Minute
)

var errInterrupted = errors.New("the run was interrupted")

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

// retry repeats a request until it succeeds, or until another attempt is unsafe or not allowed.
func (c *Client) retry(ctx context.Context, r *request, consume consumer) *APIError {
	waiting, cancel := waitContext(ctx)
	defer cancel()
	limiter, breaker := c.limiter, c.breakerFor(ctx, r)
	delays := backoff.NewExponentialBackOff()
	delays.InitialInterval, delays.Multiplier, delays.MaxInterval = firstRetryDelay, 2, 10*time.Second
	var (
		previous  *APIError
		retries   int
		waited    time.Duration
		successes = limiter.successCount()
	)
	for {
		failure, notSent := c.attemptInTurn(ctx, waiting, r, consume)
		if notSent != nil {
			return c.abandon(r, previous, notSent)
		}
		if failure == nil {
			return nil
		}
		failure.mayHaveRun = failure.mayHaveRun || (previous != nil && previous.mayHaveRun)
		previous = failure
		if !failure.transient || (failure.mayHaveRun && !r.repeatable) || c.config.MaxRetries == 0 {
			return failure
		}

		if failure.meansUnavailable() && breaker != nil && breaker.waitsTogether() {
			if waiting.Err() != nil {
				return c.abandon(r, failure, context.Cause(waiting))
			}
			continue
		}
		// If other calls have succeeded since the last attempt, the server is only busy. Waiting for it
		// does not count as a retry.
		if now := limiter.successCount(); failure.isRateLimit() && now != successes {
			successes = now
			delays.Reset()
		} else if retries++; retries > c.config.MaxRetries {
			return failure
		}

		delay := min(max(failure.retryAfter, limiter.pause()), maxRetryWait) + delays.NextBackOff()
		if waited += delay; waited > maxRetryWait {
			return c.abandon(r, failure, fmt.Errorf("retrying would mean waiting over %s", maxRetryWait))
		}
		if interruptPolicyOf(ctx).cleanup && !c.HasTimeToRetry(delay) {
			return c.abandon(r, failure, errInterrupted)
		}
		pause := sleep
		if failure.meansUnavailable() && breaker != nil {
			pause = breaker.sleep
		}
		if err := pause(waiting, delay); err != nil {
			return c.abandon(r, failure, err)
		}
	}
}

// attemptInTurn waits for the limiter and the breaker, and makes one attempt. The second result is
// set if the request was not sent, and says why.
func (c *Client) attemptInTurn(ctx, waiting context.Context, r *request, consume consumer) (*APIError, error) {
	policy, limiter, breaker := interruptPolicyOf(ctx), c.limiter, c.breakerFor(ctx, r)
	isReadBack := policy.interrupt != nil && !r.isWrite()
	if isReadBack && !r.isDownload && !r.isStream() {
		var cancel context.CancelFunc
		ctx, cancel = cancelAfterGrace(ctx, policy.interrupt, readBackGrace)
		defer cancel()
		waiting = ctx
	}

	if !r.isStream() {
		if err := limiter.acquire(waiting); err != nil {
			return nil, err
		}
		defer limiter.release()
	}
	if !policy.cleanup {
		if err := limiter.awaitPause(waiting); err != nil {
			return nil, err
		}
	}
	var isProbe bool
	if breaker != nil {
		var err error
		if isProbe, err = breaker.admit(waiting, isReadBack); err != nil {
			return nil, err
		}
		if isProbe {
			defer breaker.endProbe()
		}
	}
	if waiting.Err() != nil {
		return nil, context.Cause(waiting)
	}

	sentAt := time.Now()
	failure := c.attempt(ctx, r, consume)
	if failure == nil {
		limiter.recordSuccess()
	} else if failure.isRateLimit() {
		limiter.recordRateLimit(sentAt, failure.retryAfter)
	}
	// An attempt that its caller cancelled says nothing about the server.
	if breaker != nil && ctx.Err() == nil {
		breaker.record(r, failure, isProbe)
		breaker.recordRateLimit(sentAt, failure)
	}
	return failure, nil
}

// breakerFor is nil for the calls that an outage does not hold back: clean-ups,
// event streams, which reconnect by their own rules, and calls to another host.
func (c *Client) breakerFor(ctx context.Context, r *request) *breaker {
	if interruptPolicyOf(ctx).cleanup || r.isStream() || !c.isOrigin(&r.url) {
		return nil
	}
	return c.breaker
}

// abandon returns the error for a call that makes no more attempts. last is the failure of the
// previous attempt, or nil if there was none.
func (c *Client) abandon(r *request, last *APIError, reason error) *APIError {
	_, isOutage := errors.AsType[*outageError](reason)
	explanation := reason
	if errors.Is(reason, context.Canceled) {
		explanation = errInterrupted
	}
	if last == nil {
		last = c.failure(r, fmt.Errorf("not sent: %w", explanation))
		last.transient = isOutage
	} else {
		last.Message += fmt.Sprintf(" (given up: %v)", explanation)
	}
	last.cause = reason
	return last
}
