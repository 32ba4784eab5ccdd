package sandbox

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"strconv"
	"strings"
	"testing"
	"time"
)

// client speaks raw HTTP to a sandbox of its own.
type client struct {
	*Server
	t      testing.TB
	origin string
	header http.Header
	http   *http.Client
}

func start(t testing.TB, options Options) client {
	t.Helper()
	s, err := Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	jar, _ := cookiejar.New(nil)
	c := client{s, t, s.URL, http.Header{}, &http.Client{
		Jar: jar, Transport: &http.Transport{}, Timeout: time.Minute,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	return c.as(s.Credentials.APIKey).with("Content-Type", "application/json").with(versionHeader, "3")
}

// with sets a header, or with no value removes it.
func (c client) with(name string, values ...string) client {
	c.header = maps.Clone(c.header)
	c.header[http.CanonicalHeaderKey(name)] = values
	return c
}

func (c client) as(token string) client { return c.with("Authorization", "Bearer "+token) }

func (c client) quiet() client {
	c.origin = c.QuietURL
	return c
}

// open sends a line such as "GET /agents".
func (c client) open(line string, body io.Reader) (*http.Response, error) {
	method, path, _ := strings.Cut(line, " ")
	if !strings.HasPrefix(path, "/.well-known") {
		path = apiPrefix + path
	}
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.origin+path, body)
	if err != nil {
		return nil, err
	}
	request.Header = c.header.Clone()
	return c.http.Do(request)
}

// response can look into its JSON body.
type response struct {
	t      testing.TB
	status int
	header http.Header
	body   string
}

func (c client) try(line string, body io.Reader) (response, error) {
	r, err := c.open(line, body)
	if err != nil {
		return response{}, err
	}
	defer r.Body.Close()
	text, err := io.ReadAll(r.Body)
	return response{c.t, r.StatusCode, r.Header, string(text)}, err
}

// want sends a request, whose body is a format and its arguments, and checks the status.
func (c client) want(status int, line string, body ...any) response {
	c.t.Helper()
	text := ""
	if len(body) > 0 {
		text = fmt.Sprintf(body[0].(string), body[1:]...)
	}
	r, err := c.try(line, strings.NewReader(text))
	if err != nil || r.status != status {
		c.t.Fatalf("%s %.200s: got %d %.400s (error %v), want %d", line, text, r.status, r.body, err, status)
	}
	return r
}

func (c client) create(path string, body ...any) string {
	c.t.Helper()
	return c.want(201, "POST "+path, body...).get("data.id")
}

func (c client) agent(name, mode string) string {
	c.t.Helper()
	return c.create("/agents", `{"name":%q,"mode":%q,"system_prompt":"Be brief."}`, name, mode)
}

// await polls until a field has a value.
func (c client) await(line, field, value string) response {
	c.t.Helper()
	var r response
	eventually(c.t, field+" is "+value, func() bool {
		r = c.want(200, line)
		return r.get(field) == value
	})
	return r
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

const absent = "(absent)"

// get follows a dotted path, in which "#" is a list's length. It gives a string as it is, and all else as JSON.
func (r response) get(path string) string {
	value := json.RawMessage(r.body)
	for step := range strings.SplitSeq(path, ".") {
		var items []json.RawMessage
		var properties map[string]json.RawMessage
		if json.Unmarshal(value, &items) == nil {
			properties = map[string]json.RawMessage{"#": encode(len(items))}
			for i, item := range items {
				properties[strconv.Itoa(i)] = item
			}
		} else {
			_ = json.Unmarshal(value, &properties)
		}
		if value = properties[step]; value == nil {
			return absent
		}
	}
	text := string(value)
	_ = json.Unmarshal(value, &text)
	return text
}

// has checks pairs of a path and its value.
func (r response) has(pairs ...string) response {
	r.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := r.get(pairs[i]); got != pairs[i+1] {
			r.t.Errorf("%s is %q, want %q, in %.600s", pairs[i], got, pairs[i+1], r.body)
		}
	}
	return r
}

// refuses checks that the body gets a 422 about the field.
func (c client) refuses(field, line string, body ...any) {
	c.t.Helper()
	if details := c.want(422, line, body...).get("error.details"); !strings.Contains(details, `"`+field+`":`) {
		c.t.Errorf("%s: details %s do not name %s", line, details, field)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
