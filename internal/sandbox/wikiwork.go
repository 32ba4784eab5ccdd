package sandbox

import (
	"cmp"
	"time"
)

// workTick is how long a unit of the wiki's background work takes.
const workTick = 5 * time.Millisecond

// work calls step in the background, with the lock held, until step returns a wait of zero.
func (s *Server) work(step func() (wait time.Duration)) {
	go func() {
		for wait := workTick; wait > 0 && sleep(s.lifetime, wait) == nil; {
			s.locked(func() { wait = step() })
		}
	}()
}

// WikiStage is a piece of background work on a source.
type WikiStage int

const (
	// Conversion follows an upload.
	Conversion WikiStage = iota
	// Indexing is done by an inbox run.
	Indexing
	// Removal is done by an outbox run.
	Removal
)

// WikiFault fails or stalls one stage, until ClearFaults.
type WikiFault struct {
	Stage WikiStage
	// Name is the uploaded file's name. Empty matches every source.
	Name string
	// Code is the error code, provider_limit_exceeded by default.
	Code string
	// Recoverable makes the server retry a failed conversion after a short time.
	Recoverable bool
	// Stall keeps the work running rather than failing it.
	Stall bool
	// Times, unless zero, limits the number of failures.
	Times int
}

type armedWikiFault struct {
	WikiFault
	fired int
}

// InjectWiki arms a fault in the wiki's background work.
func (s *Server) InjectWiki(fault WikiFault) {
	fault.Code = cmp.Or(fault.Code, "provider_limit_exceeded")
	s.locked(func() { s.wikiFaults = append(s.wikiFaults, &armedWikiFault{WikiFault: fault}) })
}

func (s *Server) wikiFaultFor(stage WikiStage, src *source) *WikiFault {
	for _, f := range s.wikiFaults {
		if f.Stage == stage && (f.Name == "" || f.Name == src.Name) && (f.Times == 0 || f.fired < f.Times) {
			f.fired++
			return &f.WikiFault
		}
	}
	return nil
}
