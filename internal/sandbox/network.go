package sandbox

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/oklog/ulid/v2"
	"golang.org/x/time/rate"
)

// Request is one entry of the request log.
type Request struct {
	Time   time.Time
	Method string
	// Path has no /api/v1 prefix: "/agents/agt_…".
	Path   string
	Query  url.Values
	Header http.Header
	// Body is empty for an upload.
	Body []byte
	// Status is 0 until the reply starts, and stays so if the connection was dropped.
	Status int
	// ID is the X-Request-ID of the reply.
	ID string
}

// network simulates what lies between a client and the API: the log, latency, the rate limit and faults.
type network struct {
	latency time.Duration
	limiter *rate.Limiter
	logging bool
	closed  <-chan struct{}

	mu     sync.Mutex
	log    []*Request
	faults []*armedFault
}

func newNetwork(options Options, closed <-chan struct{}) *network {
	limit := rate.Inf
	if options.RateLimit > 0 {
		limit = rate.Limit(options.RateLimit)
	}
	return &network{
		latency: options.Latency,
		limiter: rate.NewLimiter(limit, options.RateLimit),
		logging: !options.NoRequestLog,
		closed:  closed,
	}
}

// Requests lists what URL has received, in order of arrival.
func (s *Server) Requests() []Request {
	s.network.mu.Lock()
	defer s.network.mu.Unlock()
	requests := make([]Request, len(s.network.log))
	for i, r := range s.network.log {
		requests[i] = *r
	}
	return requests
}

// RequestsTo lists the requests that match a method and a path, as those of a [Fault] do.
func (s *Server) RequestsTo(method, path string) []Request {
	var matching []Request
	for _, r := range s.Requests() {
		if r.matches(method, path) {
			matching = append(matching, r)
		}
	}
	return matching
}

// ResetRequests empties the request log.
func (s *Server) ResetRequests() {
	s.network.mu.Lock()
	defer s.network.mu.Unlock()
	s.network.log = nil
}

func (n *network) before(api http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		entry := Request{
			Time: time.Now(), Method: r.Method, Path: strings.TrimPrefix(r.URL.Path, apiPrefix),
			Query: r.URL.Query(), Header: r.Header.Clone(), ID: ulid.Make().String(),
		}
		var err error
		if entry.Body, err = readBody(r); len(entry.Body) > 0 {
			r.Body = io.NopCloser(bytes.NewReader(entry.Body))
		} else if err != nil {
			return // The client has gone.
		}
		w.Header().Set("X-Request-ID", entry.ID)
		w = n.record(w, entry)

		allowed := n.limiter.Allow()
		n.wait(n.latency)
		if !allowed {
			failure(http.StatusTooManyRequests, "Too many requests.").with("Retry-After", "1").write(w)
		} else if fault, ok := n.faultFor(entry); ok {
			n.play(fault, entry, api, w, r)
		} else {
			api.ServeHTTP(w, r)
		}
	})
}

func (n *network) wait(d time.Duration) {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-n.closed:
		}
	}
}

func (n *network) record(w http.ResponseWriter, entry Request) http.ResponseWriter {
	if !n.logging {
		return w
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.log = append(n.log, &entry)
	return statusRecorder{w, &n.mu, &entry}
}

type statusRecorder struct {
	http.ResponseWriter
	mu    *sync.Mutex
	entry *Request
}

func (r statusRecorder) WriteHeader(status int) {
	r.mu.Lock()
	r.entry.Status = status
	r.mu.Unlock()
	r.ResponseWriter.WriteHeader(status)
}

func (r statusRecorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
