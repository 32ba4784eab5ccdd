package sandbox

import (
	"net/http"
	"net/url"
	"slices"
	"time"
)

const (
	maxWaitingRuns = 20
	syncKind       = "sync"
)

var batchSizes = map[string]int{inbox: 25, outbox: 10}

// run is a wiki operation. Its webhook is never called.
type run struct {
	id, kind, key, webhookURL string
	status                    string
	phases                    []*phase
	startedAt, finishedAt     time.Time
}

// phase works through the sources whose lifecycle has its name.
type phase struct {
	name, status string
	files        []*phaseFile
	done         int
}

type phaseFile struct {
	source            *source
	status, errorCode string
}

func (p *phase) count(status string) (n int) {
	for _, file := range p.files {
		if file.status == status {
			n++
		}
	}
	return n
}

func (s *Server) runView(w *workspace, r *run) fields {
	view := fields{
		"operation_id": r.id, "workspace_id": w.id, "kind": r.kind, "status": r.status, "phase": nil,
		"started_at": s.timestamp(r.startedAt), "finished_at": s.timestamp(r.finishedAt),
		"batch_sizes": batchSizes, "billing": inactiveBilling, "usage_cost": s.usageCost(nil),
	}
	phases := fields{}
	for _, p := range r.phases {
		if p.status != "pending" {
			view["phase"] = p.name
		}
		phases[p.name] = fields{
			"status": p.status, "selected": len(p.files),
			"succeeded": p.count("succeeded"), "withdrawn": p.count("withdrawn"), "failed": p.count("failed"),
			"files": views(p.files, func(file *phaseFile) fields {
				return fields{"file_id": file.source.ID, "status": file.status, "error_code": orNull(file.errorCode)}
			}),
		}
	}
	view["phases"] = phases
	return view
}

func (s *Server) getRun(c *call, w *workspace) (*reply, error) {
	i := slices.IndexFunc(w.wiki.runs, func(r *run) bool { return r.id == c.PathValue("operation") })
	if i < 0 {
		return nil, notFound("Operation")
	}
	return data(http.StatusOK, s.runView(w, w.wiki.runs[i])), nil
}

// startRun gives the handler for one kind of run.
func (s *Server) startRun(kind string) func(*call, *workspace) (*reply, error) {
	return func(c *call, w *workspace) (*reply, error) {
		key, err := c.requiredIdempotencyKey()
		if err != nil {
			return nil, err
		}
		webhookURL, err := s.soleField(c, "webhook_url")
		if err != nil {
			return nil, err
		}
		if u, err := url.Parse(webhookURL); err != nil || u.Scheme != "https" || u.Host == "" {
			return nil, invalid("webhook_url", "The webhook_url field must be an https URL.")
		}
		r, err := s.enqueue(w, &run{id: s.newID("wop"), kind: kind, key: key, webhookURL: webhookURL, status: "queued"})
		if err != nil {
			return nil, err
		}
		return data(http.StatusAccepted, s.runView(w, r)), nil
	}
}

// enqueue gives the earlier run if the idempotency key is known.
func (s *Server) enqueue(w *workspace, r *run) (*run, error) {
	for _, first := range w.wiki.runs {
		switch {
		case first.key != r.key:
		case first.kind == r.kind && first.webhookURL == r.webhookURL:
			return first, nil
		default:
			return nil, idempotencyConflict()
		}
	}
	if len(w.wiki.waiting) > maxWaitingRuns {
		return nil, problem{Code: "wiki_queue_full", Message: "The wiki's queue is full."}.
			reply(http.StatusTooManyRequests).with("Retry-After", "30")
	}
	for _, name := range []string{inbox, outbox} {
		if r.kind == name || r.kind == syncKind {
			r.phases = append(r.phases, &phase{name: name, status: "pending"})
		}
	}
	w.wiki.runs, w.wiki.waiting = append(w.wiki.runs, r), append(w.wiki.waiting, r)
	if len(w.wiki.waiting) == 1 {
		s.workThroughRuns(w)
	}
	return r, nil
}

func (s *Server) workThroughRuns(w *workspace) {
	s.work(func() time.Duration {
		if s.advanceRun(w, w.wiki.waiting[0]) {
			w.wiki.waiting = w.wiki.waiting[1:]
		}
		return workTick * time.Duration(min(1, len(w.wiki.waiting)))
	})
}

func (s *Server) advanceRun(w *workspace, r *run) (finished bool) {
	if r.status == "queued" {
		r.status, r.startedAt = "running", s.now()
	}
	outcome := "completed"
	for _, p := range r.phases {
		switch p.status {
		case "pending", "running":
			s.advancePhase(w, p)
			return false
		case "failed":
			outcome = "failed"
		}
	}
	r.status, r.finishedAt = outcome, s.now()
	return true
}

// advancePhase does one batch.
func (s *Server) advancePhase(w *workspace, p *phase) {
	if p.status == "pending" {
		for _, src := range w.wiki.sources {
			if src.Lifecycle == p.name {
				p.files = append(p.files, &phaseFile{source: src, status: "pending"})
			}
		}
	}
	for _, file := range p.files[p.done:min(len(p.files), p.done+batchSizes[p.name])] {
		if s.process(w, p.name, file); file.status == "running" {
			break
		}
		p.done++
	}
	switch {
	case len(p.files) == 0:
		p.status = "skipped_empty"
	case p.done < len(p.files):
		p.status = "running"
	case p.count("failed") > 0:
		p.status = "failed"
	default:
		p.status = "completed"
	}
}

func (s *Server) process(w *workspace, phaseName string, file *phaseFile) {
	src, stage := file.source, Indexing
	if phaseName == outbox {
		stage = Removal
	}
	if src.Lifecycle != phaseName {
		file.status = "withdrawn"
		return
	}
	file.status = "succeeded"
	switch fault := s.wikiFaultFor(stage, src); {
	case fault != nil && fault.Stall:
		file.status = "running"
	case fault != nil:
		if file.status, file.errorCode = "failed", fault.Code; stage == Indexing {
			src.indexing = "failed"
		}
	case stage == Removal:
		src.move(deleted, "withdrawn")
	default:
		src.move(raw, "processed")
		s.place(w.files, "/wiki/"+src.rawPath(), &node{content: "# " + src.Name + "\n", modifiedAt: s.now(), source: src})
		w.wiki.catalogRevision++
	}
}
