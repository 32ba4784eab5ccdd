package sandbox

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

const maxToolOutputBytes = 128 << 10

var (
	idempotencyKeyPattern = regexp.MustCompile(`^[!-~]{1,255}$`)
	instanceIDPattern     = regexp.MustCompile(`^ag_(?i:[0-7][0-9a-hjkmnp-tv-z]{25})$`)
)

// idempotencyKey is empty if none was sent.
func (c *call) idempotencyKey() (string, error) {
	sent := c.Header.Values("Idempotency-Key")
	switch {
	case len(sent) == 0:
		return "", nil
	case len(sent) > 1 || !idempotencyKeyPattern.MatchString(sent[0]):
		return "", invalid("Idempotency-Key", "The key must be 1 to 255 visible ASCII characters.")
	}
	return sent[0], nil
}

func conflict(code, message string) *reply {
	return problem{Code: code, Message: message}.reply(http.StatusConflict)
}

func unprocessable(code, message string) *reply {
	return problem{Code: code, Message: message}.reply(http.StatusUnprocessableEntity)
}

func idempotencyConflict() *reply {
	return conflict("idempotency_conflict", "The idempotency key was used for a different request.")
}

func turnInProgress() *reply { return conflict("turn_in_progress", "A turn is in progress.") }

func noTurnInProgress() *reply { return conflict("no_turn_in_progress", "No turn is in progress.") }

// findGatewayChat needs no workspace, unlike findChat.
func (s *Server) findGatewayChat(c *call) (*chat, error) { return s.chats.find(c, "chat", false) }

// input is the content of a message. A repeated idempotency key must come with the same input.
type input struct {
	message, model string
	strictModel    bool
	attachments    []*attachment
}

func (in input) equals(other input) bool {
	return in.message == other.message && in.model == other.model && in.strictModel == other.strictModel &&
		slices.Equal(in.attachments, other.attachments)
}

type accepted struct {
	input  input
	turnID string
}

func (s *Server) readInput(c *call, ch *chat) (input, error) {
	var in input
	f, err := c.form()
	if err != nil {
		return in, err
	}
	f.require("message")
	f.text("message", unlimited, &in.message)
	switch {
	case s.hasNewerGateway():
		f.text("model", maxName, &in.model)
		f.boolean("strict_model", &in.strictModel)
		in.attachments = readAttachmentIDs(f, ch)
	case s.quirks.TurnModelIgnored || s.quirks.OlderGateway:
		f.value("model")
		f.value("strict_model")
	}
	return in, f.err()
}

func (s *Server) sendMessage(c *call, ch *chat) (*reply, error) {
	in, err := s.readInput(c, ch)
	if err != nil {
		return nil, err
	}
	var key string
	if len(in.attachments) > 0 {
		key, err = c.requiredIdempotencyKey()
	} else if s.hasNewerGateway() { // an older one ignores the header
		key, err = c.idempotencyKey()
	}
	if err != nil {
		return nil, err
	}
	first, repeated := ch.accepted[key]
	switch {
	case repeated && !first.input.equals(in):
		return nil, idempotencyConflict()
	case repeated:
	case ch.active != nil:
		return nil, turnInProgress()
	case in.model != "" && !s.hasModel(in.model):
		return nil, unprocessable("unknown_model", "The model is not in the catalog.")
	default:
		if err := s.payForTurn(c.key); err != nil {
			return nil, err
		}
		if first = (accepted{in, s.startTurn(c, ch, in).id}); key != "" {
			ch.accepted[key] = first
		}
	}
	message := Message{
		ChatID: ch.id, TurnID: first.turnID, Text: in.message, Model: in.model, StrictModel: in.strictModel,
		IdempotencyKey: key, Repeated: repeated, AfterPing: ch.hasPingedListener(),
	}
	view := fields{"status": "accepted", "turn_id": first.turnID}
	var ids []string
	for _, a := range in.attachments {
		ids, message.Attachments = append(ids, a.id), append(message.Attachments, a.Upload)
		view["attachment_ids"] = ids
	}
	s.history.Messages = append(s.history.Messages, message)
	return bare(http.StatusAccepted, view), nil
}

func (s *Server) startTurn(c *call, ch *chat, in input) *turn {
	orchestrator := ch.team.orchestrator
	var fileNames []string
	for _, a := range in.attachments {
		fileNames = append(fileNames, a.Name)
	}
	t := &turn{
		record: s.newRecord("cmpl", c), server: s, chat: ch, keyID: c.key.id, message: in.message,
		script: s.scriptFor(ch, in.message),
		model:  cmp.Or(in.model, orchestrator.modelOr(OrchestratorModel)),
		quotes: map[string]string{"message": in.message, "attachments": strings.Join(fileNames, ", ")},
		calls:  map[string]*toolCall{},
	}
	ch.active, ch.hasContext, ch.dead = t, true, false
	ch.turns = append(ch.turns, t)
	c.project.turns = append(c.project.turns, t)
	t.begin(in.attachments)
	return t
}

func (s *Server) cancelTurn(_ *call, ch *chat) (*reply, error) {
	if ch.active == nil {
		return nil, noTurnInProgress()
	}
	ch.active.cancel()
	s.history.Cancelled = append(s.history.Cancelled, ch.active.id)
	return bare(http.StatusAccepted, fields{"turn_id": ch.active.id}), nil
}

func (s *Server) steerTurn(c *call, ch *chat) (*reply, error) {
	f, err := c.form()
	if err != nil {
		return nil, err
	}
	var text string
	var target *string
	f.require("text")
	f.text("text", unlimited, &text)
	if f.nullableText("target_agent_id", maxName, &target); target != nil && !instanceIDPattern.MatchString(*target) {
		f.refuse("target_agent_id", "must be the id of an agent instance")
	}
	if err := f.err(); err != nil {
		return nil, err
	}
	if ch.active == nil {
		return nil, noTurnInProgress()
	}
	payload := fields{"turn_id": ch.active.id, "text": text}
	if target != nil {
		payload["target_agent_id"] = target
	}
	ch.active.emit(nil, "turn.steered", payload)
	return bare(http.StatusAccepted, fields{"turn_id": ch.active.id}), nil
}

func (s *Server) resolveTool(c *call, ch *chat) (*reply, error) {
	f, err := c.form()
	if err != nil {
		return nil, err
	}
	answer := ToolOutput{ChatID: ch.id}
	f.require("call_id", "output")
	f.text("call_id", 64, &answer.CallID)
	if f.text("output", unlimited, &answer.Output); len(answer.Output) > maxToolOutputBytes {
		f.refuse("output", "must not be larger than 128 KiB")
	}
	f.boolean("is_error", &answer.IsError)
	if err := f.err(); err != nil {
		return nil, err
	}
	if ch.active == nil || ch.active.calls[answer.CallID] == nil {
		return nil, notFound("Tool call")
	}
	pending := ch.active.calls[answer.CallID]
	if pending.outcome != "" {
		return nil, conflict(pending.outcome, "The tool call is closed.")
	}
	answer.Tool = pending.tool
	s.history.ToolOutputs = append(s.history.ToolOutputs, answer)
	ch.active.resolve(pending, "tool_already_resolved", answer.Output, answer.IsError)
	return noContent(), nil
}

// resolveApproval never succeeds: Envai declares approvals but asks for none.
func (s *Server) resolveApproval(c *call, _ *chat) (*reply, error) {
	f, err := c.form()
	if err != nil {
		return nil, err
	}
	f.require("approval_id", "approve")
	f.text("approval_id", maxName, new(string))
	f.boolean("approve", new(bool))
	f.nullableText("reason", unlimited, new(*string))
	return nil, cmp.Or(f.err(), error(failure(http.StatusConflict, "No approval is pending.")))
}

func (s *Server) forkChat(c *call, source *chat) (*reply, error) {
	id, err := s.soleField(c, "destination_chat_id")
	if err != nil {
		return nil, err
	}
	destination := source.workspace.chats[id]
	switch {
	case source.active != nil:
		return nil, turnInProgress()
	case destination == nil || destination == source || destination.hasContext:
		return nil, unprocessable("invalid_fork_destination", "The destination must be another, empty chat of the workspace.")
	}
	destination.hasContext = source.hasContext
	return bare(http.StatusOK, fields{"source_chat_id": source.id, "destination_chat_id": id}), nil
}

func (s *Server) restoreChat(c *call, ch *chat) (*reply, error) {
	f, err := c.form()
	if err != nil {
		return nil, err
	}
	var kinds []string
	f.objects("orchestrator_context", func(item *form) {
		var kind string
		item.require("kind", "content")
		item.oneOf("kind", &kind, "compacted", "assistant")
		typed[string](item, "content", "a string")
		item.nullableText("turn_id", maxName, new(*string))
		item.refuseUnknown()
		kinds = append(kinds, kind)
	})
	switch {
	case f.err() != nil || slices.Index(kinds, "compacted") != 0:
		return nil, unprocessable("invalid_orchestrator_context", "The context must be valid entries, the first one compacted.")
	case ch.active != nil:
		return nil, turnInProgress()
	}
	ch.hasContext = true
	return bare(http.StatusOK, fields{"status": "restored", "turn_id": nil}), nil
}
