package atp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/cenkalti/backoff/v5"

	"terraform-provider-envai/internal/envaiclient"
)

const (
	maxConnectionsWithoutProgress = 8
	// healthyAfter is how long a connection that delivered only pings must last to count as working.
	healthyAfter = 10 * time.Second
)

// An event handler returns these errors to control the stream.
var (
	errStop   = errors.New("stop")
	errReplay = errors.New("connect again for a replay")
)

// connectionError is a failure that reconnecting may fix.
type connectionError struct{ error }

// stream reads a chat's events, and reconnects when needed.
//
// The stream is anchored once the cursor is set to the turn's first event. Before that it delivers
// every event it receives, and each connection replays all that the server has, so gaps in the
// chat's history do not matter. After that it delivers each event once and in order, or fails.
type stream struct {
	client  *envaiclient.Client
	chatID  string
	silence time.Duration

	cursor   int64
	cursorID string
	sawGap   bool // a gap in the sequence was seen since the cursor last moved
}

func (s *stream) anchored() bool { return s.cursor > 0 }

func (s *stream) moveTo(event Event) { s.cursor, s.cursorID, s.sawGap = event.Seq, event.ID, false }

// missing asks for one replay of events that did not arrive, and fails if that did not help.
func (s *stream) missing(what string) error {
	if s.sawGap {
		return fmt.Errorf("%s did not arrive, and the server's replay no longer has that part of the turn", what)
	}
	s.sawGap = true
	return errReplay
}

// follow passes events to handle until it returns errStop or fails, or the stream is lost.
func (s *stream) follow(ctx context.Context, handle func(Event) error) error {
	pause := backoff.NewExponentialBackOff()
	pause.InitialInterval, pause.Multiplier = 25*time.Millisecond, 2
	for withoutProgress := 0; ; {
		cursor, began := s.cursor, time.Now()
		err := s.connect(ctx, handle)
		var drop connectionError
		switch {
		case errors.Is(err, errStop):
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case errors.Is(err, errReplay):
			continue
		case !errors.As(err, &drop):
			return err
		case s.cursor != cursor, time.Since(began) > healthyAfter:
			withoutProgress = 0
			pause.Reset()
		}
		if withoutProgress++; withoutProgress == maxConnectionsWithoutProgress {
			return fmt.Errorf("lost the event stream before the turn ended, and %d connections in a row brought nothing new: %w", withoutProgress, err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause.NextBackOff()):
		}
	}
}

func (s *stream) connect(ctx context.Context, handle func(Event) error) error {
	ctx, disconnect := context.WithCancelCause(ctx)
	defer disconnect(nil)

	// Asking for the cursor's own event again shows whether the numbering is still the same.
	body, err := s.client.OpenEvents(ctx, s.chatID, max(s.cursor-1, 0))
	if envaiclient.IsTransient(err) {
		return connectionError{err}
	}
	if err != nil {
		return err
	}
	defer func() { _ = body.Close() }()

	silent := fmt.Errorf("the server sent nothing for %s", s.silence)
	watchdog := time.AfterFunc(s.silence, func() { disconnect(silent) })
	defer watchdog.Stop()
	for frame, err := range frames(watchdogReader{body, watchdog, s.silence}) {
		switch {
		case errors.Is(context.Cause(ctx), silent):
			s.silence *= 2 // the API contract does not say how often pings come
			return connectionError{silent}
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case errors.Is(err, errFrameTooLarge):
			return err
		case err != nil:
			return connectionError{err}
		}
		if err := s.deliver(frame, handle); err != nil {
			return err
		}
	}
	return connectionError{errors.New("the server closed the stream")}
}

func (s *stream) deliver(frame []byte, handle func(Event) error) error {
	// A malformed event still takes its place in the sequence. The handler decides whether it matters.
	event, _ := Decode(frame)
	if event.malformed == nil && event.ChatID != s.chatID {
		event.Data, event.malformed = nil, fmt.Errorf("the stream of chat %s carried an event of chat %s", s.chatID, event.ChatID)
	}
	switch {
	case event.Seq == 0 || event.Type == "ping" || !s.anchored():
	case event.Seq == s.cursor && event.ID != s.cursorID:
		return errors.New("the server restarted the chat's event sequence during the turn, so part of the turn is lost")
	case event.Seq <= s.cursor:
		return nil
	case event.Seq > s.cursor+1:
		return s.missing(fmt.Sprintf("event %d", s.cursor+1))
	default:
		s.moveTo(event)
	}
	return handle(event)
}

// watchdogReader runs a timer while it waits for the server, but not while the caller handles an event.
type watchdogReader struct {
	body     io.Reader
	watchdog *time.Timer
	limit    time.Duration
}

func (w watchdogReader) Read(p []byte) (int, error) {
	w.watchdog.Reset(w.limit)
	defer w.watchdog.Stop()
	return w.body.Read(p)
}
