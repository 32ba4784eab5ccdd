package atp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-envai/internal/envaiclient"
)

// gateway plays exact wire text, for orders of events that the sandbox's faults do not reach.
// Each connection gets the next script, or the last one again, and then pings until it is closed.
type gateway struct {
	scripts   [][]string
	record    string // the completion's status; empty for an error
	loseReply bool

	connections, sends, cancels atomic.Int64
}

const disconnect = "hang up"

func wire(eventType, members string, seq int) string {
	return "data: " + frameOf(eventType, cmp.Or(members, samples[eventType]), seq) + "\n\n"
}

var ping = wire("ping", "", 0)

func started(seq int) string   { return wire("turn.started", "", seq) }
func completed(seq int) string { return wire("turn.completed", "", seq) }
func says(text string, seq int) string {
	return wire("agent.text.delta", fmt.Sprintf(`"delta":%q`, text), seq)
}

func otherTurn(frame string) string  { return strings.ReplaceAll(frame, "cmpl_01", "cmpl_02") }
func renumbered(frame string) string { return strings.Replace(frame, "evt_0", "evt_1", 1) }
func otherCall(frame string) string  { return strings.Replace(frame, "tc_01", "tc_02", 1) }

func (g *gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Envai-Contract-Version", "3")
	w.Header().Set("Content-Type", "application/json")
	switch path.Base(r.URL.Path) {
	case "events":
		g.stream(w, r)
	case "messages":
		if g.sends.Add(1); g.loseReply {
			panic(http.ErrAbortHandler)
		}
		_, _ = io.WriteString(w, "{"+turn+"}")
	case "cancel":
		g.cancels.Add(1)
		_, _ = io.WriteString(w, "{"+turn+"}")
	default:
		if g.record == "" {
			w.WriteHeader(http.StatusForbidden)
		}
		_, _ = fmt.Fprintf(w, `{"data":{"id":"c","status":%q}}`, g.record)
	}
}

func (g *gateway) stream(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, text := range g.scripts[min(int(g.connections.Add(1)), len(g.scripts))-1] {
		if text == disconnect {
			return
		}
		_, _ = io.WriteString(w, text)
	}
	for w.(http.Flusher).Flush(); r.Context().Err() == nil; w.(http.Flusher).Flush() {
		time.Sleep(5 * time.Millisecond)
		_, _ = io.WriteString(w, ping)
	}
}

func (g *gateway) turn(tb testing.TB, observer Observer) Turn {
	tb.Helper()
	server := httptest.NewServer(g)
	tb.Cleanup(server.Close)
	client, err := envaiclient.New(envaiclient.Config{BaseURL: server.URL, APIKey: "envai_sk_test"})
	if err != nil {
		tb.Fatal(err)
	}
	return Turn{
		Client: client, WorkspaceID: "wsp_1", ChatID: "cht_" + anyULID, Message: envaiclient.Message{Text: "hi\n"},
		Observer: observer, Quiet: 20 * time.Millisecond,
	}
}

type recorder struct {
	joined  bool
	wanted  []string
	onEvent func(Event)
}

func (r *recorder) Accepted(_ string, joined bool) { r.joined = joined }

func (r *recorder) Event(event Event) error {
	if r.onEvent != nil {
		r.onEvent(event)
	}
	return nil
}

func (r *recorder) ToolWanted(_ context.Context, request *ToolRequest) error {
	r.wanted = append(r.wanted, request.CallID[:5])
	return nil
}

func TestTurn(t *testing.T) {
	request, result := func(seq int) string { return wire("agent.tool.request", "", seq) }, func(seq int) string { return wire("agent.tool.result", "", seq) }
	underway := []string{started(1), request(2), otherCall(request(3)), result(4), ping}
	for name, c := range map[string]struct {
		*gateway
		text, err string
		cancels   int64
		joined    bool
		wanted    []string
	}{
		"a past with holes that starts above 1": {
			gateway: &gateway{scripts: [][]string{{otherTurn(request(70)), otherTurn(completed(90)), ping, started(91), says("a", 92), completed(93)}}},
			text:    "a",
		},
		"a restart between the ping and the turn": {
			gateway: &gateway{scripts: [][]string{{otherTurn(completed(2)), ping, started(1), says("a", 2), says("b", 3), completed(4)}}},
			text:    "ab",
		},
		"a restart that overtakes the cursor while we are away": {
			gateway: &gateway{record: "running", scripts: [][]string{{ping, started(1), says("a", 2), disconnect}, {renumbered(says("y", 2)), says("z", 3), completed(4)}}},
			err:     "restarted", cancels: 1,
		},
		"the whole text replaces the pieces, and unknown types count": {
			gateway: &gateway{scripts: [][]string{{ping, started(1), says("a", 2), wire("new", `"a":1`, 3), wire("agent.text.done", "", 4), completed(5)}}},
			text:    "t",
		},
		"the first event is dropped": {
			gateway: &gateway{scripts: [][]string{{ping, says("a", 2)}, {started(1), says("a", 2), completed(3)}}},
			text:    "a",
		},
		"the last event is dropped": {
			gateway: &gateway{record: "succeeded", scripts: [][]string{{ping, started(1), says("a", 2)}, {says("a", 2), completed(3)}}},
			text:    "a",
		},
		"the last event is gone": {
			gateway: &gateway{record: "succeeded", scripts: [][]string{{ping, started(1), says("a", 2)}, {}}},
			err:     "neither the stream nor the replay",
		},
		"a malformed event": {
			gateway: &gateway{record: "running", scripts: [][]string{{ping, started(1), wire("agent.text.done", `"text":1`, 2), completed(3)}}},
			err:     "malformed agent.text.done", cancels: 1,
		},
		"malformed events that decide nothing": {
			gateway: &gateway{scripts: [][]string{{
				"data: not JSON\n\n", otherTurn(wire("turn.completed", `"cost":"free"`, 7)), strings.Replace(ping, `"v":3`, `"v":"3"`, 1),
				wire("turn.started", `"input":null`, 8), strings.Replace(wire("agent.done", "", 9), when, `"noon"`, 1), says("a", 10), completed(11),
			}}},
			text: "a",
		},
		"a tool call that names no turn": {
			gateway: &gateway{record: "running", scripts: [][]string{{ping, started(1), strings.Replace(request(2), turn, `"turn_id":null`, 1), completed(3)}}},
			err:     "malformed agent.tool.request", cancels: 1,
		},
		"a finished turn is not cancelled, for another may be active": {
			gateway: &gateway{record: "failed", scripts: [][]string{{ping, started(1), completed(3)}}},
			err:     "event 2 did not arrive",
		},
		"nor is a turn of which nothing is known": {
			gateway: &gateway{scripts: [][]string{{ping, started(1), completed(3)}}},
			err:     "may still be running",
		},
		"another chat": {
			gateway: &gateway{record: "running", scripts: [][]string{{ping, started(1), strings.Replace(completed(2), "cht_01", "cht_02", 1)}}},
			err:     "an event of chat", cancels: 1,
		},
		"a lost reply to a message that arrived": {
			gateway: &gateway{loseReply: true, scripts: [][]string{{otherTurn(started(1)), ping, otherTurn(started(1)), started(2), says("a", 3), completed(4)}}},
			text:    "a",
		},
		"a lost reply, and someone else's turn": {
			gateway: &gateway{loseReply: true, scripts: [][]string{{ping, wire("turn.started", turn+`,"input":"other"`, 1), completed(2)}}},
			err:     "not sent again",
		},
		"joining a finished turn wants no tool": {
			gateway: &gateway{scripts: [][]string{{started(1), request(2), says("a", 3), completed(4)}}},
			text:    "a", joined: true,
		},
		"joining a running turn wants only unanswered calls": {
			gateway: &gateway{record: "running", scripts: [][]string{underway, append(underway, ping, completed(5))}},
			joined:  true, wanted: []string{"tc_02"},
		},
		"joining a turn whose start is gone": {
			gateway: &gateway{record: "succeeded", scripts: [][]string{{says("b", 3), completed(4)}}},
			err:     "first event did not arrive", joined: true,
		},
		"joining a turn that is all gone": {
			gateway: &gateway{record: "succeeded", scripts: [][]string{{}}},
			err:     "replay is gone",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var seen recorder
			got, err := c.turn(t, &seen).Run(t.Context())
			if got.Text != c.text || (err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) {
				t.Errorf("got %q, %v; want %q, %q", got.Text, err, c.text, c.err)
			}
			if c.sends.Load() != 1 || c.gateway.cancels.Load() != c.cancels || seen.joined != c.joined || !slices.Equal(seen.wanted, c.wanted) {
				t.Errorf("%d sends, %d cancels, saw %+v", c.sends.Load(), c.gateway.cancels.Load(), seen)
			}
		})
	}
}

func TestNothingIsSentWithoutAPing(t *testing.T) {
	t.Parallel()
	g := &gateway{scripts: [][]string{{otherTurn(started(1)), disconnect}}}
	_, err := g.turn(t, &recorder{}).Run(t.Context())
	if err == nil || g.sends.Load() != 0 || g.connections.Load() != maxConnectionsWithoutProgress {
		t.Errorf("%d connections and %d sends gave %v", g.connections.Load(), g.sends.Load(), err)
	}
}

func TestAnEndedContextCancelsEvenWithoutTheRecord(t *testing.T) {
	t.Parallel()
	g, cause := &gateway{scripts: [][]string{{ping, started(1)}}}, errors.New("enough")
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	_, err := g.turn(t, &recorder{onEvent: func(Event) { cancel(cause) }}).Run(ctx)
	if !errors.Is(err, cause) || g.cancels.Load() != 1 {
		t.Errorf("%d cancels, and %v", g.cancels.Load(), err)
	}
}

// BenchmarkStream follows turns of text events over loopback HTTP. Run it with -cpu 1. The
// extra live heap at the last event, less the answer, must not grow with the turn.
func BenchmarkStream(b *testing.B) {
	for _, events := range []int{10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(events, " events"), func(b *testing.B) {
			script := []string{ping, started(1)}
			for seq := range events {
				script = append(script, says("word ", seq+2))
			}
			script = []string{strings.Join(script, ""), completed(events + 2)}
			var atEnd int64
			turn := (&gateway{scripts: [][]string{script}}).turn(b, &recorder{onEvent: func(event Event) {
				if event.Type == "turn.completed" {
					b.StopTimer()
					atEnd = liveHeap()
					b.StartTimer()
				}
			}})
			atStart, answerBytes := liveHeap(), 0
			for b.Loop() {
				result, err := turn.Run(b.Context())
				if answerBytes = len(result.Text); err != nil || answerBytes != events*len("word ") {
					b.Fatal(answerBytes, err)
				}
			}
			b.ReportMetric(float64(b.N*events)/b.Elapsed().Seconds(), "events/s")
			b.ReportMetric(float64(atEnd-atStart)/1024, "live-KiB")
			b.ReportMetric(float64(answerBytes)/1024, "answer-KiB")
		})
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
