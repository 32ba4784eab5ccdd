package envaiclient

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

const (
	versionHeader = "X-Envai-Contract-Version"
	projectHeader = "X-Envai-Project-Id"
	csrfHeader    = "X-Csrf-Token"
)

// request describes one call. Its methods set an option and return it.
type request struct {
	operation  string
	method     string
	url        url.URL
	accept     string
	credential credential
	authorization
	// version is the contract version to request. The reply must repeat it in a header.
	version        string
	idempotencyKey string
	// repeatable is set if the request is safe to send twice.
	repeatable bool
	// isDownload is set when the caller reads the reply's body after the call.
	isDownload bool
	// feature is set if the call needs the current API. It names the feature in the error.
	feature string
	header  http.Header
	body    []byte
	form    *form
	// err is the first error in the arguments. If it is set, the request is never sent.
	err error
}

// call starts a request for a route such as "GET /agents/{}". Each {} takes
// the next id.
func (c *Client) call(operation, route string, ids ...string) *request {
	method, path, _ := strings.Cut(route, " ")
	r := &request{operation: operation, method: method, url: *c.origin, accept: "application/json", repeatable: method == http.MethodGet}
	r.credential = defaultCredential(path)
	segments := strings.Split(apiPrefix+path, "/")
	for i, segment := range segments {
		if segment != "{}" {
			continue
		}
		segments[i], ids = ids[0], ids[1:]
		// Escaping would not make these ids safe, because servers decode the path before they route it.
		if strings.Trim(segments[i], ". ") == "" || strings.ContainsAny(segments[i], `/\`) {
			r.refuse(fmt.Errorf("%q is not a valid id or name", segments[i]))
		}
	}
	r.url.Path = strings.Join(segments, "/")
	return r
}

func (r *request) refuse(err error) *request {
	if r.err == nil {
		r.err = err
	}
	return r
}

func (r *request) json(body any) *request {
	var err error
	r.body, err = json.Marshal(body)
	return r.refuse(err)
}

// param adds a query parameter, unless its value is empty.
func (r *request) param(name, value string) *request {
	if value != "" {
		query := r.url.Query()
		query.Set(name, value)
		r.url.RawQuery = query.Encode()
	}
	return r
}

func (r *request) accepting(mediaType string) *request {
	r.accept = mediaType
	return r
}

func (r *request) as(credential credential) *request {
	r.credential = credential
	return r
}

func (r *request) withContractVersion() *request {
	r.version = "3"
	return r
}

func (r *request) currentOnly(feature string) *request {
	r.feature = feature
	return r
}

// withIdempotencyKey adds an idempotency key. The request is not retried if its reply is lost.
func (r *request) withIdempotencyKey(key string) *request {
	if key == "" || len(key) > 255 || !isVisibleASCII(key) {
		r.refuse(errors.New("an idempotency key must be 1 to 255 visible ASCII characters"))
	}
	r.idempotencyKey = key
	return r
}

// retryableWithKey adds an idempotency key, and allows a retry if the reply is lost.
func (r *request) retryableWithKey(key string) *request {
	r.repeatable = true
	return r.withIdempotencyKey(key)
}

func (r *request) isWrite() bool { return r.method != http.MethodGet }

func (r *request) isStream() bool { return r.accept == "text/event-stream" }

// address is the URL without its query, which may hold a signature.
func (r *request) address() string {
	return r.url.Scheme + "://" + r.url.Host + r.url.EscapedPath()
}

// build makes the HTTP request for one attempt. A form's body is left to the caller.
func (c *Client) build(ctx context.Context, r *request) (*http.Request, error) {
	var body io.Reader
	if r.body != nil {
		body = bytes.NewReader(r.body)
	}
	req, err := http.NewRequestWithContext(ctx, r.method, r.url.String(), body)
	if err != nil {
		return nil, err
	}
	set := func(name, value string) {
		if value != "" {
			req.Header.Set(name, value)
		}
	}
	for name, values := range r.header {
		if !isOwnHeader(name) {
			req.Header[name] = values
		}
	}
	if c.isOrigin(&r.url) {
		for name, value := range c.config.Headers {
			req.Header.Set(name, value)
		}
	}
	set("Accept", r.accept)
	set("User-Agent", c.config.UserAgent)
	set(versionHeader, r.version)
	if body != nil {
		set("Content-Type", "application/json")
	}
	if r.idempotencyKey != "" {
		// Under the canonical spelling, net/http replays the request by itself
		// when a reused connection breaks.
		req.Header["idempotency-key"] = []string{r.idempotencyKey}
	}
	r.addTo(req)
	return req, nil
}

func (c *Client) isOrigin(u *url.URL) bool {
	return u.Scheme == c.origin.Scheme && strings.EqualFold(u.Host, c.origin.Host)
}

// nullable is a string that is sent as null when it is empty.
type nullable string

func (n nullable) MarshalJSON() ([]byte, error) {
	if n == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(n))
}
