package sandbox

import (
	"bytes"
	"maps"
	"net/http"
	"slices"
	"strconv"
)

// reply is an HTTP response. It implements error, so that helpers can return an error response.
type reply struct {
	status int
	header http.Header
	body   []byte
	stream func(http.ResponseWriter) // sends a body of unknown length, with the lock released
}

func (r *reply) Error() string { return string(r.body) }

// bare is a JSON reply with no wrapper. Slashes are escaped, as PHP's encoder has them.
func bare(status int, body any) *reply {
	return &reply{
		status: status,
		header: http.Header{"Content-Type": {"application/json"}},
		body:   bytes.ReplaceAll(encode(body), []byte("/"), []byte(`\/`)),
	}
}

func data(status int, body any) *reply { return bare(status, fields{"data": body}) }

func noContent() *reply { return &reply{status: http.StatusNoContent, header: http.Header{}} }

func (r *reply) with(header, value string) *reply {
	r.header.Add(header, value)
	return r
}

func (r *reply) write(w http.ResponseWriter) {
	r.writeHeader(w)
	_, _ = w.Write(r.body)
	if r.stream != nil {
		r.stream(w)
	}
}

func (r *reply) writeHeader(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	if len(r.body) > 0 {
		w.Header().Set("Content-Length", strconv.Itoa(len(r.body)))
	}
	w.WriteHeader(r.status)
}

var errorTypes = map[int]string{
	http.StatusBadRequest:          "invalid_request",
	http.StatusUnauthorized:        "unauthenticated",
	http.StatusPaymentRequired:     "billing_error",
	http.StatusForbidden:           "access_denied",
	http.StatusNotFound:            "not_found",
	http.StatusConflict:            "conflict",
	http.StatusUnprocessableEntity: "validation_error",
	http.StatusTooManyRequests:     "too_many_requests",
}

// problem is the body of an error.
type problem struct {
	Type    string              `json:"type"`
	Code    string              `json:"code,omitempty"`
	Message string              `json:"message"`
	Details map[string][]string `json:"details,omitempty"`
}

// reply gives the problem its status's usual type, unless it has another.
func (p problem) reply(status int) *reply {
	switch {
	case p.Type != "":
	case errorTypes[status] != "":
		p.Type = errorTypes[status]
	case status >= http.StatusInternalServerError:
		p.Type = "server_error"
	default:
		p.Type = "invalid_request"
	}
	return bare(status, fields{"error": p})
}

func failure(status int, message string) *reply { return problem{Message: message}.reply(status) }

func badRequest(message string) *reply { return failure(http.StatusBadRequest, message) }

func unauthenticated() *reply { return failure(http.StatusUnauthorized, "Unauthenticated.") }

func forbidden(message string) *reply { return failure(http.StatusForbidden, message) }

func notFound(what string) *reply { return failure(http.StatusNotFound, what+" not found.") }

func invalid(field, message string) *reply {
	return invalidFields(map[string][]string{field: {message}})
}

func invalidFields(details map[string][]string) *reply {
	first := slices.Min(slices.Collect(maps.Keys(details)))
	return problem{Message: details[first][0], Details: details}.reply(http.StatusUnprocessableEntity)
}
