package sandbox

import (
	"net/http"
	"slices"
	"strconv"
	"time"
)

var inactiveBilling = fields{"status": "inactive"}

func money(usd float64) fields {
	return fields{"currency": "USD", "amount": strconv.FormatFloat(usd, 'f', 8, 64)}
}

// usageCost is pending when the cost is not known.
func (s *Server) usageCost(usd *float64) fields {
	view := fields{
		"status": "pending", "basis": "none", "scope_status": "open", "revision": 1, "as_of": s.timestamp(s.now()),
		"invocation_count": 1, "pending_invocation_count": 1, "totals": nil, "priced_subtotals": []fields{},
	}
	if usd != nil {
		view["status"], view["basis"], view["scope_status"], view["pending_invocation_count"] = "complete", "reported", "closed", 0
		view["totals"], view["priced_subtotals"] = []fields{money(*usd)}, []fields{money(*usd)}
	}
	return view
}

// outcomes gives a record's status and finish reason, by terminal event.
var outcomes = map[string]struct{ status, finishReason string }{
	"":               {"running", ""},
	"turn.completed": {"succeeded", "stop"},
	"turn.failed":    {"failed", "error"},
	"turn.cancelled": {"canceled", "canceled"},
}

func (t *turn) cost() *float64 {
	if t.terminal == "" {
		return nil
	}
	return t.usage.cost()
}

func (s *Server) completionView(c *call, t *turn) fields {
	outcome := outcomes[t.terminal]
	view := s.dated(&t.record, fields{
		"workspace_id": t.chat.workspace.id, "chat_id": t.chat.id, "team_id": t.chat.team.id, "user_id": t.project.userID,
		"status": outcome.status, "finish_reason": orNull(outcome.finishReason), "content_hash": nil,
		"model_orchestrator": t.model, "models_subagents": append([]string{}, t.subagentModels...),
		"started_at": s.timestamp(t.createdAt), "finished_at": nil, "duration_ms": nil,
		"usage": fields{}, "cost_usd": t.cost(),
	})
	if s.generation == Current {
		view["user_id"], view["project_id"], view["api_key_id"] = nil, t.project.id, t.keyID
	}
	if t.terminal != "" {
		view["finished_at"], view["duration_ms"] = s.timestamp(t.updatedAt), t.duration.Milliseconds()
		view["usage"] = fields{"prompt_tokens": t.usage.inputTokens, "completion_tokens": t.usage.outputTokens}
	} else if s.quirks.EmptyObjectAsList {
		view["usage"] = []any{}
	}
	if c.version == "3" {
		view["billing"], view["usage_cost"], view["terminal_snapshot"] = inactiveBilling, s.usageCost(t.cost()), t.snapshot
	}
	return view
}

func (s *Server) getCompletion(c *call, ch *chat) (*reply, error) {
	i := slices.IndexFunc(ch.turns, func(t *turn) bool { return t.id == c.PathValue("completion") })
	switch {
	case i < 0:
		return nil, notFound("Completion")
	case c.version == "2" && ch.turns[i].cost() == nil:
		return nil, upgradeRequired()
	}
	return data(http.StatusOK, s.completionView(c, ch.turns[i])), nil
}

func (s *Server) listCompletions(c *call, ch *chat) (*reply, error) {
	wanted, err := completionFilter(c)
	if err != nil {
		return nil, err
	}
	var turns []*turn
	for _, t := range slices.Backward(ch.turns) {
		if wanted(t) {
			turns = append(turns, t)
		}
	}
	needsVersion3 := false
	answer, err := page(c, turns, 15, func(t *turn) fields {
		needsVersion3 = needsVersion3 || t.cost() == nil
		return s.completionView(c, t)
	})
	if needsVersion3 && c.version == "2" {
		return nil, upgradeRequired()
	}
	return answer, err
}

func completionFilter(c *call) (func(*turn) bool, error) {
	status, model := c.URL.Query().Get("status"), c.URL.Query().Get("model_orchestrator")
	if !slices.Contains([]string{"", "running", "succeeded", "failed", "canceled"}, status) {
		return nil, invalid("status", "The status must be one of running, succeeded, failed, canceled.")
	}
	from, err := c.queryTime("started_at[from]", time.RFC3339, time.Time{})
	if err != nil {
		return nil, err
	}
	to, err := c.queryTime("started_at[to]", time.RFC3339, time.Time{})
	return func(t *turn) bool {
		started := t.createdAt.Truncate(time.Second)
		return (status == "" || status == outcomes[t.terminal].status) && (model == "" || model == t.model) &&
			!started.Before(from) && (to.IsZero() || !started.After(to))
	}, err
}

func (c *call) queryTime(name, layout string, fallback time.Time) (time.Time, error) {
	if !c.URL.Query().Has(name) {
		return fallback, nil
	}
	t, err := time.Parse(layout, c.URL.Query().Get(name))
	if err != nil {
		return t, invalid(name, "The "+name+" field must have the form "+layout+".")
	}
	return t, nil
}
