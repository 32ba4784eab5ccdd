package resources

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
)

const defaultConversionTime = 20 * time.Minute

// CustomCreate uses a random idempotency key. With a key derived from the content, the server
// would return a source that was withdrawn earlier.
func (*wikiSourceKind) CustomCreate(ctx context.Context, s *session.Session, write lifecycle.Write[wikiSourceModel, envaiclient.WikiSource]) (envaiclient.WikiSource, error) {
	planned := write.Planned
	// Ctrl-C aborts an upload that is in progress. After the whole file is sent, the provider
	// waits for the response, because only that contains the source's id.
	sending, abort := context.WithCancel(envaiclient.AwaitReply(ctx))
	defer abort()
	finishSending := sync.OnceValue(context.AfterFunc(ctx, abort)) // false if Ctrl-C came first

	upload, err := localUpload(planned.Source.ValueString(), func(sha256 string) error {
		switch {
		case sha256 != planned.SourceSHA256.ValueString():
			return errFileChanged
		case !finishSending():
			return ctx.Err()
		}
		return nil
	})
	if err != nil {
		return envaiclient.WikiSource{}, err
	}
	source, err := s.Client.UploadWikiSource(sending, planned.WorkspaceID.ValueString(), upload, planned.Processing.ValueString(), rand.Text())
	switch {
	case err != nil && !finishSending():
		err = errors.New("the upload was interrupted, and nothing is stored")
	case envaiclient.IsOutcomeUnknown(err):
		err = fmt.Errorf("%w\n\nThe upload may have been stored. Look for a source named %q in the workspace's /wiki/raw; "+
			"if it is there, import or withdraw it", err, upload.Name)
	case errors.Is(err, errFileChanged):
		err = fmt.Errorf("%w, so the upload was broken off and nothing is stored. Make a new plan", errFileChanged)
	}
	if refusal, ok := errors.AsType[*envaiclient.APIError](err); ok && len(refusal.Details["file"]) > 0 {
		refusal.Details["source"] = refusal.Details["file"] // Report the error on the source argument.
		delete(refusal.Details, "file")
	}
	return source, err
}

// AfterCreate waits for the conversion.
func (*wikiSourceKind) AfterCreate(ctx context.Context, s *session.Session, model *wikiSourceModel) (string, error) {
	limit, _ := model.Timeouts.Create(ctx, defaultConversionTime) // validated with the configuration
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it is not converted after timeouts.create (%s)", limit))
	defer cancel()

	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = 100*time.Millisecond, 5*time.Second
	latest := errors.New("no answer yet")
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := pollConversion(ctx, s.Client, model)
		if ctx.Err() == nil {
			latest = err
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(0))
	switch {
	case err == nil:
		return "", nil
	case ctx.Err() != nil:
		return "", fmt.Errorf("stopped waiting: %w. Last seen: %w.\n\nThe source is in the state, tainted, so the next apply "+
			"uploads it again. To keep this upload instead, run `terraform untaint` on it", context.Cause(ctx), latest)
	}
	return "", fmt.Errorf("%w.\n\nThe source is in the state, tainted: the next apply replaces it, and a destroy withdraws it", err)
}

// isRetryablePollError reports whether a later poll may succeed. Giving up would cost a second upload.
func isRetryablePollError(err error) bool {
	refusal, ok := errors.AsType[*envaiclient.APIError](err)
	return envaiclient.IsTransient(err) || ok && refusal.Status >= http.StatusInternalServerError
}

// pollConversion returns nil once the source is converted, and a permanent error if it never will be.
func pollConversion(ctx context.Context, client *envaiclient.Client, model *wikiSourceModel) error {
	source, err := client.GetWikiSource(ctx, model.WorkspaceID.ValueString(), model.ID.ValueString())
	reason := client.Printable(source.Conversion.ErrorCode)
	switch {
	case isRetryablePollError(err):
		return err
	case err != nil:
		return backoff.Permanent(err)
	case source.Withdrawn():
		return backoff.Permanent(errors.New("it was withdrawn during its conversion"))
	case source.Conversion.Failed():
		return backoff.Permanent(fmt.Errorf("the server could not convert %q: %s", model.Source.ValueString(), cmp.Or(reason, "no reason given")))
	case source.Converted():
		return nil
	case reason != "":
		return fmt.Errorf("the conversion failed with %s, and the server will try again", reason)
	}
	return fmt.Errorf("the conversion is %s", client.Printable(source.Conversion.Status))
}
