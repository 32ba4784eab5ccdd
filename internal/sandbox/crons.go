package sandbox

import (
	"net/http"
	"slices"
	"time"
)

const (
	cronActive    = "active"
	cronCompleted = "completed"

	cronInterval = time.Hour
	cronLifetime = 30 * day
)

// cron is a prompt that an agent has scheduled. The sandbox lists it and never runs it.
type cron struct {
	record
	prompt string
}

func (cr *cron) until() time.Time { return cr.createdAt.Add(cronLifetime) }

func (s *Server) cronStatus(cr *cron) string {
	if s.now().After(cr.until()) {
		return cronCompleted
	}
	return cronActive
}

// refuseBusy returns the 409 for deleting a chat that has a running turn or an active cron.
func (s *Server) refuseBusy(ch *chat) error {
	switch {
	case ch.active != nil:
		return turnInProgress()
	case slices.ContainsFunc(ch.crons, func(cr *cron) bool { return s.cronStatus(cr) == cronActive }):
		return conflict("active_cron", "A cron is active.")
	}
	return nil
}

func (s *Server) cronView(ch *chat, cr *cron) fields {
	view := fields{
		"workspace_id": ch.workspace.id, "origin_chat_id": ch.id, "team_id": ch.team.id, "status": s.cronStatus(cr),
		"prompt": "", "target_mode": "same_chat", "interval_minutes": int(cronInterval.Minutes()), "daily_at": nil, "timezone": nil,
		"start_at": s.timestamp(cr.createdAt.Add(cronInterval)), "repeat_count": nil, "next_due_at": nil,
		"until": s.timestamp(cr.until()), "max_until": s.timestamp(cr.until()), "scheduled_count": 0, "delivery_count": 0,
	}
	if s.cronStatus(cr) == cronActive {
		elapsed := s.now().Sub(cr.createdAt).Truncate(cronInterval)
		view["prompt"], view["next_due_at"] = cr.prompt, s.timestamp(cr.createdAt.Add(elapsed+cronInterval))
	}
	return s.dated(&cr.record, view)
}

func (s *Server) listCrons(c *call, w *workspace) (*reply, error) {
	status, chatID := c.URL.Query().Get("status"), c.URL.Query().Get("origin_chat_id")
	if !slices.Contains([]string{"", cronActive, cronCompleted}, status) {
		return nil, invalid("status", "The status field must be active or completed.")
	}
	var listed []*cron
	origins := map[*cron]*chat{}
	for _, ch := range w.chats {
		for _, cr := range ch.crons {
			if (status == "" || status == s.cronStatus(cr)) && (chatID == "" || chatID == ch.id) {
				listed, origins[cr] = append(listed, cr), ch
			}
		}
	}
	return data(http.StatusOK, views(oldestFirst(listed), func(cr *cron) fields { return s.cronView(origins[cr], cr) })), nil
}

func (s *Server) deleteCron(c *call, w *workspace) (*reply, error) {
	for _, ch := range w.chats {
		if i := slices.IndexFunc(ch.crons, func(cr *cron) bool { return cr.id == c.PathValue("cron") }); i >= 0 {
			ch.crons = slices.Delete(ch.crons, i, i+1)
			return noContent(), nil
		}
	}
	return nil, notFound("Cron")
}
