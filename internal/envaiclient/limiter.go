package envaiclient

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// These tune how fast the limit falls and rises. With these values, about 5% of requests are
// refused under a steady rate limit. With TCP's values (2 and 1) it is 11%, and the run is no
// faster.
const (
	decreaseFactor    = 3
	roundsPerIncrease = 4
)

// A run starts with at most initialLimit requests in flight, and gets the whole
// maximum once two such rounds have passed with no 429. So a server with a rate
// limit, or in an outage, never sees the larger burst.
const (
	initialLimit    = 64
	warmUpSuccesses = 2 * initialLimit
)

// limiter limits the requests in flight. Like TCP's congestion control, it lowers the limit sharply
// when the server answers 429, and raises it slowly while requests succeed. A Retry-After header
// pauses all requests.
type limiter struct {
	slots   *semaphore.Weighted
	maximum int

	mu          sync.Mutex
	limit       float64 // from 1 to maximum
	withheld    int     // slots that the limiter keeps, to enforce a limit below the maximum
	inFlight    int
	pausedUntil time.Time
	decreasedAt time.Time
	successes   int64
}

func newLimiter(maximum int) *limiter {
	l := &limiter{slots: semaphore.NewWeighted(int64(maximum)), maximum: maximum, limit: float64(min(maximum, initialLimit))}
	l.withheld = l.slotsOverLimit()
	l.slots.TryAcquire(int64(l.withheld))
	return l
}

// acquire waits for a slot. Callers get one in the order in which they asked.
func (l *limiter) acquire(ctx context.Context) error {
	if l.slots.Acquire(ctx, 1) != nil {
		return context.Cause(ctx)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.inFlight++
	return nil
}

func (l *limiter) release() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.inFlight--
	if l.withheld < l.slotsOverLimit() {
		l.withheld++
	} else {
		l.slots.Release(1)
	}
}

func (l *limiter) slotsOverLimit() int { return l.maximum - int(l.limit) }

func (l *limiter) recordSuccess() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.successes++
	l.limit = min(l.limit+1/(roundsPerIncrease*l.limit), float64(l.maximum))
	if l.successes == warmUpSuccesses && l.decreasedAt.IsZero() {
		l.limit = float64(l.maximum)
	}
	if freed := l.withheld - l.slotsOverLimit(); freed > 0 {
		l.withheld -= freed
		l.slots.Release(int64(freed))
	}
}

// recordRateLimit lowers the limit after a 429 reply to a request that was sent at sentAt.
func (l *limiter) recordRateLimit(sentAt time.Time, retryAfter time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	if until := now.Add(retryAfter); retryAfter <= maxRetryWait && until.After(l.pausedUntil) {
		l.pausedUntil = until
	}
	// The requests that were in flight together are refused together, and count once.
	if !sentAt.After(l.decreasedAt) {
		return
	}
	l.decreasedAt = now
	l.limit = max(1, min(l.limit, float64(l.inFlight))/decreaseFactor)
	for l.withheld < l.slotsOverLimit() && l.slots.TryAcquire(1) {
		l.withheld++
	}
}

// awaitPause waits until the latest Retry-After time has passed.
func (l *limiter) awaitPause(ctx context.Context) error {
	for pause := l.pause(); pause > 0; pause = l.pause() {
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
	return nil
}

func (l *limiter) pause() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return max(0, time.Until(l.pausedUntil))
}

func (l *limiter) successCount() int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.successes
}
