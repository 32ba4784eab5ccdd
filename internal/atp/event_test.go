package atp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

const (
	anyULID = "01J9ZK3V7Q8R2M4N6P0S1T5W9X"
	usage   = `{"input_tokens":3,"output_tokens":4,"duration_ms":5,"cost_usd":null}`
	turn    = `"turn_id":"cmpl_` + anyULID + `"`
	totals  = turn + `,"usage":` + usage + `,"cost":0.5`
	task    = `"task_id":"t","origin_turn_id":"o"`
	when    = `"2026-03-01T10:00:00Z"`
)

// samples has, for every type, a payload made of its required fields alone.
var samples = map[string]string{
	"ping":                     ``,
	"turn.started":             turn + `,"input":"hi"`,
	"turn.completed":           totals + `,"finish_reason":"stop"`,
	"turn.cancelled":           totals + `,"reason":"user_cancelled"`,
	"turn.failed":              totals + `,"code":"provider_error","message":"m"`,
	"turn.steered":             turn + `,"text":"t"`,
	"agent.started":            `"name":"n","role":"member","model":"m","parent_id":null`,
	"agent.text.delta":         `"delta":"Demand rises next week. "`,
	"agent.text.done":          `"text":"t"`,
	"agent.reasoning.delta":    `"delta":"d"`,
	"agent.reasoning.done":     `"text":"t"`,
	"agent.plan":               `"plan":"p"`,
	"agent.delegated":          `"child_instance_id":"ag_` + anyULID + `","child_name":"c","mode":"background","title":"t","task":"t"`,
	"agent.tool.start":         `"call_id":"c","tool_name":"t","kind":"server","args":{}`,
	"agent.tool.delta":         `"call_id":"c","delta":"d"`,
	"agent.tool.complete":      `"call_id":"c","result":null,"is_error":false`,
	"agent.tool.request":       `"call_id":"tc_` + anyULID + `","tool_name":"t","kind":"client","args":{},"signature":{"alg":"a","kid":"k","sig":"s"}`,
	"agent.tool.result":        `"call_id":"tc_` + anyULID + `","output":"o","is_error":true`,
	"agent.escalate":           `"escalation_id":"e","agent_id":"a","reason":"r","tool_name":"t","args":{}`,
	"agent.escalation.result":  `"escalation_id":"e","approve":true,"reason":"r"`,
	"agent.artifact":           `"artifact_id":"a","name":"n","media_type":"m","size":1`,
	"agent.context.compacting": ``,
	"agent.context.compacted":  `"new_context":"c"`,
	"agent.done":               `"status":"completed","summary":"s","duration_ms":1,"usage":` + usage,
	"agent.failed":             `"code":"c","message":"m"`,
	"approval.request":         `"approval_id":"a","origin_agent_id":"o","tool_name":"t","args":{},"reason":"r","deadline":` + when,
	"approval.response":        `"approval_id":"a","approve":false,"reason":"r"`,
	"approval.expire":          `"approval_id":"a"`,
	"chat.title.updated":       `"title":"t"`,
	"chat.cron.wakeup":         `"cron_id":"cron_` + anyULID + `","occurrence_id":"occ_` + anyULID + `","scheduled_at":` + when + `,"delivered_at":` + when + `,"prompt":"p","target_mode":"same_chat","dispatch_mode":"turn_started"`,
	"chat.delivery.queued":     task + `,"status":"completed","event_id":"e"`,
	"chat.delivery.delivered":  task + `,"status":"completed","event_id":"e","delivery_turn_id":"d"`,
	"chat.extension":           ``,
	"task.started":             task,
	"task.event":               task + `,"event_type":"e","event_payload":{}`,
	"task.completed":           task + `,"status":"completed","output":"o","error":""`,
	"task.failed":              task + `,"status":"failed","output":"","error":"e"`,
	"task.cancelled":           task + `,"status":"cancelled","output":"","error":""`,
	"billing.limit_reached":    `"reason":"limit_reached","scope":"project","currency":"EUR"`,
	"billing.credit_exhausted": `"reason":"credit_exhausted","scope":"company","currency":"EUR"`,
}

// frameOf wraps a payload's members in the envelope that the protocol gives their type.
func frameOf(eventType, members string, seq int) string {
	turnID, agent := `"cmpl_`+anyULID+`"`, "null"
	is := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(eventType, p) })
	}
	if is("ping") {
		seq = 0
	}
	if is("ping", "task.", "chat.delivery.", "chat.extension") {
		turnID = "null"
	}
	if is("agent.", "approval.request", "approval.expire") {
		agent = `{"instance_id":"ag_` + anyULID + `","name":"lead","role":"orchestrator","parent_id":null}`
	}
	return fmt.Sprintf(`{"v":3,"id":"evt_%026d","seq":%d,"ts":%s,"chat_id":"cht_%s","turn_id":%s,"agent":%s,"type":%q,"data":{%s}}`,
		seq, seq, when, anyULID, turnID, agent, eventType, members)
}

func sample(eventType string) string { return frameOf(eventType, samples[eventType], 1) }

func membersOf(t *testing.T, object string) map[string]json.RawMessage {
	t.Helper()
	var members map[string]json.RawMessage
	if err := json.Unmarshal([]byte(object), &members); err != nil {
		t.Fatal(err)
	}
	return members
}

func without(members map[string]json.RawMessage, key string) []byte {
	rest := maps.Clone(members)
	delete(rest, key)
	object, _ := json.Marshal(rest)
	return object
}

func TestEveryTypeDecodesAndNeedsEachRequiredKey(t *testing.T) {
	if len(samples) != len(kinds) {
		t.Errorf("%d samples for %d types", len(samples), len(kinds))
	}
	for eventType, payload := range samples {
		event, err := Decode([]byte(sample(eventType)))
		if err != nil {
			t.Errorf("%s: %v", eventType, err)
			continue
		}
		var want, got any
		encoded, _ := json.Marshal(event.Data)
		if json.Unmarshal([]byte("{"+payload+"}"), &want) != nil || json.Unmarshal(encoded, &got) != nil || !reflect.DeepEqual(want, got) {
			t.Errorf("%s decoded as %s", eventType, encoded)
		}
		envelope := membersOf(t, sample(eventType))
		for key := range envelope {
			if _, err := Decode(without(envelope, key)); err == nil {
				t.Errorf("%s decodes without the envelope's %s", eventType, key)
			}
		}
		data := membersOf(t, "{"+payload+"}")
		for key := range data {
			rest := without(data, key)
			if _, err := Decode([]byte(frameOf(eventType, string(rest[1:len(rest)-1]), 1))); (err == nil) != (key == "args") {
				t.Errorf("%s without data.%s: got %v", eventType, key, err)
			}
		}
	}
}

func TestMalformedEventsNameTheField(t *testing.T) {
	for _, c := range []struct{ eventType, old, new, want string }{
		{"ping", `"v":3`, `"v":4`, "version 4"},
		{"ping", `"seq":0`, `"seq":1`, "seq"},
		{"ping", `"data":{}`, `"data":[]`, "not an object"},
		{"ping", `"data":{}`, `"data":null`, "data: null"},
		{"ping", `"ping"`, `"Ping"`, "type"},
		{"agent.text.delta", `"seq":1`, `"seq":0`, "seq"},
		{"agent.text.done", `"text":"t"`, `"text":null`, "text: null"},
		{"agent.text.done", `"text":"t"`, `"text":7`, "text: not a valid string"},
		{"agent.tool.request", `"args":{}`, `"args":[]`, "args: not an object"},
		{"agent.tool.request", `"tc_0`, `"tc_../`, "call_id"},
		{"agent.tool.request", `"kid":"k",`, ``, "signature: kid is missing"},
		{"turn.completed", `"input_tokens":3`, `"input_tokens":-3`, "usage: input_tokens: negative"},
		{"turn.completed", `"data":{"turn_id":"cmpl_01`, `"data":{"turn_id":"cmpl_02`, "differs"},
	} {
		_, err := Decode([]byte(strings.Replace(sample(c.eventType), c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %s: got %v, want %q", c.eventType, c.new, err, c.want)
		}
	}
}

func TestNewerTypesAndKeysAreKept(t *testing.T) {
	event, err := Decode([]byte(frameOf("agent.new_thing", `"a":1`, 7)))
	if data, ok := event.Data.(*Unknown); err != nil || !ok || string(data.Data) != `{"a":1}` || event.Seq != 7 {
		t.Errorf("got %+v, %v", event, err)
	}
	event, err = Decode([]byte(frameOf("agent.text.delta", `"delta":"d","newer":1`, 7)))
	if data, ok := event.Data.(*TextDelta); err != nil || !ok || data.Delta != "d" {
		t.Errorf("got %+v, %v", event, err)
	}
}

func readVectors(t *testing.T, name string, into any) {
	t.Helper()
	raw, err := os.ReadFile(filepath.Join("../../../shared/envai-api/vectors", name))
	if errors.Is(err, os.ErrNotExist) {
		t.Skip("the vendor's vectors are not beside the repository")
	}
	if err := errors.Join(err, json.Unmarshal(raw, into)); err != nil {
		t.Fatal(err)
	}
}

func TestVendorEvents(t *testing.T) {
	var valid []json.RawMessage
	readVectors(t, "events-valid.json", &valid)
	for _, frame := range valid {
		event, err := Decode(frame)
		if _, unknown := event.Data.(*Unknown); err != nil || unknown {
			t.Errorf("%s: got %T, %v", frame, event.Data, err)
		}
	}
	var invalid []struct {
		Name  string
		Event json.RawMessage
	}
	readVectors(t, "events-invalid.json", &invalid)
	for _, c := range invalid {
		// The vectors are for a version 2 client; that one is a sound version 3 event.
		if _, err := Decode(c.Event); (err == nil) != (c.Name == "unsupported-version") {
			t.Errorf("%s: got %v", c.Name, err)
		}
	}
}

type framing struct {
	Name, Wire string
	Data       []string
}

func (c framing) check(t *testing.T) {
	t.Helper()
	bodies := []io.Reader{iotest.OneByteReader(strings.NewReader(c.Wire))}
	for cut := range len(c.Wire) {
		bodies = append(bodies, io.MultiReader(strings.NewReader(c.Wire[:cut]), strings.NewReader(c.Wire[cut:])))
	}
	for _, body := range bodies {
		// Whole frames must arrive without one more read, which on a live stream would block.
		end := &endOfStream{}
		var got []string
		for frame, err := range frames(io.MultiReader(body, end)) {
			if err != nil || end.reached {
				t.Fatalf("%s: frame %q, error %v, held back: %t", c.Name, frame, err, end.reached)
			}
			got = append(got, string(frame))
		}
		if !slices.Equal(got, c.Data) {
			t.Fatalf("%s: got %q, want %q", c.Name, got, c.Data)
		}
	}
}

type endOfStream struct{ reached bool }

func (e *endOfStream) Read([]byte) (int, error) {
	e.reached = true
	return 0, io.EOF
}

func TestFraming(t *testing.T) {
	for _, c := range []framing{
		{"byte order mark", "\ufeffdata: é\n\n", []string{"é"}},
		{"line endings", "data: a\r\n\r\ndata: b\r\rdata: c\n\n", []string{"a", "b", "c"}},
		{"several lines", "data: a\r\ndata:b\r\n\r\n", []string{"a\nb"}},
		{"no data", ": keep alive\n\nid: 1\nretry: 5\n\n\n\nother: x\n\ndata: a\n\n", []string{"a"}},
		{"unfinished", "data: a\n\ndata: b\n", []string{"a"}},
	} {
		c.check(t)
	}
}

func TestVendorFraming(t *testing.T) {
	var cases []framing
	readVectors(t, "sse-cases.json", &cases)
	for _, c := range cases {
		c.check(t)
	}
}

func FuzzDecode(f *testing.F) {
	for eventType := range samples {
		f.Add([]byte("data: " + sample(eventType) + "\n\n"))
	}
	f.Fuzz(func(t *testing.T, wire []byte) {
		for frame := range frames(bytes.NewReader(wire)) {
			event, err := Decode(frame)
			if err != nil {
				continue
			}
			if _, ping := event.Data.(*Ping); ping != (event.Seq == 0) || event.Data == nil || !json.Valid(event.Raw) {
				t.Fatalf("%s decoded as %+v", frame, event)
			}
			if kinds[event.Type].agent == always && event.Agent == nil {
				t.Fatalf("%s decoded with no agent", frame)
			}
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	frame := []byte(sample("agent.text.delta"))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Decode(frame); err != nil {
			b.Fatal(err)
		}
	}
}
