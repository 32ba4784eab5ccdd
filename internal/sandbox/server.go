// Package sandbox is a local Envai Teams server for tests and demos.
//
// It is written from the published contract and shares no types with the
// provider's client, so that one mistake cannot hide in both. It plays either
// generation of the API, each behaviour that the contract leaves open (see
// [Quirks]), and a failing network (see [Fault]). Everything is in memory,
// unless [Options] names a state file.
package sandbox

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/oklog/ulid/v2"
)

// Generation selects the current API or the older API (without projects). Both report version 3.
type Generation int

const (
	// Current has projects, skills, sign-in, and workspace and chat deletion.
	Current Generation = iota
	// Older is the older API (without projects), in which a user owns everything.
	Older
)

func (g Generation) String() string {
	if g == Older {
		return "older"
	}
	return "current"
}

// Options configures a server. The zero value is an instant, well-behaved
// server of the current generation on a free port.
type Options struct {
	Generation Generation
	Quirks     Quirks
	// Models are ids to add to the catalog.
	Models []string
	// Addr is the loopback host:port to listen on.
	Addr string
	// StateFile keeps the objects, the credentials and the address from one start to the next.
	StateFile string
	// Latency is added to every request.
	Latency time.Duration
	// RateLimit is the number of requests served a second; the rest get 429. Zero is no limit.
	RateLimit int
	// Seed fixes the order of shuffled lists.
	Seed uint64
	// NoRequestLog keeps the memory of a long-running server flat.
	NoRequestLog bool
	// Middleware, if set, wraps the handler that serves URL.
	Middleware func(*Server, http.Handler) http.Handler

	// Turns scripts the answers to messages.
	Turns []Turn
	// FirstPingDelay holds back a stream's first ping, and PingInterval (10 s by default) separates the rest.
	FirstPingDelay, PingInterval time.Duration
	// ReplayWindow is the number of events that a chat keeps, 10,000 by default.
	ReplayWindow int
}

// Server is a running sandbox. Its methods are safe for concurrent use.
type Server struct {
	// URL is the origin that clients under test use.
	URL string
	// QuietURL serves the same data with no latency, faults, rate limit or
	// request log, for a test's outside edits and assertions.
	QuietURL string
	// Credentials belong to the project that the server starts with.
	Credentials Credentials

	network  *network
	servers  []*http.Server
	lifetime context.Context // ends on Close
	stop     context.CancelFunc
	tokenKey ed25519.PrivateKey

	stateFile *stateFile // nil without Options.StateFile

	firstPingDelay, pingInterval time.Duration
	replayWindow                 int

	mu         sync.Mutex // guards everything below, and all that it points to
	generation Generation
	quirks     Quirks
	clockSkew  time.Duration
	random     *rand.Rand
	catalog    []*model
	people     map[string]*person
	companies  map[string]*company
	projects   []*project
	sessions   map[string]*session
	tokens     map[tokenDigest]*apiKey
	keys       table[*apiKey]
	workspaces table[*workspace]
	tools      table[*tool]
	agents     table[*agent]
	teams      table[*team]
	chats      table[*chat]
	skills     table[*skill]

	script      []Turn
	signingKeys []signingKey // the last one signs
	history     History
	wikiFaults  []*armedWikiFault
}

// Start listens on loopback and serves until Close.
func Start(options Options) (*Server, error) {
	s := &Server{
		quirks:     options.Quirks,
		tokenKey:   newPrivateKey(),
		generation: options.Generation,
		random:     rand.New(rand.NewPCG(options.Seed, 0)),
		catalog:    newCatalog(),
		people:     map[string]*person{},
		companies:  map[string]*company{},
		sessions:   map[string]*session{},
		tokens:     map[tokenDigest]*apiKey{},

		firstPingDelay: options.FirstPingDelay,
		pingInterval:   cmp.Or(options.PingInterval, defaultPingInterval),
		replayWindow:   cmp.Or(options.ReplayWindow, defaultReplayWindow),
	}
	if err := s.SetTurns(options.Turns...); err != nil {
		return nil, err
	}
	s.lifetime, s.stop = context.WithCancel(context.Background())
	s.signingKeys = []signingKey{s.newSigningKey()}
	for _, id := range options.Models {
		s.AddModel(id)
	}
	var restored bool
	var err error
	if options.StateFile != "" {
		if restored, err = s.openState(options.StateFile); err != nil {
			s.stop()
			return nil, fmt.Errorf("cannot use the state file %s, and left it as it is: %w", options.StateFile, err)
		}
	}
	if !restored {
		s.Credentials = s.NewProject()
	}
	s.network = newNetwork(options, s.lifetime.Done())

	api := s.handler()
	front := s.network.before(api)
	if options.Middleware != nil {
		front = options.Middleware(s, front)
	}
	s.mu.Lock() // A save, which reads URL, may start as soon as the server listens.
	if restored && options.Addr == "" {
		s.URL, err = s.listenAgain(front)
	} else {
		s.URL, err = s.listen(cmp.Or(options.Addr, anyLoopbackPort), front)
	}
	s.mu.Unlock()
	if err == nil {
		s.QuietURL, err = s.listen(anyLoopbackPort, api)
	}
	if err == nil && s.stateFile != nil {
		err = s.keepState()
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

const anyLoopbackPort = "127.0.0.1:0"

func checkLoopback(addr string) error {
	host, _, err := net.SplitHostPort(addr)
	switch {
	case err != nil:
		return fmt.Errorf("cannot listen on %q: want host:port, such as 127.0.0.1:8111", addr)
	case host != "localhost" && !net.ParseIP(host).IsLoopback():
		return fmt.Errorf("cannot listen on %q: the sandbox serves loopback addresses only", addr)
	}
	return nil
}

func (s *Server) listen(addr string, handler http.Handler) (string, error) {
	if err := checkLoopback(addr); err != nil {
		return "", err
	}
	listener, err := new(net.ListenConfig).Listen(s.lifetime, "tcp", addr)
	if err != nil {
		return "", err
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	s.servers = append(s.servers, server)
	go server.Serve(listener) //nolint:errcheck // It returns only once closed.
	return "http://" + listener.Addr().String(), nil
}

// Close stops the server and cuts every open connection.
func (s *Server) Close() {
	for _, server := range s.servers {
		_ = server.Close()
	}
	s.closeState()
	s.stop()
}

func (s *Server) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
	s.stateFile.noteChange()
}

// Advance moves the server's clock forward, so that keys, invitations and crons expire.
func (s *Server) Advance(d time.Duration) {
	s.locked(func() { s.clockSkew += d })
}

// SetQuirks changes how later requests are treated. Stored objects stay as they are.
func (s *Server) SetQuirks(quirks Quirks) {
	s.locked(func() { s.quirks = quirks })
}

// Upgrade changes a server from the older API to the current one. Objects keep their ids and move
// from their user to a project, and every earlier token stops working. It returns the new
// s.Credentials.
func (s *Server) Upgrade() Credentials {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.generation = Current
	clear(s.tokens)
	s.Credentials = s.credentialsFor(s.projects[0])
	return s.Credentials
}

func (s *Server) now() time.Time { return time.Now().Add(s.clockSkew).UTC() }

// timestamp has whole seconds, as Envai's have. The zero time is null.
func (s *Server) timestamp(t time.Time) *string {
	switch {
	case t.IsZero():
		return nil
	case s.quirks.OffsetTimestamps:
		return new(t.Format("2006-01-02T15:04:05+00:00"))
	default:
		return new(t.Truncate(time.Second).Format("2006-01-02T15:04:05.000000Z"))
	}
}

func (s *Server) newID(prefix string) string {
	id := prefix + "_" + ulid.Make().String()
	if s.quirks.LowerCaseIDs {
		return strings.ToLower(id)
	}
	return id
}

func newPrivateKey() ed25519.PrivateKey {
	_, key, _ := ed25519.GenerateKey(nil) // The system's random source does not fail.
	return key
}
