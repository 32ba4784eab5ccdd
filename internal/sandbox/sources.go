package sandbox

import (
	"cmp"
	"net/http"
	"slices"
	"time"
)

// The lifecycle of a wiki source.
const (
	uploaded = "uploaded"
	inbox    = "inbox"
	raw      = "raw"
	outbox   = "outbox"
	deleted  = "deleted"
)

// WikiSource is a source as the server holds it. The API has no call that lists them all.
type WikiSource struct {
	ID string
	// Lifecycle is uploaded, inbox, raw, outbox or deleted.
	Lifecycle      string
	IdempotencyKey string
	Upload
}

// Live reports whether the source has not been withdrawn.
func (w WikiSource) Live() bool { return w.Lifecycle != outbox && w.Lifecycle != deleted }

// WikiSources lists every source that was ever uploaded to a workspace, oldest first.
func (s *Server) WikiSources(workspaceID string) []WikiSource {
	s.mu.Lock()
	defer s.mu.Unlock()
	var sources []WikiSource
	if w, ok := s.workspaces.rows[workspaceID]; ok {
		for _, src := range w.wiki.sources {
			sources = append(sources, src.WikiSource)
		}
	}
	return sources
}

type wiki struct {
	sources         []*source
	byID, byKey     map[string]*source
	runs            []*run
	waiting         []*run // the first one is running
	catalogRevision int
}

func newWiki() *wiki { return &wiki{byID: map[string]*source{}, byKey: map[string]*source{}} }

type source struct {
	WikiSource
	revision   int
	conversion fields
	indexing   string
	createdAt  time.Time
}

func (src *source) rawPath() string { return "raw/" + src.ID + ".md" }

func (src *source) move(lifecycle, indexing string) {
	src.Lifecycle, src.indexing = lifecycle, indexing
	src.revision++
}

func (src *source) summary() fields {
	return fields{
		"file_id": src.ID, "original_name": src.Name, "mime_type": src.mimeType(), "byte_size": src.Size,
		"lifecycle": src.Lifecycle, "source_revision": src.revision, "canonical_raw_path": src.rawPath(),
		"conversion": src.conversion, "indexing": fields{"status": src.indexing},
	}
}

func (s *Server) sourceReply(c *call, status int, w *workspace, src *source) *reply {
	view := src.summary()
	view["workspace_id"], view["billing"], view["usage_cost"] = w.id, inactiveBilling, s.usageCost(nil)
	view["status_url"] = "http://" + c.Host + apiPrefix + "/workspaces/" + w.id + "/files/sources/" + src.ID
	return data(status, view)
}

// sourceListing is the wiki_sources of /wiki/raw, or of /wiki/outbox.
func (s *Server) sourceListing(w *workspace, withdrawn bool) []fields {
	listed := slices.DeleteFunc(slices.Clone(w.wiki.sources), func(src *source) bool {
		if withdrawn {
			return src.Lifecycle != outbox
		}
		return !src.Live() || src.Lifecycle != raw && s.quirks.PendingSourcesUnlisted
	})
	return views(listed, func(src *source) fields {
		view := src.summary()
		view["id"], view["kind"], view["name"], view["path"] = src.ID, "source", src.Name, nil
		view["status"], view["revision"] = src.Lifecycle, src.revision
		view["error_code"], view["recoverable"] = src.conversion["error_code"], src.conversion["recoverable"] == true
		view["created_at"], view["updated_at"] = s.timestamp(src.createdAt), nil
		if src.Lifecycle == raw {
			view["path"] = "wiki/" + src.rawPath()
		}
		return view
	})
}

func (c *call) requiredIdempotencyKey() (string, error) {
	key, err := c.idempotencyKey()
	if err == nil && key == "" {
		return "", invalid("Idempotency-Key", "The Idempotency-Key header is required.")
	}
	return key, err
}

func (s *Server) uploadSource(c *call) (*reply, error) {
	upload, uploadErr := readUpload(c)
	key, keyErr := c.requiredIdempotencyKey()

	s.mu.Lock()
	defer s.mu.Unlock()
	w, err := s.findWorkspace(c)
	if err := cmp.Or(err, keyErr, uploadErr); err != nil {
		return nil, err
	}
	src, repeated := w.wiki.byKey[key]
	switch {
	case upload.Processing != "" && !s.hasWikiOriginals():
		return nil, invalid("processing", "The processing field is prohibited.")
	case repeated && src.Upload != upload:
		return nil, idempotencyConflict()
	case !repeated: // A repeat gets the first source, even one that has been withdrawn.
		src = s.addSource(w, WikiSource{ID: s.newID("wsrc"), Lifecycle: uploaded, IdempotencyKey: key, Upload: upload})
	}
	return s.sourceReply(c, http.StatusAccepted, w, src), nil
}

func (s *Server) addSource(w *workspace, facts WikiSource) *source {
	src := &source{WikiSource: facts, revision: 1, conversion: fields{"status": "queued"}, indexing: "pending_conversion", createdAt: s.now()}
	w.wiki.sources = append(w.wiki.sources, src)
	w.wiki.byID[src.ID], w.wiki.byKey[src.IdempotencyKey] = src, src
	if src.Processing == "original" {
		src.Lifecycle, src.conversion, src.indexing = inbox, fields{"status": "not_required"}, "pending"
	} else {
		s.work(func() time.Duration { return s.convert(src) })
	}
	return src
}

// convert makes one attempt to convert a source. It returns the wait before the next attempt, or zero.
func (s *Server) convert(src *source) time.Duration {
	if !src.Live() {
		return 0
	}
	switch fault := s.wikiFaultFor(Conversion, src); {
	case fault == nil:
		src.conversion = fields{"status": "completed"}
		src.move(inbox, "pending")
	case fault.Stall:
		src.conversion = fields{"status": "running"}
		return workTick
	default:
		src.conversion = fields{"status": "failed", "error_code": fault.Code, "recoverable": fault.Recoverable, "next_retry_at": nil}
		if src.indexing = "failed"; fault.Recoverable {
			src.conversion["next_retry_at"] = s.timestamp(s.now().Add(quirkDelay))
			return quirkDelay
		}
	}
	return 0
}

func (s *Server) findSource(w *workspace, id string) (*source, error) {
	src, ok := w.wiki.byID[id]
	if !ok || src.Lifecycle == deleted && s.quirks.TombstonesExpire {
		return nil, notFound("Source")
	}
	return src, nil
}

func (s *Server) getSource(c *call, w *workspace) (*reply, error) {
	src, err := s.findSource(w, c.PathValue("source"))
	if err != nil {
		return nil, err
	}
	return s.sourceReply(c, http.StatusOK, w, src), nil
}

func (s *Server) withdrawSource(c *call, w *workspace) (*reply, error) {
	id, err := s.soleField(c, "file_id")
	if err != nil {
		return nil, err
	}
	src, err := s.findSource(w, id)
	switch {
	case err != nil:
		return nil, err
	case src.Live():
		if src.Lifecycle == raw {
			w.files.unlink("/wiki/" + src.rawPath())
			w.wiki.catalogRevision++
		}
		src.move(outbox, "withdrawn")
	case s.quirks.WithdrawTwiceConflict:
		return nil, failure(http.StatusConflict, "The source has already been withdrawn.")
	}
	return s.sourceReply(c, http.StatusOK, w, src), nil
}
