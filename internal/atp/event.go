// Package atp speaks the Agent Team Protocol: its events, the resumable stream that carries
// them, and one chat turn from the first ping to the terminal event.
package atp

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/oklog/ulid/v2"
)

// Event is one envelope of a chat's stream.
type Event struct {
	Version int
	ID      string
	Seq     int64 // 0 for a ping; otherwise consecutive within the chat
	Time    time.Time
	ChatID  string
	TurnID  string // empty outside a turn
	Agent   *Agent
	Type    string
	Data    any    // a pointer to the payload type of Type, or *Unknown
	Raw     []byte // the envelope as it arrived
}

// Agent is the running instance that an event comes from.
type Agent struct {
	InstanceID string  `json:"instance_id"`
	Name       string  `json:"name"`
	Role       string  `json:"role"`
	ParentID   *string `json:"parent_id"`
	Model      string  `json:"model"`
}

// IsOrchestrator reports whether this is the root agent, whose text is the answer.
func (a *Agent) IsOrchestrator() bool {
	return a != nil && a.Role == "orchestrator" && a.ParentID == nil
}

type envelope struct {
	Version int             `json:"v"`
	ID      string          `json:"id"`
	Seq     int64           `json:"seq"`
	Time    time.Time       `json:"ts"`
	ChatID  string          `json:"chat_id"`
	TurnID  *string         `json:"turn_id"`
	Agent   *Agent          `json:"agent"`
	Type    string          `json:"type"`
	Data    json.RawMessage `json:"data"`
}

// Decode reads one frame. An unknown type is kept, and so are keys that the protocol has
// gained; a known type with a missing or ill-typed field is an error. The event keeps frame.
func Decode(frame []byte) (Event, error) {
	// A key that is absent leaves its invalid placeholder, which tells it from a null.
	e := envelope{Seq: -1, TurnID: new(string), Agent: new(Agent)}
	if err := json.Unmarshal(frame, &e); err != nil {
		return Event{}, fmt.Errorf("malformed event: %w", err)
	}
	kind, known := kinds[e.Type]
	if !known {
		if !typeName.MatchString(e.Type) {
			return Event{}, fmt.Errorf("malformed event: type %.60q is not valid", e.Type)
		}
		kind = unknownKind
	}
	data, err := e.payload(kind)
	if err != nil {
		return Event{}, fmt.Errorf("malformed %.60s event: %w", e.Type, err)
	}
	event := Event{
		Version: e.Version, ID: e.ID, Seq: e.Seq, Time: e.Time, ChatID: e.ChatID,
		Agent: e.Agent, Type: e.Type, Data: data, Raw: frame,
	}
	if e.TurnID != nil {
		event.TurnID = *e.TurnID
	}
	return event, nil
}

var typeName = regexp.MustCompile(`^[a-z][a-z0-9_]*([.][a-z][a-z0-9_]*)*$`)

func (e *envelope) payload(kind kind) (any, error) {
	if err := e.check(kind); err != nil {
		return nil, err
	}
	data := kind.newPayload()
	if err := decodeStrictly(e.Data, data); err != nil {
		return nil, fmt.Errorf("data: %w", err)
	}
	if p, ok := data.(interface{ turn() string }); ok && p.turn() != *e.TurnID {
		return nil, errors.New("data: turn_id differs from the envelope's")
	}
	return data, nil
}

func (e *envelope) check(kind kind) error {
	var invalid string
	switch {
	case e.Version != 2 && e.Version != 3:
		return fmt.Errorf("protocol version %d is not supported", e.Version)
	case !isID("evt_", e.ID):
		invalid = "id"
	case e.Seq < 0 || (e.Seq == 0) != (e.Type == "ping"):
		invalid = "seq"
	case e.Time.IsZero():
		invalid = "ts"
	case !isID("cht_", e.ChatID):
		invalid = "chat_id"
	case !kind.turn.allows(e.TurnID != nil), e.TurnID != nil && !isID("cmpl_", *e.TurnID):
		invalid = "turn_id"
	case !kind.agent.allows(e.Agent != nil), e.Agent != nil && !e.Agent.valid():
		invalid = "agent"
	default:
		return nil
	}
	return fmt.Errorf("%s is missing or not valid", invalid)
}

func (a *Agent) valid() bool {
	return isID("ag_", a.InstanceID) && a.Role != "" && (a.ParentID == nil || isID("ag_", *a.ParentID))
}

func isID(prefix, id string) bool {
	rest, ok := strings.CutPrefix(id, prefix)
	if !ok {
		return false
	}
	_, err := ulid.ParseStrict(rest)
	return err == nil
}
