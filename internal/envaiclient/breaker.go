package envaiclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// OutageWaitPerRetry is how long a run waits for an unavailable server, for
// each of Config.MaxRetries.
const OutageWaitPerRetry = 5 * time.Second

const (
	// outageFailures is more failures in a row than one call makes by default,
	// so that one broken object does not look like an outage.
	outageFailures = DefaultMaxRetries + 2
	// outageWrites is how many writes in a row may get a 503 while reads work.
	outageWrites = 10
	// maxProbeDelay is the longest pause between two attempts during an outage.
	maxProbeDelay = time.Second
	// breakerOpenTime is how long calls fail at once after the run gave up.
	// It ends so that a caller that polls can outlast an outage.
	breakerOpenTime = 30 * time.Second
)

var errStillUnavailable = errors.New("the server is still unavailable")

// breaker is a circuit breaker: it makes all calls wait out an outage together,
// and give up together. During an outage the calls take turns to probe the
// server, and any answer from Envai ends it.
type breaker struct {
	maxWait time.Duration

	mu sync.Mutex
	// changed is closed and replaced when waiting calls should look again.
	changed       chan struct{}
	failures      int // attempts in a row that found the server unavailable
	refusedWrites int
	lastFailure   APIError
	giveUpAt      time.Time
	forgetAt      time.Time // when the failures are too old to count
	nextProbeAt   time.Time
	probing       bool
	outage        *outageError // set when the run has given up
	openUntil     time.Time

	// limitedRounds counts the 429 replies since any other reply. Those to requests that were
	// in flight together count once.
	limitedRounds               int
	limitedSince, lastLimitedAt time.Time
}

func newBreaker(maxRetries int) *breaker {
	return &breaker{maxWait: min(time.Duration(maxRetries)*OutageWaitPerRetry, maxRetryWait), changed: make(chan struct{})}
}

// admit waits until an attempt may be sent. If it is a probe, the caller must call endProbe.
func (b *breaker) admit(ctx context.Context, isReadBack bool) (isProbe bool, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for {
		now := time.Now()
		if now.After(b.forgetAt) && !b.probing {
			b.failures = 0
		}
		switch {
		case now.Before(b.openUntil) && (!isReadBack || b.inOutage()):
			return false, b.outage
		case !b.inOutage():
			return false, nil
		case !now.Before(b.giveUpAt):
			b.open()
			return false, b.outage
		case !b.probing && !now.Before(b.nextProbeAt):
			b.probing = true
			return true, nil
		}
		wakeAt := b.giveUpAt
		if !b.probing && b.nextProbeAt.Before(wakeAt) {
			wakeAt = b.nextProbeAt
		}
		if err := b.wait(ctx, wakeAt); err != nil {
			return false, err
		}
	}
}

// sleep is the pause before a retry. It fails early if the server has been
// unavailable for too long.
func (b *breaker) sleep(ctx context.Context, delay time.Duration) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	retryAt := time.Now().Add(delay)
	for now := time.Now(); now.Before(retryAt); now = time.Now() {
		wakeAt := retryAt
		switch {
		case b.failures == 0 || retryAt.Before(b.giveUpAt):
		case now.Before(b.giveUpAt):
			wakeAt = b.giveUpAt
		case b.inOutage():
			b.open()
			return b.outage
		default:
			b.forgetAt = now.Add(breakerOpenTime)
			return errStillUnavailable
		}
		if err := b.wait(ctx, wakeAt); err != nil {
			return err
		}
	}
	return nil
}

// wait releases the lock until the time comes or the state changes.
func (b *breaker) wait(ctx context.Context, until time.Time) error {
	changed := b.changed
	b.mu.Unlock()
	defer b.mu.Lock()
	select {
	case <-changed:
	case <-time.After(time.Until(until)):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

func (b *breaker) endProbe() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.probing = false
	b.notify()
}

// record counts the result of an attempt. For a success, failure is nil.
func (b *breaker) record(r *request, failure *APIError, isProbe bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if failure == nil || !failure.meansUnavailable() {
		if r.isWrite() {
			b.refusedWrites = 0
		}
		if b.failures > 0 {
			b.failures = 0
			b.notify()
		}
		return
	}

	now := time.Now()
	if b.failures == 0 {
		b.giveUpAt = now.Add(b.maxWait)
	}
	b.failures++
	b.lastFailure, b.forgetAt = *failure, now.Add(max(b.maxWait, breakerOpenTime))
	delay := firstRetryDelay
	if isProbe {
		delay = maxProbeDelay
	}
	b.nextProbeAt = now.Add(max(delay, failure.retryAfter))

	// Such a write is not sent again, so there is nothing to wait for.
	if failure.mayHaveRun && failure.Status == http.StatusServiceUnavailable {
		if b.refusedWrites++; b.refusedWrites >= outageWrites {
			b.open()
		}
	}
}

// recordRateLimit gives up on a rate limit that lets nothing through, such as a spent quota.
func (b *breaker) recordRateLimit(sentAt time.Time, failure *APIError) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if failure == nil || !failure.isRateLimit() {
		b.limitedRounds = 0
		return
	}
	if b.limitedRounds > 0 && !sentAt.After(b.lastLimitedAt) {
		return
	}
	if b.lastLimitedAt = time.Now(); b.limitedRounds == 0 {
		b.limitedSince = b.lastLimitedAt
	}
	if b.limitedRounds++; b.limitedRounds >= outageFailures && time.Since(b.limitedSince) >= b.maxWait {
		b.lastFailure = *failure
		b.open()
		b.limitedRounds = 0
	}
}

func (b *breaker) inOutage() bool { return b.failures >= outageFailures }

// waitsTogether reports whether the calls are sharing one wait, which then
// replaces their own retries.
func (b *breaker) waitsTogether() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.inOutage()
}

func (b *breaker) open() {
	if now := time.Now(); !now.Before(b.openUntil) {
		b.outage = &outageError{last: b.lastFailure, requests: max(b.failures, b.refusedWrites, b.limitedRounds)}
		b.openUntil, b.refusedWrites = now.Add(breakerOpenTime), 0
		b.forgetAt = b.openUntil
		b.notify()
	}
}

func (b *breaker) notify() {
	close(b.changed)
	b.changed = make(chan struct{})
}

// outageError is shared by all the calls that gave up together.
type outageError struct {
	last      APIError
	requests  int
	explained atomic.Bool
}

func (e *outageError) Error() string {
	if e.last.Status == 0 {
		return "gave up, because Envai does not answer"
	}
	return fmt.Sprintf("gave up, because Envai is unavailable (HTTP %d)", e.last.Status)
}

// Explain returns the text of err for a user. When many calls fail in one
// outage, only the first error to be explained gets the details.
func Explain(err error) string {
	outage, ok := errors.AsType[*outageError](err)
	if !ok || outage.explained.Swap(true) {
		return err.Error()
	}
	return fmt.Sprintf("%v\n\n%d requests in a row failed, so the rest of the run was not sent. The last one was %v\n\n"+
		"Run again when the server is back. A run waits %s for each of max_retries.",
		err, outage.requests, &outage.last, OutageWaitPerRetry)
}
