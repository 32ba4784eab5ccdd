package envaiclient

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

var unavailable = refuse(503, "server_error")

func TestCallsGiveUpTogether(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"503":             unavailable,
		"Retry-After 2":   refuse(503, "server_error", "Retry-After", "2"),
		"Retry-After 120": refuse(503, "server_error", "Retry-After", "120"),
		"dropped":         drop,
	} {
		for _, parallel := range []int{1, 10, 200} {
			bubble(t, fmt.Sprint(name, ", ", parallel, " at a time"), func(t *testing.T) {
				f := serve(t, Config{}, slowly(handler))
				started := time.Now()
				explained, short := 0, 0
				for _, err := range callMany(200, parallel, f.reader(t)) {
					if !IsTransient(err) {
						t.Fatalf("got %v", err)
					}
					if text := Explain(err); strings.Contains(text, "Run again") {
						explained++
					} else if len(text) < 80 {
						short++
					}
				}
				// One at a time, the first few calls cannot know that they are not alone.
				wantShort := map[int]int{1: 200 - outageFailures, 10: 199, 200: 199}[parallel]
				if took := time.Since(started); took > 25*time.Second || len(f.seen()) > 100 || explained != 1 || short < wantShort {
					t.Errorf("%d requests in %s; %d errors were explained and %d short", len(f.seen()), took, explained, short)
				}
			})
		}
	}
}

func TestCallsGiveUpTogetherOnALimitThatNeverLifts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := serve(t, Config{}, slowly(refuse(429, "too_many_requests", "Retry-After", "1")))
		started, explained := time.Now(), 0
		for _, err := range callMany(200, 10, f.reader(t)) {
			if strings.Contains(Explain(err), "Run again") {
				explained++
			}
		}
		if took := time.Since(started); took > 25*time.Second || len(f.seen()) > 100 || explained != 1 {
			t.Errorf("%d requests in %s; %d errors were explained", len(f.seen()), took, explained)
		}
	})
}

func TestCallsOutlastAShortOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		back := time.Now().Add(15 * time.Second)
		f := serve(t, Config{}, slowly(func(w http.ResponseWriter, r *http.Request) {
			if time.Now().Before(back) {
				unavailable(w, r)
			} else {
				anObject(w, r)
			}
		}))
		wantNoErrors(t, callMany(200, 10, f.reader(t)))
	})
}

func TestOneBrokenObjectIsNoOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := serve(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "broken") {
				unavailable(w, r)
			} else {
				anObject(w, r)
			}
		})
		for range 3 {
			wantError(t, errorOf(f.client.GetAgent(t.Context(), "broken")), "GET http://localhost/api/v1/agents/broken", "HTTP 503")
			wantNoErrors(t, callMany(2, 1, f.reader(t)))
		}
	})
}

func TestRefusedWritesStopTheRunButNotItsReadBacksOrCleanups(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := serve(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
			switch r.Method {
			case http.MethodPost:
				unavailable(w, r)
			case http.MethodDelete:
				w.WriteHeader(http.StatusNoContent)
			default:
				anObject(w, r)
			}
		})
		c, ctx := f.client, t.Context()
		for range outageWrites {
			if _, err := c.CreateAgent(ctx, AgentFields{}); !IsOutcomeUnknown(err) {
				t.Fatalf("got %v", err)
			}
			wantNoErrors(t, []error{errorOf(c.GetAgent(AwaitReply(ctx), "agt_01"))})
		}
		_, err := c.CreateAgent(ctx, AgentFields{})
		wantError(t, err, "gave up")
		wantError(t, f.reader(t)(), "gave up")
		if len(f.seen()) != 2*outageWrites || IsOutcomeUnknown(err) {
			t.Errorf("sent %q and got %v", f.seen(), err)
		}

		cleanup, cancel := ForCleanup(ctx)
		defer cancel()
		wantNoErrors(t, []error{c.DeleteAgent(cleanup, "agt_01")})
		time.Sleep(breakerOpenTime)
		wantNoErrors(t, callMany(2, 2, f.reader(t)))
	})
}
