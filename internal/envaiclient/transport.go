package envaiclient

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"slices"
	"sync/atomic"
	"time"
)

// consumer reads a 2xx response. To read the body after it returns, it must call keep.
type consumer func(resp *response) error

// response is a reply whose attempt is still running.
type response struct {
	*http.Response
	deadline *deadline
	kept     bool
}

// keep returns the body, which then outlives the attempt until it is closed.
// With watched set, each read must still return within the timeout.
func (r *response) keep(watched bool) io.ReadCloser {
	r.kept = true
	r.deadline.timer.Stop()
	return &keptBody{r.Body, r.deadline, watched}
}

type keptBody struct {
	body     io.ReadCloser
	deadline *deadline
	watched  bool
}

func (b *keptBody) Read(p []byte) (int, error) {
	if b.watched {
		b.deadline.extend()
		defer b.deadline.timer.Stop()
	}
	return b.body.Read(p)
}

func (b *keptBody) Close() error {
	defer b.deadline.release()
	return b.body.Close()
}

// deadline cancels one attempt when it times out. Unlike a context's deadline, it can be extended.
type deadline struct {
	timeout time.Duration
	timer   *time.Timer
	cancel  context.CancelCauseFunc
}

func withDeadline(ctx context.Context, timeout time.Duration) (context.Context, *deadline) {
	ctx, cancel := context.WithCancelCause(ctx)
	expire := func() { cancel(fmt.Errorf("timed out after %s (request_timeout)", timeout)) }
	return ctx, &deadline{timeout, time.AfterFunc(timeout, expire), cancel}
}

func (d *deadline) extend() { d.timer.Reset(d.timeout) }

func (d *deadline) release() {
	d.timer.Stop()
	d.cancel(nil)
}

// attempt sends r once, and logs it.
func (c *Client) attempt(ctx context.Context, r *request, consume consumer) *APIError {
	started := time.Now()
	attemptCtx, deadline := withDeadline(ctx, c.config.Timeout)
	resp := &response{deadline: deadline}
	failure := c.roundTrip(attemptCtx, r, resp)
	if failure == nil {
		failure = c.receive(r, resp, consume)
	}
	if !resp.kept {
		if resp.Response != nil {
			_ = resp.Body.Close()
		}
		deadline.release()
	}

	if c.config.Log != nil {
		fields := map[string]any{
			"operation": r.operation, "method": r.method, "url": c.secrets.clean(r.address()),
			"duration_ms": time.Since(started).Milliseconds(),
		}
		if resp.Response != nil {
			fields["status"], fields["request_id"] = resp.StatusCode, c.requestID(resp.Response)
		} else {
			fields["error"] = failure.Message
		}
		c.config.Log(ctx, "Envai request", fields)
	}
	return failure
}

// roundTrip sends r and fills in resp. It uses no http.Client, so redirects are not followed.
func (c *Client) roundTrip(ctx context.Context, r *request, resp *response) *APIError {
	// Until there is a connection, the server has certainly seen nothing.
	var connected atomic.Bool
	req, err := c.build(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	}), r)
	if err != nil {
		return c.failure(r, err)
	}
	var upload *formBody
	if r.form != nil {
		if upload, err = r.form.attach(req, resp.deadline); err != nil {
			return c.failure(r, err)
		}
	}

	resp.Response, err = c.transport.RoundTrip(req) //nolint:bodyclose // attempt does, unless the body is kept
	if err == nil {
		return nil
	}
	if sourceErr := upload.sourceError(); sourceErr != nil {
		return c.failure(r, sourceErr)
	}
	if connected.Load() {
		err = fmt.Errorf("no reply: %w", err)
	}
	failure := c.failure(r, err)
	failure.mayHaveRun = r.isWrite() && connected.Load()
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	failure.transient = !untrusted
	return failure
}

func (c *Client) receive(r *request, resp *response, consume consumer) *APIError {
	if r.session != nil {
		cookies := resp.Cookies()
		r.session.cookies.SetCookies(&r.url, cookies)
		for _, cookie := range cookies {
			c.secrets.addCookie(cookie.Value)
		}
	}
	if resp.StatusCode/100 != 2 {
		return c.refusal(r, resp.Response)
	}

	var err error
	if r.version != "" && !slices.Equal(resp.Header.Values(versionHeader), []string{r.version}) {
		err = fmt.Errorf("the reply does not confirm %s: %s; a proxy may have answered, or dropped the header", versionHeader, r.version)
	} else if err = consume(resp); err == nil {
		return nil
	}
	failure := c.failure(r, err)
	failure.Status, failure.RequestID = resp.StatusCode, c.requestID(resp.Response)
	failure.mayHaveRun = r.isWrite()
	failure.transient = errors.Is(err, errCutOff)
	return failure
}

func (c *Client) requestID(resp *http.Response) string {
	return c.secrets.clean(resp.Header.Get("X-Request-Id"))
}
