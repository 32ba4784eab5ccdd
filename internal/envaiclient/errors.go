package envaiclient

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	maxErrorBytes = 1 << 20
	// These limit how many validation messages of a 422 reply are kept.
	maxFields        = 20
	maxFieldMessages = 3
)

// APIError is a failed call. Its text is safe to print: short, and free of
// secrets and control characters.
type APIError struct {
	// Operation is the contract's name for the call, such as "createAgent".
	Operation string
	// Status is zero when there was no reply.
	Status int
	// Type and Code are empty unless the reply was Envai's own error object.
	Type      string
	Code      string
	Message   string
	RequestID string
	// Details holds the messages of a 422 by field, such as "members.0.role".
	Details map[string][]string

	target     string
	cause      error
	transient  bool
	mayHaveRun bool
	retryAfter time.Duration
}

func (e *APIError) Error() string {
	if outage, ok := errors.AsType[*outageError](e.cause); ok {
		return e.Operation + ": " + outage.Error()
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s (%s): ", e.Operation, e.target)
	if e.Status != 0 {
		fmt.Fprintf(&text, "HTTP %d", e.Status)
		for _, label := range slices.Compact([]string{e.Type, e.Code}) {
			if label != "" {
				text.WriteString(" " + label)
			}
		}
		text.WriteString(": ")
	}
	text.WriteString(e.Message)
	for _, field := range slices.Sorted(maps.Keys(e.Details)) {
		fmt.Fprintf(&text, " [%s: %s]", field, strings.Join(e.Details[field], " "))
	}
	if e.RequestID != "" {
		fmt.Fprintf(&text, " (request id %s)", e.RequestID)
	}
	return text.String()
}

func (e *APIError) Unwrap() error { return e.cause }

// is compares name with both Type and Code, because the API contract does not always say which one is used.
func (e *APIError) is(name string) bool { return e.Type == name || e.Code == name }

// isRateLimit leaves out a full wiki queue, which limits one kind of call only.
func (e *APIError) isRateLimit() bool {
	return e.Status == http.StatusTooManyRequests && !e.is("wiki_queue_full")
}

// meansUnavailable reports whether the error is a lost connection or a gateway error (502, 503 or 504).
func (e *APIError) meansUnavailable() bool {
	return e.transient && e.Status != http.StatusTooManyRequests
}

// IsNotFound reports whether Envai itself said that the object does not
// exist. A proxy's 404 does not count.
func IsNotFound(err error) bool {
	e, ok := errors.AsType[*APIError](err)
	return ok && e.Status == http.StatusNotFound && (e.Type == "not_found" || e.Type == "file_not_found")
}

// IsConflict reports whether the server answered 409.
func IsConflict(err error) bool { return hasStatus(err, http.StatusConflict) }

// IsValidation reports whether the server answered 422.
func IsValidation(err error) bool { return hasStatus(err, http.StatusUnprocessableEntity) }

// IsOutcomeUnknown reports whether the server may have applied a write that returned an error.
func IsOutcomeUnknown(err error) bool {
	e, ok := errors.AsType[*APIError](err)
	return ok && e.mayHaveRun
}

// IsTransient reports whether the failure is temporary: a lost connection, a rate limit or a
// gateway error. It does not mean that a write is safe to repeat.
func IsTransient(err error) bool {
	e, ok := errors.AsType[*APIError](err)
	return ok && e.transient
}

// IsTooLarge reports whether a reply was over [MaxObjectBytes] or [MaxListBytes].
func IsTooLarge(err error) bool { return errors.Is(err, errTooLarge) }

// IsUnsupported reports whether the server does not have the feature that the call needs.
func IsUnsupported(err error) bool {
	_, ok := errors.AsType[*unsupportedError](err)
	return ok
}

func hasStatus(err error, status int) bool {
	e, ok := errors.AsType[*APIError](err)
	return ok && e.Status == status
}

type unsupportedError struct{ feature, reason string }

func (e *unsupportedError) Error() string {
	return "this server does not support " + e.feature + ": " + e.reason
}

func needsCurrent(feature string) error {
	return &unsupportedError{feature, "it has the older API (without projects)"}
}

// prerequisiteError reports that a step before the call failed, such as signing in. It does not
// wrap that step's error, because predicates such as [IsNotFound] must describe the call itself.
func prerequisiteError(step string, err error) error {
	return &hiddenCauseError{step + ": " + err.Error(), err}
}

type hiddenCauseError struct {
	text  string
	cause error
}

func (e *hiddenCauseError) Error() string { return e.text }

// Unwrap gives only an outage, so that [Explain] still finds it.
func (e *hiddenCauseError) Unwrap() error {
	if outage, ok := errors.AsType[*outageError](e.cause); ok {
		return outage
	}
	return nil
}

// failure describes an error that is not a refusal by the server.
func (c *Client) failure(r *request, cause error) *APIError {
	return &APIError{
		Operation: r.operation,
		Message:   c.secrets.clean(cause.Error()),
		target:    r.method + " " + c.secrets.clean(r.address()),
		cause:     cause,
	}
}

// refusal describes a reply whose status is not 2xx.
func (c *Client) refusal(r *request, resp *http.Response) *APIError {
	e := c.failure(r, notFromEnvai(resp))
	e.Status, e.RequestID, e.cause = resp.StatusCode, c.requestID(resp), nil
	if body, err := readBody(resp, maxErrorBytes); err == nil {
		e.readEnvelope(body, c.secrets.clean)
	}
	if e.Status/100 == 3 {
		e.Message = "the reply is a redirect, which is never followed; check base_url and any login page in between"
	}

	switch e.Status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		e.transient = true
		e.retryAfter = parseRetryAfter(resp.Header.Get("Retry-After"))
	}
	e.mayHaveRun = r.isWrite() && (e.Status == http.StatusSeeOther || e.Status >= 500 && !e.is("gateway_draining"))
	return e
}

// parseRetryAfter reads a number of seconds or a date. Anything else gives zero.
func parseRetryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 31); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}

// readEnvelope fills e from a body of the form {"error": {...}}, and ignores any other body.
func (e *APIError) readEnvelope(body []byte, clean func(string) string) {
	var envelope struct {
		Error struct {
			Type, Code, Message string
			Details             map[string][]string
		}
	}
	// A field of another shape, such as PHP's [] for no details, is skipped.
	_ = json.Unmarshal(body, &envelope)
	found := envelope.Error
	if found.Type == "" && found.Code == "" && found.Message == "" {
		return
	}
	e.Type, e.Code, e.Message = clean(found.Type), clean(found.Code), clean(found.Message)
	if e.Message == "" {
		e.Message = http.StatusText(e.Status)
	}
	fields := slices.Sorted(maps.Keys(found.Details))
	for _, field := range fields[:min(len(fields), maxFields)] {
		messages := found.Details[field]
		for _, message := range messages[:min(len(messages), maxFieldMessages)] {
			if e.Details == nil {
				e.Details = map[string][]string{}
			}
			e.Details[clean(field)] = append(e.Details[clean(field)], clean(message))
		}
	}
}
