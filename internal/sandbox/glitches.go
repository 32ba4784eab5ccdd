package sandbox

import (
	"context"
	"errors"
	"time"
)

// Glitch is a fault in a chat's event stream, placed by a [Step] of a script.
type Glitch int

// The first four glitches affect one later event. The others take effect immediately.
const (
	// CutMidFrame sends half of the event and drops the connection. Replay has it whole.
	CutMidFrame Glitch = iota + 1
	// Duplicate sends the event twice.
	Duplicate
	// Gap leaves the event out of the live stream. Replay has it.
	Gap
	// LostEvent leaves it out of replay too.
	LostEvent

	// Disconnect ends the open connections cleanly.
	Disconnect
	// Silence leaves them open and sends them nothing more, not even pings. New ones work.
	Silence
	// ResetSequence empties the replay window and restarts the sequence at 1.
	ResetSequence
	// NoTerminal kills the turn with no terminal event, and ends every connection after its replay.
	NoTerminal
	// OtherTurn plays a whole turn under another id. It says [OtherTurnText],
	// and makes a well-signed request for the step's Tool, if there is one.
	OtherTurn
)

// OtherTurnText is the answer of the turn that [OtherTurn] plays.
const OtherTurnText = "This is the answer of another turn."

var errKilled = errors.New("the gateway restarted")

// deliver gives what a live connection receives of a frame.
func (g Glitch) deliver(frame []byte) [][]byte {
	switch g {
	case CutMidFrame:
		return [][]byte{frame[:len(frame)/2]}
	case Duplicate:
		return [][]byte{frame, frame}
	case Gap, LostEvent:
		return nil
	default:
		return [][]byte{frame}
	}
}

func (t *turn) glitch(ctx context.Context, step Step) error {
	if err := t.awaitListener(ctx); err != nil {
		return err
	}
	t.server.mu.Lock()
	defer t.server.mu.Unlock()
	switch step.Glitch {
	case Disconnect:
		t.chat.detach(endCleanly)
	case Silence:
		t.chat.detach(stayOpen)
	case ResetSequence:
		t.chat.seq, t.chat.window = 0, nil
	case NoTerminal:
		t.chat.dead = true
		return errKilled
	case OtherTurn:
		t.playOtherTurn(step)
	default:
		t.armed = append(t.armed, step)
	}
	return nil
}

// awaitListener waits for a client to connect, so that it cannot miss a glitch while it reconnects
// after the previous one.
func (t *turn) awaitListener(ctx context.Context) error {
	for {
		var listening bool
		t.server.locked(func() { listening = len(t.chat.listeners) > 0 })
		if listening {
			return nil
		}
		if err := sleep(ctx, 5*time.Millisecond); err != nil {
			return err
		}
	}
}

// takeGlitch removes and returns the pending glitch for an event of this type, if there is one.
func (t *turn) takeGlitch(eventType string) Glitch {
	for i, step := range t.armed {
		if step.On == "" || step.On == eventType {
			t.armed = append(t.armed[:i], t.armed[i+1:]...)
			return step.Glitch
		}
	}
	return 0
}

func (t *turn) playOtherTurn(step Step) {
	s := t.server
	other := &turn{record: record{id: s.newID("cmpl")}, server: s, chat: t.chat, model: t.model, startedAt: time.Now()}
	other.emit(nil, "turn.started", fields{"turn_id": other.id, "input": "Another message."})
	root := other.startOrchestrator()
	if step.Tool != "" {
		other.emit(root, "agent.tool.request", s.toolRequest(s.newID("tc"), step))
	}
	other.say(root, OtherTurnText)
	other.endAgent(root, nil)
	other.end(nil)
}
