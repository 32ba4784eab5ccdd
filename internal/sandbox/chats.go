package sandbox

import (
	"maps"
	"net/http"
	"slices"
)

type chat struct {
	record
	workspace *workspace
	team      *team
	title     *string
	crons     []*cron

	stream
	turns      []*turn
	active     *turn
	accepted   map[string]accepted // by idempotency key
	totals     usage
	hasContext bool

	attachments     []*attachment
	classifications []string // their request ids
}

func (s *Server) chatView(ch *chat) fields {
	return s.owned(&ch.record, fields{"workspace_id": ch.workspace.id, "team_id": ch.team.id, "title": ch.title})
}

func (s *Server) findChat(c *call) (*chat, error) {
	w, err := s.findWorkspace(c)
	if err != nil {
		return nil, err
	}
	if ch, ok := w.chats[c.PathValue("chat")]; ok {
		return ch, nil
	}
	return nil, notFound("Chat")
}

func (s *Server) listChats(_ *call, w *workspace) (*reply, error) {
	return unordered(s, oldestFirst(slices.Collect(maps.Values(w.chats))), s.chatView)
}

func (s *Server) getChat(_ *call, ch *chat) (*reply, error) {
	return data(http.StatusOK, s.chatView(ch)), nil
}

func (s *Server) createChat(c *call, w *workspace) (*reply, error) {
	teamID, err := s.soleField(c, "team_id")
	if err != nil {
		return nil, err
	}
	t, ok := s.teams.byID(c.project, teamID)
	if !ok {
		return nil, invalid("team_id", "The team_id field must name one of your teams.")
	}
	ch := &chat{record: s.newRecord("cht", c), workspace: w, team: t, accepted: map[string]accepted{}}
	ch.listeners = map[*listener]bool{}
	s.chats.add(ch)
	w.chats[ch.id] = ch
	t.chats++
	return data(http.StatusCreated, s.chatView(ch)), nil
}

func (s *Server) updateChat(c *call, ch *chat) (*reply, error) {
	f, err := s.cleanForm(c)
	if err != nil {
		return nil, err
	}
	title := ch.title
	f.nullableText("title", maxName, &title)
	if err := f.err(); err != nil {
		return nil, err
	}
	ch.title, ch.updatedAt = title, s.now()
	return s.getChat(c, ch)
}

func (s *Server) deleteChat(_ *call, ch *chat) (*reply, error) {
	if err := s.refuseBusy(ch); err != nil {
		return nil, err
	}
	s.removeChat(ch)
	return s.cleanup("chat", ch.id), nil
}

func (s *Server) removeChat(ch *chat) {
	ch.detach(endCleanly)
	ch.window = nil
	s.chats.remove(ch)
	delete(ch.workspace.chats, ch.id)
	ch.team.chats--
	if s.quirks.ChatCleanupBlocksTeam {
		ch.team.cleanupUntil = s.now().Add(quirkDelay)
	}
}
