package sandbox

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	atomicfile "github.com/natefinch/atomic"
)

const (
	stateFormat  = "envai-sandbox-state"
	stateVersion = 1
	// backgroundSaveInterval is how soon the work of a turn or a wiki run is saved when no request follows it.
	backgroundSaveInterval = 200 * time.Millisecond
)

// stateHeader is the first line of a state file. The rest is a snapshot.
type stateHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// SHA256 is the snapshot's. The server trusts its own objects, so it must not load damaged ones.
	SHA256 string `json:"sha256"`
}

// stateFile keeps a server's objects on disk. A nil *stateFile keeps nothing.
type stateFile struct {
	path string
	lock *flock.Flock
	// changes counts the times that the objects may have changed.
	changes atomic.Uint64

	saving sync.Mutex // guards the fields below
	saved  uint64     // the value of changes that the file is up to date with
	closed bool
}

func (f *stateFile) noteChange() {
	if f != nil {
		f.changes.Add(1)
	}
}

// openState takes the file for this server, and restores its objects. A file
// that is missing or empty has none.
func (s *Server) openState(path string) (restored bool, err error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // Saving replaces the file, and would replace a link.
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return false, errors.New("it is not a regular file")
	}
	lock := flock.New(path + ".lock")
	if free, err := lock.TryLock(); err != nil {
		return false, err
	} else if !free {
		return false, errors.New("another sandbox is using it")
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if err == nil && len(content) > 0 {
		err = s.restore(content)
	}
	if err != nil {
		_ = lock.Close()
		return false, err
	}
	s.stateFile = &stateFile{path: path, lock: lock}
	s.locked(s.resumeWork)
	return len(content) > 0, nil
}

func (s *Server) restore(content []byte) error {
	firstLine, snapshot, _ := bytes.Cut(content, []byte("\n"))
	snapshot = bytes.TrimSpace(snapshot)
	var header stateHeader
	switch err := json.Unmarshal(bytes.TrimPrefix(firstLine, []byte("\ufeff")), &header); {
	case err != nil || header.Format != stateFormat:
		return errors.New("it is not a state file of the sandbox")
	case header.Version != stateVersion:
		return fmt.Errorf("it has format version %d, and this sandbox reads version %d", header.Version, stateVersion)
	case header.SHA256 != fmt.Sprintf("%x", sha256.Sum256(snapshot)):
		return errors.New("it was cut short or edited")
	}
	wanted := s.generation
	s.generation = Current // A snapshot leaves out zero values.
	if err := restoreSnapshot(s, snapshot); err != nil {
		return err
	}
	if s.generation != wanted {
		return fmt.Errorf("it was made with -generation %s", s.generation)
	}
	return nil
}

// resumeWork deals with what was under way when the state was saved. Wiki work
// goes on. A turn fails, as it does when the real gateway restarts.
func (s *Server) resumeWork() {
	for _, ch := range s.chats.rows {
		ch.listeners = map[*listener]bool{}
		for _, t := range ch.turns {
			t.server = s
		}
		if t := ch.active; t != nil {
			t.end(errKilled)
			ch.active = nil
			ch.totals.add(t.usage)
		}
	}
	for _, w := range s.workspaces.rows {
		for _, src := range w.wiki.sources {
			if src.Lifecycle == uploaded && src.conversion["recoverable"] != false {
				s.work(func() time.Duration { return s.convert(src) })
			}
		}
		if len(w.wiki.waiting) > 0 {
			s.workThroughRuns(w)
		}
	}
}

// listenAgain tries the address that a restored server had, so that the
// variables it printed then still work. If that is taken, any port will do.
func (s *Server) listenAgain(handler http.Handler) (string, error) {
	if url, err := s.listen(strings.TrimPrefix(s.URL, "http://"), handler); err == nil {
		return url, nil
	}
	return s.listen(anyLoopbackPort, handler)
}

// keepState saves the new server, and then whatever changes in the background.
func (s *Server) keepState() error {
	s.stateFile.noteChange()
	go func() {
		for sleep(s.lifetime, backgroundSaveInterval) == nil {
			_ = s.saveState() // The next request tries again, and reports a failure.
		}
	}()
	return s.saveState()
}

// saveState returns once the file has every change made before the call.
// Requests that end at about the same time share one write.
func (s *Server) saveState() error {
	f := s.stateFile
	if f == nil {
		return nil
	}
	needed := f.changes.Load()
	f.saving.Lock()
	defer f.saving.Unlock()
	switch {
	case f.saved >= needed:
		return nil
	case f.closed:
		return errors.New("the sandbox has stopped")
	}

	s.mu.Lock()
	changes := f.changes.Load()
	snapshot, err := takeSnapshot(s)
	s.mu.Unlock()
	if err == nil {
		header := encode(stateHeader{stateFormat, stateVersion, fmt.Sprintf("%x", sha256.Sum256(snapshot))})
		err = replaceFile(f.path, fmt.Appendf(nil, "%s\n%s\n", header, snapshot))
	}
	if err != nil {
		return fmt.Errorf("the sandbox cannot save its state to %s: %w", f.path, err)
	}
	f.saved = changes
	return nil
}

// replaceFile saves all of the content or none. Its temporary file has a fixed name, so that
// the next save removes one that a kill has left, with the credentials in it.
func replaceFile(path string, content []byte) error {
	temporary := path + ".tmp"
	_ = os.Remove(temporary) // If it stays, the next line reports that.
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	_, err = file.Write(content)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return atomicfile.ReplaceFile(temporary, path)
}

func (s *Server) closeState() {
	if f := s.stateFile; f != nil {
		_ = s.saveState() // All that a reply has confirmed is saved already.
		f.saving.Lock()
		defer f.saving.Unlock()
		f.closed = true
		_ = f.lock.Close()
	}
}
