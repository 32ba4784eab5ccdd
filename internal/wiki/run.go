// Package wiki starts a run over a workspace's wiki, waits for it and explains its outcome.
package wiki

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/cenkalti/backoff/v5"

	"terraform-provider-envai/internal/envaiclient"
)

// DefaultTimeout is how long a run is waited for, unless the user says otherwise.
const DefaultTimeout = 30 * time.Minute

// CheckWebhookURL accepts a URL that the server can post to. Its error does not
// quote the URL, which often holds a token.
func CheckWebhookURL(text string) error {
	if u, err := url.Parse(text); err != nil || u.Scheme != "https" || u.Hostname() == "" {
		return errors.New("it must be a URL that starts with https://")
	}
	return nil
}

// Request describes a run.
type Request struct {
	WorkspaceID string
	Kind        envaiclient.WikiRunKind
	WebhookURL  string
	Timeout     time.Duration
	// Progress is given a line whenever the state of the run changes.
	Progress func(line string)
}

// Result describes a run that has ended.
type Result struct {
	RunID string
	// Problems lists what indexing found wrong with sources, even in a run that succeeded.
	Problems string
}

// Run starts a run and waits for it. It fails unless the run dealt with every source.
func Run(ctx context.Context, client *envaiclient.Client, request Request) (Result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, request.Timeout, fmt.Errorf("timed out after %s", request.Timeout))
	defer cancel()

	// An idempotency key that was used before would only give back that earlier run.
	run, err := client.StartWikiRun(ctx, request.WorkspaceID, request.Kind, request.WebhookURL, rand.Text())
	if envaiclient.IsOutcomeUnknown(err) {
		err = fmt.Errorf("the run may have started, and starting another is safe: %w", err)
	}
	if err == nil {
		run, err = await(ctx, client, request.WorkspaceID, run, request.Progress)
	}
	if err != nil {
		return Result{}, err
	}

	outcome := report{client, request.WorkspaceID, run}
	if failure := outcome.failure(ctx); failure != "" {
		err = errors.New(failure)
	}
	return Result{RunID: run.ID, Problems: outcome.problems(ctx)}, err
}

// await polls until the run has ended, and shows each change.
func await(ctx context.Context, client *envaiclient.Client, workspaceID string, run envaiclient.WikiOperation, show func(string)) (envaiclient.WikiOperation, error) {
	pace := backoff.NewExponentialBackOff()
	pace.InitialInterval, pace.MaxInterval = 100*time.Millisecond, 5*time.Second
	id, shown := run.ID, ""
	for {
		if line := client.Printable(describe(run)); line != shown {
			show(line)
			shown = line
		}
		if run.Finished() {
			return run, nil
		}
		select {
		case <-time.After(pace.NextBackOff()):
		case <-ctx.Done():
			return run, fmt.Errorf("stopped waiting for run %s, which goes on at the server: %w", client.Printable(id), context.Cause(ctx))
		}

		latest, err := client.GetWikiOperation(ctx, workspaceID, id)
		switch {
		case err == nil:
			run = latest
		case ctx.Err() != nil: // the next round says so
		case envaiclient.IsTransient(err):
			// The run outlasts an outage, so the wait does too.
			show("Cannot read the run's state, and will ask again: " + err.Error())
		default:
			return run, fmt.Errorf("cannot follow run %s, which may still be going on: %w", client.Printable(id), err)
		}
	}
}
