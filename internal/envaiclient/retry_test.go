package envaiclient

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"
)

func TestWhatIsSentAgain(t *testing.T) {
	for name, test := range map[string]struct {
		fault                     http.HandlerFunc
		readRetried, writeRetried bool
		outcomeUnknown            bool
	}{
		"429":              {refuse(429, "too_many_requests"), true, true, false},
		"gateway draining": {reply(503, `{"error":{"type":"server_error","code":"gateway_draining"}}`), true, true, false},
		"502":              {reply(502, "<html>"), true, false, true},
		"503":              {refuse(503, "server_error"), true, false, true},
		"504":              {reply(504, ""), true, false, true},
		"dropped":          {drop, true, false, true},
		"silent":           {hang, true, false, true},
		"cut off":          {cutOff, true, false, true},
		"half the JSON":    {reply(200, `{"data":{"id"`), true, false, true},
		"500":              {refuse(500, "server_error"), false, false, true},
		"login page":       {loginPage, false, false, true},
		"401":              {refuse(401, "unauthenticated"), false, false, false},
		"422":              {refuse(422, "validation_error"), false, false, false},
		"redirect":         {reply(307, "", "Location", "/api/v1/agents/other"), false, false, false},
	} {
		bubble(t, name+"/read", func(t *testing.T) {
			f := serve(t, Config{}, inTurn(test.fault, anObject))
			_, err := f.client.GetAgent(t.Context(), "agt_01")
			if retried := len(f.seen()) == 2; retried != test.readRetried || retried != (err == nil) || IsOutcomeUnknown(err) {
				t.Errorf("sent %q and got %v", f.seen(), err)
			}
		})
		bubble(t, name+"/write", func(t *testing.T) {
			f := serve(t, Config{}, inTurn(test.fault, anObject))
			_, err := f.client.CreateAgent(t.Context(), AgentFields{})
			if retried := len(f.seen()) == 2; retried != test.writeRetried || retried != (err == nil) || IsOutcomeUnknown(err) != test.outcomeUnknown {
				t.Errorf("sent %q and got %v (outcome unknown: %t)", f.seen(), err, IsOutcomeUnknown(err))
			}
		})
	}
}

// net/http replays some requests by itself when a reused connection breaks.
func TestWriteOnBrokenReusedConnectionArrivesOnce(t *testing.T) {
	for name, write := range map[string]func(context.Context, *Client) error{
		"idempotency key": func(ctx context.Context, c *Client) error {
			return errorOf(c.SendMessage(ctx, "cht_01", Message{Text: "Hi", IdempotencyKey: "k"}))
		},
		"no body": func(ctx context.Context, c *Client) error { return errorOf(c.CancelTurn(ctx, "cht_01")) },
		"delete":  func(ctx context.Context, c *Client) error { return c.DeleteAgent(ctx, "agt_01") },
	} {
		bubble(t, name, func(t *testing.T) {
			f := serve(t, Config{}, inTurn(anObject, drop))
			if _, err := f.client.GetAgent(t.Context(), "agt_01"); err != nil {
				t.Fatal(err)
			}
			err := write(t.Context(), f.client)
			if len(f.seen()) != 2 || f.dials != 1 || !IsOutcomeUnknown(err) {
				t.Errorf("sent %q on %d connections and got %v", f.seen(), f.dials, err)
			}
		})
	}
}

func TestWriteThatCouldNotConnectIsRetriedAndKnownNotToHaveRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := serve(t, Config{MaxRetries: 2}, anObject)
		var dials atomic.Int64
		f.client.transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
			dials.Add(1)
			return nil, errors.New("connection refused")
		}
		_, err := f.client.CreateAgent(t.Context(), AgentFields{})
		wantError(t, err, "createAgent", "connection refused")
		if dials.Load() != 3 || IsOutcomeUnknown(err) {
			t.Errorf("%d dials, outcome unknown: %t", dials.Load(), IsOutcomeUnknown(err))
		}
	})
}

func TestCancellation(t *testing.T) {
	for name, test := range map[string]struct {
		handler        http.HandlerFunc
		outcomeUnknown bool
	}{
		"in flight":     {hang, true},
		"while waiting": {refuse(429, "too_many_requests", "Retry-After", "30"), false},
	} {
		bubble(t, name, func(t *testing.T) {
			f := serve(t, Config{}, test.handler)
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			started := time.Now()
			_, err := f.client.CreateAgent(ctx, AgentFields{})
			if !errors.Is(err, context.DeadlineExceeded) || IsOutcomeUnknown(err) != test.outcomeUnknown || time.Since(started) != time.Second {
				t.Errorf("after %s: %v (outcome unknown: %t)", time.Since(started), err, IsOutcomeUnknown(err))
			}
		})
	}
}

func TestRetryAfterHoldsForEveryCall(t *testing.T) {
	for name, value := range map[string]func() string{
		"seconds": func() string { return "20" },
		"date":    func() string { return time.Now().Add(20 * time.Second).UTC().Format(http.TimeFormat) },
	} {
		bubble(t, name, func(t *testing.T) {
			started := time.Now()
			f := serve(t, Config{}, inTurn(refuse(429, "too_many_requests", "Retry-After", value()), func(w http.ResponseWriter, r *http.Request) {
				if waited := time.Since(started); waited < 20*time.Second || waited > 21*time.Second {
					t.Errorf("%s came after %s", r.URL.Path, waited)
				}
				anObject(w, r)
			}))
			var calls errgroup.Group
			for _, id := range []string{"refused", "bystander"} {
				calls.Go(func() error { return errorOf(f.client.GetAgent(t.Context(), id)) })
				synctest.Wait()
			}
			if err := calls.Wait(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestRateLimitThatNeverLiftsIsGivenUpOn(t *testing.T) {
	for retryAfter, wantRequests := range map[string]int{"1": 1 + DefaultMaxRetries, "120": 3, "86400": 1, "9223372036": 1} {
		bubble(t, retryAfter, func(t *testing.T) {
			f := serve(t, Config{}, refuse(429, "too_many_requests", "Retry-After", retryAfter))
			started := time.Now()
			wantError(t, errorOf(f.client.ListAgents(t.Context())), "HTTP 429")
			if len(f.seen()) != wantRequests || time.Since(started) > maxRetryWait {
				t.Errorf("%d requests in %s, want %d", len(f.seen()), time.Since(started), wantRequests)
			}
		})
	}
}

func TestThousandCreatesPassARateLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limit := rate.NewLimiter(60, 60)
		var created atomic.Int64
		f := serve(t, Config{MaxRetries: 1}, func(w http.ResponseWriter, r *http.Request) {
			// An instant answer could overtake a dial, and the scheduler would decide how many there are.
			time.Sleep(time.Millisecond)
			if !limit.Allow() {
				refuse(429, "too_many_requests", "Retry-After", "1")(w, r)
				return
			}
			created.Add(1)
			anObject(w, r)
		})
		started := time.Now()
		var creates errgroup.Group
		creates.SetLimit(10)
		for range 1000 {
			creates.Go(func() error { return errorOf(f.client.CreateAgent(t.Context(), AgentFields{})) })
		}
		if err := creates.Wait(); err != nil || created.Load() != 1000 {
			t.Fatalf("%d created: %v", created.Load(), err)
		}
		// The limit alone costs 16 s.
		if took := time.Since(started); took > 30*time.Second || f.dials > 30 {
			t.Errorf("took %s and %d connections", took, f.dials)
		}
	})
}
