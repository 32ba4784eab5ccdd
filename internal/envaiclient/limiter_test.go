package envaiclient

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"
)

const testLatency = 100 * time.Millisecond

// callMany makes n calls, at most parallel at a time, and returns their errors.
func callMany(n, parallel int, call func() error) []error {
	errs := make([]error, n)
	var calls errgroup.Group
	calls.SetLimit(parallel)
	for i := range n {
		calls.Go(func() error { errs[i] = call(); return nil })
	}
	_ = calls.Wait()
	return errs
}

func wantNoErrors(t *testing.T, errs []error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func slowly(handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(testLatency)
		handler(w, r)
	}
}

func (f *fake) reader(t *testing.T) func() error {
	return func() error { return errorOf(f.client.GetAgent(t.Context(), "agt_01")) }
}

func TestRequestsInFlightAreLimited(t *testing.T) {
	for configured, want := range map[int]int{0: DefaultMaxConcurrentRequests, 1: 1, 7: 7} {
		bubble(t, fmt.Sprint(configured), func(t *testing.T) {
			var mu sync.Mutex
			inFlight, peak := 0, 0
			count := func(change int) {
				mu.Lock()
				defer mu.Unlock()
				inFlight += change
				peak = max(peak, inFlight)
			}
			// The timeout is shorter than the queue, which must not count against it.
			f := serve(t, Config{MaxConcurrentRequests: configured, Timeout: 2 * testLatency}, func(w http.ResponseWriter, r *http.Request) {
				count(1)
				time.Sleep(testLatency)
				count(-1)
				anObject(w, r)
			})
			wantNoErrors(t, callMany(500, 500, f.reader(t)))
			if peak != want {
				t.Errorf("%d requests were in flight, want %d", peak, want)
			}
		})
	}
}

func TestALargeRunWarmsUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := serve(t, Config{}, slowly(anObject))
		started := time.Now()
		wantNoErrors(t, callMany(500, 500, f.reader(t)))
		if took := time.Since(started); took != 5*testLatency {
			t.Errorf("500 calls took %s, want two rounds of %d and three of %d", took, initialLimit, DefaultMaxConcurrentRequests)
		}
	})
}

func TestOpenStreamTakesNoSlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := serve(t, Config{MaxConcurrentRequests: 1}, inTurn(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}, anObject))
		stream, err := f.client.OpenEvents(t.Context(), "cht_01", 0)
		if err != nil {
			t.Fatal(err)
		}
		defer stream.Close()
		wantNoErrors(t, callMany(2, 2, f.reader(t)))
	})
}

func TestLimitBacksOffUnderARateLimit(t *testing.T) {
	const perSecond = 60
	for _, calls := range []int{1000, 2000} {
		bubble(t, fmt.Sprint(calls), func(t *testing.T) {
			limit := rate.NewLimiter(perSecond, perSecond)
			f := serve(t, Config{}, slowly(func(w http.ResponseWriter, r *http.Request) {
				if limit.Allow() {
					anObject(w, r)
				} else {
					refuse(429, "too_many_requests", "Retry-After", "1")(w, r)
				}
			}))
			started := time.Now()
			wantNoErrors(t, callMany(calls, calls, f.reader(t)))
			sent, took := len(f.seen()), time.Since(started)
			t.Logf("%d requests in %s", sent, took)
			if refused := sent - calls; refused*10 >= sent || took.Seconds() > 1.25*float64(calls)/perSecond {
				t.Errorf("%d of %d requests were refused, in %s", refused, sent, took)
			}
		})
	}
}

func TestLimitRecoversAfterARateLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var limited atomic.Bool
		f := serve(t, Config{MaxConcurrentRequests: 16}, slowly(func(w http.ResponseWriter, r *http.Request) {
			if limited.Swap(true) {
				anObject(w, r)
			} else {
				refuse(429, "too_many_requests")(w, r)
			}
		}))
		wantNoErrors(t, callMany(1, 1, f.reader(t)))
		wantNoErrors(t, callMany(600, 600, f.reader(t)))
		started := time.Now()
		wantNoErrors(t, callMany(16, 16, f.reader(t)))
		if took := time.Since(started); took != testLatency {
			t.Errorf("16 calls took %s, so they were not in flight together", took)
		}
	})
}
