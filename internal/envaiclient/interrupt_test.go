package envaiclient

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

// interruptedAfter is a context that gets Ctrl-C after a while.
func interruptedAfter(t *testing.T, delay time.Duration) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(delay, cancel)
	return ctx
}

func TestInterruptWaitsForTheReplyButStartsNoAttempt(t *testing.T) {
	const interrupt = testLatency / 2
	for name, test := range map[string]struct {
		handler  http.HandlerFunc
		succeeds bool
		took     time.Duration
	}{
		"reply in flight":   {slowly(anObject), true, testLatency},
		"refusal in flight": {slowly(refuse(429, "too_many_requests")), false, testLatency},
		"waiting out a 429": {refuse(429, "too_many_requests", "Retry-After", "40"), false, interrupt},
		"waiting out a 503": {reply(503, `{"error":{"code":"gateway_draining"}}`, "Retry-After", "40"), false, interrupt},
	} {
		bubble(t, name, func(t *testing.T) {
			f := serve(t, Config{}, test.handler)
			ctx, started := AwaitReply(interruptedAfter(t, interrupt)), time.Now()
			_, err := f.client.CreateAgent(ctx, AgentFields{})
			if (err == nil) != test.succeeds || IsOutcomeUnknown(err) || time.Since(started) != test.took {
				t.Errorf("after %s: %v", time.Since(started), err)
			}
			wantError(t, errorOf(f.client.CreateAgent(ctx, AgentFields{})), "not sent: the run was interrupted")
			if len(f.seen()) != 1 {
				t.Errorf("sent %q", f.seen())
			}
		})
	}
}

func TestReadBackAfterAnInterruptGetsOneShortAttempt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := serve(t, Config{}, inTurn(anObject, unavailable, hang))
		ctx, started := AwaitReply(interruptedAfter(t, 0)), time.Now()
		synctest.Wait()
		wantNoErrors(t, []error{errorOf(f.client.GetAgent(ctx, "agt_01"))})
		wantError(t, errorOf(f.client.GetAgent(ctx, "agt_01")), "HTTP 503")
		wantError(t, errorOf(f.client.GetAgent(ctx, "agt_01")), "interrupted")
		if len(f.seen()) != 3 || time.Since(started) != readBackGrace {
			t.Errorf("sent %q in %s", f.seen(), time.Since(started))
		}
	})
}

func TestCleanupOutlastsAnInterruptForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := serve(t, Config{}, inTurn(refuse(429, "too_many_requests", "Retry-After", "1"), reply(204, ""), hang))
		ctx, cancel := ForCleanup(AwaitReply(interruptedAfter(t, 0)))
		defer cancel()
		started := time.Now()
		wantNoErrors(t, []error{f.client.DeleteAgent(AwaitReply(ctx), "agt_01")})
		wantError(t, f.client.DeleteAgent(ctx, "agt_02"), "interrupted")
		if took := time.Since(started); took != cleanupGrace {
			t.Errorf("took %s", took)
		}
	})
}

func TestCleanupsShareOneDeadlineAfterAnInterrupt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := serve(t, Config{}, refuse(429, "too_many_requests", "Retry-After", "3"))
		f.client.NoteInterrupt()
		started := time.Now()
		for _, id := range []string{"agt_01", "agt_02", "agt_03", "agt_04"} {
			ctx, cancel := ForCleanup(t.Context())
			wantError(t, f.client.DeleteAgent(ctx, id), id, "HTTP 429")
			cancel()
		}
		if took := time.Since(started); took > cleanupRetryTime {
			t.Errorf("took %s", took)
		}
	})
}

func TestCloseRunsTheCleanupsThatHaveNotSucceeded(t *testing.T) {
	c := mustNew(t, Config{BaseURL: "http://localhost", APIKey: projectKey})
	add := func(name string, result error) (*Cleanup, *int) {
		runs := new(int)
		return c.AddCleanup(name, func(context.Context) error { *runs++; return result }), runs
	}
	done, doneRuns := add("do the first", nil)
	failed, failedRuns := add("do the second", errors.New("refused"))
	_, leftRuns := add("do the third", nil)
	if done.Run(t.Context()) != nil || failed.Run(t.Context()) == nil {
		t.Fatal("Run hid a clean-up's result")
	}
	wantError(t, c.Close(t.Context()), "cannot do the second: refused")
	if *doneRuns != 1 || *failedRuns != 2 || *leftRuns != 1 {
		t.Errorf("they ran %d, %d and %d times, want 1, 2 and 1", *doneRuns, *failedRuns, *leftRuns)
	}
}
