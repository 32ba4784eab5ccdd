package sandbox

import (
	"encoding/json"
	"net/http"
)

type workspace struct {
	record
	name     string
	metadata json.RawMessage
	chats    map[string]*chat
	files    *node
	wiki     *wiki
}

func (s *Server) workspaceView(w *workspace) fields {
	return s.owned(&w.record, fields{"name": w.name, "metadata": w.metadata})
}

func (s *Server) findWorkspace(c *call) (*workspace, error) {
	return s.workspaces.find(c, "workspace", s.generation == Older && s.quirks.ForeignForbidden)
}

func (s *Server) listWorkspaces(c *call) (*reply, error) {
	return unordered(s, s.workspaces.of(c.project), s.workspaceView)
}

func (s *Server) getWorkspace(_ *call, w *workspace) (*reply, error) {
	return data(http.StatusOK, s.workspaceView(w)), nil
}

func (s *Server) createWorkspace(c *call) (*reply, error) {
	w := &workspace{
		record: s.newRecord("wsp", c), metadata: json.RawMessage("[]"),
		chats: map[string]*chat{}, files: s.newFileTree(), wiki: newWiki(),
	}
	return s.saveWorkspace(c, w, http.StatusCreated, "name")
}

func (s *Server) updateWorkspace(c *call, w *workspace) (*reply, error) {
	return s.saveWorkspace(c, w, http.StatusOK)
}

func (s *Server) saveWorkspace(c *call, w *workspace, status int, required ...string) (*reply, error) {
	f, err := s.cleanForm(c)
	if err != nil {
		return nil, err
	}
	next := *w
	f.require(required...)
	f.text("name", maxName, &next.name)
	if metadata, sent := f.value("metadata"); sent {
		switch metadata.(type) {
		case object, []any:
			next.metadata = s.quirks.stored(metadata)
		default:
			f.refuse("metadata", "must be an object or a list")
		}
	}
	if err := f.err(); err != nil {
		return nil, err
	}
	next.updatedAt = s.now()
	*w = next
	s.workspaces.add(w)
	return data(status, s.workspaceView(w)), nil
}

func (s *Server) deleteWorkspace(_ *call, w *workspace) (*reply, error) {
	for _, ch := range w.chats {
		if err := s.refuseBusy(ch); err != nil {
			return nil, err
		}
	}
	for _, ch := range w.chats {
		s.removeChat(ch)
	}
	s.workspaces.remove(w)
	return s.cleanup("workspace", w.id), nil
}

// cleanup is the answer to a delete whose purge is asynchronous.
func (s *Server) cleanup(resourceType, id string) *reply {
	return data(http.StatusOK, fields{
		"resource_type": resourceType,
		"resource_id":   id,
		"cleanup": []fields{{
			"id": s.newID("cln"), "kind": resourceType + "_purge", "status": "pending", "attempts": 0,
			"deadline_at": s.timestamp(s.now().Add(day)), "started_at": nil, "finished_at": nil, "last_error_code": nil,
		}},
	})
}
