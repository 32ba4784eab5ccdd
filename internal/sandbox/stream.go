package sandbox

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	defaultPingInterval = 10 * time.Second
	defaultReplayWindow = 10_000
)

// stream is a chat's events: the replay window, and the clients that are listening.
type stream struct {
	seq       int
	window    []event
	listeners map[*listener]bool
	// dead ends each connection after its replay, until the next turn.
	dead bool
}

type event struct {
	seq   int
	frame []byte
	v2    bool
}

// envelope is an event on the wire.
type envelope struct {
	V      int       `json:"v"`
	ID     string    `json:"id"`
	Seq    int       `json:"seq"`
	Time   time.Time `json:"ts"`
	ChatID string    `json:"chat_id"`
	TurnID *string   `json:"turn_id"`
	Agent  *instance `json:"agent"`
	Type   string    `json:"type"`
	Data   any       `json:"data"`
}

func (s *Server) frame(ch *chat, e envelope) []byte {
	e.ID, e.Time, e.ChatID = cmp.Or(e.ID, s.newID("evt")), s.now(), ch.id
	return slices.Concat([]byte("data: "), encode(e), []byte("\n\n"))
}

// ending is how a connection ends, once its queue is sent.
type ending int

const (
	stayOpen ending = iota
	endCleanly
	endAbruptly
)

// listener is one connection. Its queue has no bound, so it loses an event only to a [Glitch].
type listener struct {
	after  int
	queue  [][]byte
	ending ending
	pinged bool
	wake   chan struct{}
}

func (l *listener) send(frames ...[]byte) {
	l.queue = append(l.queue, frames...)
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// detach sends the chat's listeners nothing more, pings included.
func (st *stream) detach(how ending) {
	for l := range st.listeners {
		l.ending = how
		l.send()
	}
	clear(st.listeners)
}

// publish numbers an event, keeps it for replay and sends it to the listeners.
func (s *Server) publish(ch *chat, e envelope, glitch Glitch) {
	ch.seq++
	e.Seq = ch.seq
	frame := s.frame(ch, e)
	if glitch != LostEvent {
		ch.window = append(ch.window, event{e.Seq, frame, e.V == 2})
		ch.window = ch.window[max(0, len(ch.window)-s.replayWindow):]
	}
	for l := range ch.listeners {
		if e.Seq > l.after {
			l.send(glitch.deliver(frame)...)
		}
	}
	if glitch == CutMidFrame {
		ch.detach(endAbruptly)
	}
}

// EvictReplay empties a chat's replay window and restarts its sequence at 1, as a gateway restart does.
func (s *Server) EvictReplay(chatID string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ch, ok := s.chats.rows[chatID]; ok {
		ch.seq, ch.window = 0, nil
	}
}

func (s *Server) streamEvents(c *call, ch *chat) (*reply, error) {
	after, err := strconv.Atoi(cmp.Or(c.URL.Query().Get("after"), "0"))
	if err != nil || after < 0 {
		return nil, badRequest("The after parameter must be an integer, zero or more.")
	}
	if !strings.Contains(c.Header.Get("Accept"), "text/event-stream") {
		return nil, failure(http.StatusNotAcceptable, "The Accept header must name text/event-stream.")
	}
	l := &listener{after: after, wake: make(chan struct{}, 1)}
	for _, e := range ch.window {
		if e.seq <= after {
			continue
		}
		if c.version == "2" && !e.v2 {
			return nil, upgradeRequired()
		}
		l.send(e.frame)
	}
	if c.version == "2" || ch.dead {
		l.ending = endCleanly
	} else {
		ch.listeners[l] = true
	}

	firstPing := s.firstPingDelay
	if s.quirks.LateFirstPing {
		firstPing = cmp.Or(firstPing, quirkDelay)
	}
	return &reply{
		status: http.StatusOK,
		header: http.Header{"Content-Type": {"text/event-stream"}, "Cache-Control": {"no-cache"}},
		stream: func(w http.ResponseWriter) { s.feed(c.Context(), w, ch, l, firstPing) },
	}, nil
}

func (s *Server) feed(ctx context.Context, w http.ResponseWriter, ch *chat, l *listener, firstPing time.Duration) {
	defer s.locked(func() { delete(ch.listeners, l) })
	ping := time.NewTimer(firstPing)
	defer ping.Stop()
	for {
		var frames [][]byte
		var end ending
		s.locked(func() { frames, end, l.queue = l.queue, l.ending, nil })
		for _, frame := range frames {
			_, _ = w.Write(frame) // Flush reports a failure.
		}
		if http.NewResponseController(w).Flush() != nil || end == endCleanly {
			return
		}
		if end == endAbruptly {
			hangUp()
		}
		select {
		case <-l.wake:
		case <-ping.C:
			ping.Reset(s.pingInterval)
			s.locked(func() { s.ping(ch, l) })
		case <-ctx.Done():
			return
		}
	}
}

func (s *Server) ping(ch *chat, l *listener) {
	if ch.listeners[l] {
		l.pinged = true
		l.send(s.frame(ch, envelope{V: 3, Type: "ping", Data: fields{}}))
	}
}
