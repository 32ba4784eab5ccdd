package envaiclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
)

// The most that is read of a JSON reply, after decompression.
const (
	MaxObjectBytes = 16 << 20
	MaxListBytes   = 128 << 20
)

var (
	errCutOff   = errors.New("the reply was cut off")
	errTooLarge = errors.New("the reply is larger than the limit")
)

// object is a value that the API returns. Checking for its required fields detects JSON that came
// from some other server, such as a proxy.
type object interface{ hasRequiredFields() bool }

// wrapped is the {"data": ...} envelope of most replies.
type wrapped[T object] struct {
	Data *T `json:"data"`
}

func (w wrapped[T]) hasRequiredFields() bool { return w.Data != nil && (*w.Data).hasRequiredFields() }

// items is a JSON array. A null is rejected, so that it is not mistaken for an empty list.
type items[T object] []T

func (s items[T]) hasRequiredFields() bool {
	return s != nil && !slices.ContainsFunc(s, func(item T) bool { return !item.hasRequiredFields() })
}

// callForObject sends r and returns the object under "data".
func callForObject[T object](ctx context.Context, c *Client, r *request) (T, error) {
	reply, err := callForUnwrapped[wrapped[T]](ctx, c, r)
	if err != nil {
		var none T
		return none, err
	}
	if owned, ok := any(*reply.Data).(interface{ Owner() string }); ok {
		// A login sees every project, and a route with an id may ignore the project header.
		if r.session != nil && r.project != "" && IsProjectID(owned.Owner()) && owned.Owner() != r.project {
			var none T
			return none, c.failure(r, fmt.Errorf("it is in the project %s, not in %s", owned.Owner(), r.project))
		}
		c.identity.observe(owned.Owner())
	}
	return *reply.Data, nil
}

// callForList sends r and returns the array under "data".
func callForList[T object](ctx context.Context, c *Client, r *request) ([]T, error) {
	reply, err := decode[wrapped[items[T]]](ctx, c, r, MaxListBytes)
	if err != nil {
		return nil, err
	}
	return *reply.Data, nil
}

// callForUnwrapped sends r and returns a reply that has no envelope.
func callForUnwrapped[T object](ctx context.Context, c *Client, r *request) (T, error) {
	return decode[T](ctx, c, r, MaxObjectBytes)
}

func decode[T object](ctx context.Context, c *Client, r *request, limit int64) (T, error) {
	var result T
	err := c.send(ctx, r, func(resp *response) error {
		body, err := readBody(resp.Response, limit)
		if err != nil {
			return err
		}
		var value T
		if err := json.Unmarshal(body, &value); err != nil {
			return explainJSON(err, resp.Response, len(body))
		}
		if !value.hasRequiredFields() {
			return errors.New("the reply is JSON, but lacks the fields that Envai returns for this call")
		}
		result = value
		return nil
	})
	return result, err
}

func readBody(resp *http.Response, limit int64) ([]byte, error) {
	tooLarge := fmt.Errorf("%w of %d MiB", errTooLarge, limit>>20)
	if resp.ContentLength > limit {
		return nil, tooLarge
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, limit+1))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errCutOff, err)
	}
	if int64(len(body)) > limit {
		return nil, tooLarge
	}
	return body, nil
}

// explainJSON says why a body did not decode, without quoting it.
func explainJSON(err error, resp *http.Response, size int) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if syntax.Offset >= int64(size) {
			return errCutOff
		}
		return notFromEnvai(resp)
	}
	return fmt.Errorf("the reply does not have the format that Envai returns for this call: %w", err)
}

func notFromEnvai(resp *http.Response) error {
	return fmt.Errorf("the reply (%s) is not Envai's; check base_url and any proxy or login page in between",
		cmp.Or(resp.Header.Get("Content-Type"), "no content type"))
}

// noContent sends r and requires status 204, so that a proxy's login page does not count as success.
func (c *Client) noContent(ctx context.Context, r *request) error {
	return c.send(ctx, r, func(resp *response) error {
		if resp.StatusCode != http.StatusNoContent {
			return notFromEnvai(resp.Response)
		}
		return nil
	})
}

// download sends r and returns its body, which the caller closes.
func (c *Client) download(ctx context.Context, r *request) (io.ReadCloser, error) {
	r.isDownload = true
	var body io.ReadCloser
	// JSON comes first so that the server gives its errors as JSON.
	err := c.send(ctx, r.accepting("application/json, */*"), func(resp *response) error {
		if strings.HasPrefix(resp.Header.Get("Content-Type"), "text/html") && resp.Header.Get("Content-Disposition") == "" {
			return notFromEnvai(resp.Response)
		}
		body = resp.keep(true)
		return nil
	})
	return body, err
}

// unmarshalObject decodes an object that PHP writes as [] when it is empty.
func unmarshalObject(data []byte, into any) error {
	var array []json.RawMessage
	if json.Unmarshal(data, &array) == nil && len(array) == 0 {
		return nil
	}
	return json.Unmarshal(data, into)
}
