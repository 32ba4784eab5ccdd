// Package atp implements the Agent Team Protocol: its events, the resumable stream that carries
// them, and one chat turn from the first ping to the terminal event.
package atp

import (
	"cmp"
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
	ChatID  string
	TurnID  string // empty outside a turn
	Agent   *Agent
	Type    string
	Data    any    // a pointer to the payload type of Type, or *Unknown; nil if the event is malformed
	Raw     []byte // the envelope as it arrived

	malformed error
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
	Time    string          `json:"ts"`
	ChatID  string          `json:"chat_id"`
	TurnID  *string         `json:"turn_id"`
	Agent   *Agent          `json:"agent"`
	Type    string          `json:"type"`
	Data    json.RawMessage `json:"data"`
}

// Decode reads one frame. An unknown type is kept, and so are keys that the protocol has
// gained; a known type with a missing or ill-typed field is an error. With an error, the event
// still has the envelope fields that could be read, so that the caller can decide whether the
// event matters. The event keeps frame.
func Decode(frame []byte) (Event, error) {
	// Start with invalid placeholders, so that a missing key can be told from a null.
	e := envelope{Seq: -1, TurnID: new(string), Agent: new(Agent)}
	err := json.Unmarshal(frame, &e)
	event := Event{Version: e.Version, ID: e.ID, Seq: max(e.Seq, 0), ChatID: e.ChatID, Agent: e.Agent, Type: e.Type, Raw: frame}
	if e.TurnID != nil {
		event.TurnID = *e.TurnID
	}
	kind, known := kinds[e.Type]
	if !known {
		kind = unknownKind
	}
	switch {
	case !known && !typeName.MatchString(e.Type):
		event.malformed = fmt.Errorf("malformed event: %w", cmp.Or(err, fmt.Errorf("type %.60q is not valid", e.Type)))
		return event, event.malformed
	case err == nil:
		event.Data, err = e.payload(kind)
	}
	if err != nil {
		event.malformed = fmt.Errorf("malformed %.60s event: %w", e.Type, err)
	}
	return event, event.malformed
}

// decidesResult reports whether a turn's result can depend on the event. Only such events must
// be well formed: a paid turn should not fail over an event that nothing reads.
func (e Event) decidesResult() bool {
	switch e.Type {
	case "agent.started", "agent.text.delta", "agent.text.done":
		return e.Agent == nil || !e.Agent.valid() || e.Agent.IsOrchestrator()
	case "turn.completed", "turn.cancelled", "turn.failed", "agent.delegated", "agent.escalate",
		"agent.tool.start", "agent.tool.complete", "agent.tool.request", "agent.tool.result":
		return true
	}
	return e.Type == "" // it could be any of them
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
	_, badTime := time.Parse(time.RFC3339, e.Time)
	switch {
	case e.Version != 2 && e.Version != 3:
		return fmt.Errorf("protocol version %d is not supported", e.Version)
	case !isID("evt_", e.ID):
		invalid = "id"
	case e.Seq < 0 || (e.Seq == 0) != (e.Type == "ping"):
		invalid = "seq"
	case badTime != nil:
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
