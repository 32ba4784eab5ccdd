package sandbox

import (
	"bufio"
	"cmp"
	"crypto/ed25519"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// conversation is a chat of a [stack].
type conversation struct {
	client
	ids stack
}

func converse(t *testing.T, options Options, steps ...Step) conversation {
	t.Helper()
	if len(steps) > 0 {
		options.Turns = []Turn{{Steps: steps}}
	}
	c := start(t, options)
	return conversation{c.with("Accept", "text/event-stream"), c.stack()}
}

func (c conversation) post(status int, route string, body ...any) response {
	c.t.Helper()
	return c.want(status, "POST /atp/v3/chats/"+c.ids.chat+"/"+route, body...)
}

// ask opens the stream, waits for its ping and sends a message.
func (c conversation) ask(message string) (events *eventReader, turnID string) {
	c.t.Helper()
	events = c.listen(0)
	events.until("ping")
	return events, c.post(202, "messages", `{"message":%q}`, message).get("turn_id")
}

type eventReader struct {
	t     testing.TB
	lines *bufio.Reader
	seen  []response
}

func (c conversation) listen(after int) *eventReader {
	c.t.Helper()
	r, err := c.open(fmt.Sprintf("GET /atp/v3/chats/%s/events?after=%d", c.ids.chat, after), nil)
	if err != nil || r.StatusCode != http.StatusOK {
		c.t.Fatalf("opening the stream: %v, %v", r, err)
	}
	c.t.Cleanup(func() { r.Body.Close() })
	return &eventReader{t: c.t, lines: bufio.NewReader(r.Body)}
}

// read stops at an event of the given type, or with the stream's error.
func (r *eventReader) read(eventType string) (response, error) {
	for {
		line, err := r.lines.ReadString('\n')
		if err != nil {
			return response{}, err
		}
		if body, ok := strings.CutPrefix(line, "data: "); ok {
			e := response{t: r.t, body: body}
			if r.seen = append(r.seen, e); e.get("type") == eventType {
				return e, nil
			}
		}
	}
}

func (r *eventReader) until(eventType string) response {
	r.t.Helper()
	e, err := r.read(eventType)
	if err != nil {
		r.t.Fatalf("no %s after %s: %v", eventType, r.all("type"), err)
	}
	return e
}

// all joins one field of the events so far, pings aside.
func (r *eventReader) all(field string) string {
	var values []string
	for _, e := range r.seen {
		if e.get("type") != "ping" {
			values = append(values, e.get(field))
		}
	}
	return strings.Join(values, " ")
}

func TestScriptedTurn(t *testing.T) {
	t.Parallel()
	c := converse(t, Options{Quirks: Quirks{LateFirstPing: true}},
		Step{Delegate: "helper", Steps: []Step{{Tool: "search"}, {Say: "notes"}}}, // Not enabled on the helper.
		Step{Delegate: "stranger"},
		Step{Tool: "calculator", Result: "4"},
		Step{Tool: "search", Args: `{"q":"x"}`},
		Step{Say: "{{message}}: {{output.helper}} {{output.calculator}}\n{{ output.search }}"})
	events, turnID := c.ask("Go")
	callID := events.until("agent.tool.request").has("agent.role", "orchestrator", "turn_id", turnID).get("data.call_id")

	c.post(409, "messages", `{"message":"again"}`).has("error.code", "turn_in_progress")
	c.want(409, "DELETE "+c.ids.chatPath())
	c.want(409, "DELETE /workspaces/"+c.ids.workspace)
	c.post(422, "tool-output", `{"call_id":%q,"output":""}`, callID)
	c.post(422, "tool-output", `{"call_id":%q,"output":%q}`, callID, strings.Repeat("é", maxToolOutputBytes/2+1))
	c.post(404, "tool-output", `{"call_id":"tc_none","output":"x"}`)
	c.post(204, "tool-output", `{"call_id":%q,"output":"{{message}}"}`, callID)

	events.until("agent.text.done").has("data.text", "Go: notes 4\n{{message}}")
	end := events.until("turn.completed")
	equal(t, "events", events.all("type"), "turn.started agent.started chat.title.updated "+
		"agent.delegated agent.started agent.text.delta agent.text.done agent.done agent.tool.start agent.tool.complete "+
		"agent.tool.request agent.tool.result agent.text.delta agent.text.delta agent.text.done agent.done turn.completed")
	c.want(200, "GET "+c.ids.chatPath()).has("data.title", "Go")
	c.want(200, "GET "+c.ids.chatPath()+"/completions/"+turnID).has("data.status", "succeeded",
		"data.cost_usd", end.get("data.cost"), "data.models_subagents.0", SubagentModel, "data.terminal_snapshot.event_id", end.get("id"))

	history := c.History()
	equal(t, "message", fmt.Sprint(history.Messages[0]), fmt.Sprint(Message{ChatID: c.ids.chat, TurnID: turnID, Text: "Go", AfterPing: true}))
	equal(t, "tool output", history.ToolOutputs[0], ToolOutput{ChatID: c.ids.chat, CallID: callID, Tool: "search", Output: "{{message}}"})
	c.want(200, "DELETE "+c.ids.chatPath())
}

func TestScriptChoiceAndOutcomes(t *testing.T) {
	t.Parallel()
	c := converse(t, Options{Turns: []Turn{
		{Message: "price", SystemPrompt: "verbose", Steps: []Step{{Say: "wrong"}}},
		{Message: "The\u00a0price", SystemPrompt: "Be\r\nbrief.\n", Steps: []Step{{Say: "ab", Repeat: 3}}, CostUSD: new(0.25)},
		{Message: "fail", Steps: []Step{{Delegate: "helper", Steps: []Step{{Fail: "no model"}}}}, UnknownCost: true},
		{Message: "hang", Steps: []Step{{Hang: true}}},
	}})
	events, _ := c.ask("The price?")
	events.until("agent.text.done").has("data.text", "ababab")
	events.until("turn.completed").has("data.cost", "0.25")

	c.post(202, "messages", `{"message":"fail"}`)
	events.until("turn.failed").has("data.message", "no model", "data.cost", "null", "data.usage_cost.totals", "null")

	turnID := c.post(202, "messages", `{"message":"hang"}`).get("turn_id")
	c.post(202, "steer", `{"text":"hurry"}`)
	events.until("turn.steered").has("data.text", "hurry")
	c.post(202, "cancel").has("turn_id", turnID)
	events.until("turn.cancelled")
	c.post(409, "cancel").has("error.code", "no_turn_in_progress")

	c.post(202, "messages", `{"message":"other"}`)
	events.until("agent.text.done").has("data.text", unscripted.Steps[0].Say)
	events.until("turn.completed")

	completions := "GET " + c.ids.chatPath() + "/completions"
	c.want(200, completions+"?per_page=3").has("data.1.status", "canceled", "data.2.status", "failed", "meta.last_page", "2")
	c.want(200, completions+"?per_page=3&page=2").has("data.0.cost_usd", "0.25", "meta.from", "4", "links.next", "null")
	c.want(200, completions+"?started_at[to]=2020-01-01T00:00:00Z").has("data", "[]")
	c.refuses("per_page", completions+"?per_page=101")
	c.with(versionHeader).want(426, completions)
	c.with(versionHeader).want(200, completions+"?status=succeeded").has("data.#", "2", "data.0.billing", absent)

	usage := "GET /projects/" + c.Credentials.ProjectID + "/usage"
	c.want(200, usage).has("meta.total", "30", "meta.last_page", "2")
	c.refuses("from", usage+"?from=2026-01-01&to=2026-04-01")
	c.SetQuirks(Quirks{IdleDaysOmitted: true})
	c.want(200, usage).has("data.0.completion_count", "4", "data.0.unknown_invocations", "1", "data.0.by_api_key.0.api_key_id", c.Credentials.KeyID)
}

func TestIdempotentMessages(t *testing.T) {
	t.Parallel()
	c := converse(t, Options{}, Step{Hang: true})
	c.client = c.with("Idempotency-Key", "k1")
	turnID := c.post(202, "messages", `{"message":"m"}`).get("turn_id")
	c.post(202, "messages", `{"message":"m"}`).has("turn_id", turnID)
	c.post(409, "messages", `{"message":"other"}`).has("error.code", "idempotency_conflict")
	c.client = c.with("Idempotency-Key", "has space")
	c.post(422, "messages", `{"message":"m"}`)
}

func TestParallelCallsAndTheirDeadline(t *testing.T) {
	t.Parallel()
	c := converse(t, Options{}, Step{Parallel: []Step{{Tool: "search", Repeat: 2}}}, Step{Hang: true})
	c.want(200, "PUT /tools/search", `{"timeout_seconds":1}`)
	events, _ := c.ask("m")
	events.until("agent.tool.request")
	callID := events.until("agent.tool.request").get("data.call_id")
	for range 2 {
		output := events.until("agent.tool.result").has("data.is_error", "true").get("data.output")
		response{t: t, body: output}.has("code", "tool_timeout")
	}
	c.post(409, "tool-output", `{"call_id":%q,"output":"late"}`, callID).has("error.code", "tool_timed_out")
}

func TestSignatures(t *testing.T) {
	t.Parallel()
	const args, canonical = `{"z":1.0,"a":"<é>"}`, `{"a":"<é>","z":1}`
	for fault, want := range map[SignatureFault]string{
		0: "valid", RotatedKey: "valid", Forged: "invalid", ChangedArgs: "invalid", UnknownKey: "no key", WrongAlgorithm: "HS256",
	} {
		c := converse(t, Options{}, Step{Tool: "search", Args: args, Signature: fault})
		events, _ := c.ask("m")
		request := events.until("agent.tool.request")
		preimage := request.get("data.call_id") + "\nsearch\n" + canonical
		jwks := c.with("Authorization").want(200, "GET /.well-known/jwks.json")

		verdict := "no key"
		for _, key := range []string{"keys.0", "keys.1"} {
			if jwks.get(key+".kid") == request.get("data.signature.kid") {
				valid := ed25519.Verify(unbase64(t, jwks.get(key+".x")), []byte(preimage), unbase64(t, request.get("data.signature.sig")))
				verdict = map[bool]string{true: "valid", false: "invalid"}[valid]
			}
		}
		equal(t, fmt.Sprint("verdict on fault ", fault), cmp.Or(strings.TrimPrefix(request.get("data.signature.alg"), "EdDSA"), verdict), want)
	}
}

func TestGlitches(t *testing.T) {
	t.Parallel()
	const whole = "1 2 3 4 5 6 7"
	for name, test := range map[string]struct {
		step         Step
		live, replay string // sequence numbers
		end          error
	}{
		"cut in mid-frame": {Step{Glitch: CutMidFrame}, "1 2 3", whole, io.ErrUnexpectedEOF},
		"duplicate":        {Step{Glitch: Duplicate}, "1 2 3 4 4 5 6 7", whole, nil},
		"gap":              {Step{Glitch: Gap, On: "agent.done"}, "1 2 3 4 5 7", whole, nil},
		"lost event":       {Step{Glitch: LostEvent}, "1 2 3 5 6 7", "1 2 3 5 6 7", nil},
		"disconnect":       {Step{Glitch: Disconnect}, "1 2 3", whole, io.EOF},
		"sequence reset":   {Step{Glitch: ResetSequence}, "1 2 3 1 2 3 4", "1 2 3 4", nil},
		"no terminal":      {Step{Glitch: NoTerminal}, "1 2 3", "1 2 3", io.EOF},
	} {
		t.Run(name, func(t *testing.T) {
			c := converse(t, Options{}, test.step, Step{Say: "answer"})
			live, _ := c.ask("m")
			_, err := live.read("turn.completed")
			equal(t, "end of the live stream", err, test.end)
			equal(t, "live events", live.all("seq"), test.live)
			replay := c.listen(0)
			_, _ = replay.read("turn.completed")
			equal(t, "replayed events", replay.all("seq"), test.replay)
		})
	}
}

func TestSilenceAndAnotherTurn(t *testing.T) {
	t.Parallel()
	silenced := make(chan struct{})
	c := converse(t, Options{PingInterval: time.Millisecond},
		Step{Glitch: Silence}, Step{Hook: func(string) { close(silenced) }}, Step{Glitch: OtherTurn, Tool: "search"}, Step{Say: "ours"})
	silent, turnID := c.ask("m")
	silent.until("chat.title.updated")
	<-silenced

	fresh := c.listen(3)
	if other := fresh.until("agent.tool.request").get("turn_id"); other == turnID {
		t.Error("the other turn has our id")
	}
	fresh.until("agent.text.done").has("data.text", OtherTurnText)
	fresh.until("agent.text.done").has("data.text", "ours", "turn_id", turnID)
	c.Close()
	_, _ = silent.read("turn.completed")
	equal(t, "events on the silent connection", silent.all("seq"), "1 2 3")
}

func TestReplay(t *testing.T) {
	t.Parallel()
	c := converse(t, Options{ReplayWindow: 3, Turns: []Turn{{Message: "old", Legacy: true, Steps: []Step{{Say: "x"}}}}})
	live, _ := c.ask("old")
	live.until("turn.completed").has("v", "2", "data.billing", absent)
	for after, want := range map[int]string{0: "5 6 7", 6: "7", 7: ""} {
		replay := c.listen(after)
		replay.until("ping")
		equal(t, "replay after "+strconv.Itoa(after), replay.all("seq"), want)
	}
	legacy := "GET /chats/" + c.ids.chat + "/events"
	equal(t, "legacy frames", strings.Count(c.with(versionHeader).want(200, legacy).body, "data: "), 3)
	c.want(400, "GET /atp/v3/chats/"+c.ids.chat+"/events?after=-1")

	c.EvictReplay(c.ids.chat)
	c.post(202, "messages", `{"message":"new"}`)
	live.until("turn.started").has("seq", "1")
	c.with(versionHeader).want(426, legacy)
}

func TestForkRestoreAndApproval(t *testing.T) {
	t.Parallel()
	c := converse(t, Options{})
	entries := []string{`{"kind":"assistant","content":"a"}`, `{"kind":"compacted","content":"c"}`}
	c.post(422, "restore", `{"orchestrator_context":[%s]}`, strings.Join(entries, ",")).has("error.code", "invalid_orchestrator_context")
	slices.Reverse(entries)
	c.post(200, "restore", `{"orchestrator_context":[%s]}`, strings.Join(entries, ",")).has("status", "restored")

	destination := c.create("/workspaces/"+c.ids.workspace+"/chats", `{"team_id":%q}`, c.ids.team)
	c.post(200, "fork", `{"destination_chat_id":%q}`, destination).has("source_chat_id", c.ids.chat)
	c.post(422, "fork", `{"destination_chat_id":%q}`, destination).has("error.code", "invalid_fork_destination")

	c.post(422, "approval", `{"approval_id":"a"}`)
	c.post(409, "approval", `{"approval_id":"a","approve":true}`)
}
