package sandbox

import (
	"cmp"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	maxPathLength   = 1024
	maxFileBytes    = 1 << 20
	maxFileLines    = 1000
	maxMemoryLength = 12_000
	maxEntries      = 500

	memoryFile = "/MEMORY.md"
	rawDir     = "/wiki/raw"
	outboxDir  = "/wiki/outbox"
)

var (
	managedDirs = []string{rawDir, "/wiki/artifacts", outboxDir}
	fixedDirs   = append([]string{"/", "/wiki", "/skills"}, managedDirs...)
)

// node is a file or a directory of a workspace.
type node struct {
	children   map[string]*node // nil for a file
	content    string
	modifiedAt time.Time
	source     *source // set on the Markdown of an indexed wiki source
}

func (n *node) isDir() bool { return n.children != nil }

func (s *Server) newDir() *node { return &node{children: map[string]*node{}, modifiedAt: s.now()} }

func (s *Server) newFileTree() *node {
	root := s.newDir()
	for _, dir := range fixedDirs[1:] {
		s.place(root, dir, s.newDir())
	}
	if s.quirks.MemoryFilePresent {
		s.place(root, memoryFile, &node{content: "# Memory\n", modifiedAt: s.now()})
	}
	return root
}

func segments(p string) []string {
	return strings.FieldsFunc(p, func(r rune) bool { return r == '/' })
}

// at returns the node at a path, or nil.
func (n *node) at(p string) *node {
	for _, name := range segments(p) {
		if n = n.children[name]; n == nil {
			break
		}
	}
	return n
}

// place adds a node and its missing parents, unless something is in the way.
func (s *Server) place(dir *node, p string, leaf *node) bool {
	for _, name := range segments(path.Dir(p)) {
		if dir.children[name] == nil {
			dir.children[name] = s.newDir()
		}
		if dir = dir.children[name]; !dir.isDir() {
			return false
		}
	}
	if p == "/" || dir.children[path.Base(p)] != nil {
		return false
	}
	dir.children[path.Base(p)] = leaf
	return true
}

func (n *node) unlink(p string) { delete(n.at(path.Dir(p)).children, path.Base(p)) }

func fileNotFound() *reply {
	return problem{Type: "file_not_found", Message: "There is no such file."}.reply(http.StatusNotFound)
}

func fileConflict(message string) *reply {
	return problem{Type: "file_conflict", Message: message}.reply(http.StatusConflict)
}

func (s *Server) checkPath(p string) error {
	if p == "/" || strings.HasPrefix(p, "/") && path.Clean(p) == p && utf8.RuneCountInString(p) <= maxPathLength &&
		!strings.Contains(p, "..") && !strings.Contains(p, `\`) && !strings.ContainsFunc(p, unicode.IsControl) {
		return nil
	}
	const message = "The path must be absolute and clean, and at most 1024 characters."
	if s.quirks.InvalidPathType {
		return problem{Type: "invalid_path", Message: message}.reply(http.StatusUnprocessableEntity)
	}
	return invalid("path", message)
}

func (s *Server) checkWritable(p string) error {
	managed := slices.ContainsFunc(managedDirs, func(dir string) bool { return strings.HasPrefix(p+"/", dir+"/") })
	if managed || s.quirks.WikiReadOnly && strings.HasPrefix(p, "/wiki/") {
		return problem{Type: "managed_wiki_namespace", Message: "The wiki manages this path."}.reply(http.StatusForbidden)
	}
	return nil
}

// queriedNode finds what the path parameter names.
func (s *Server) queriedNode(c *call, w *workspace) (string, *node, error) {
	p, _ := s.quirks.cleanInput(c.URL.Query().Get("path")).(string)
	if err := s.checkPath(p); err != nil {
		return "", nil, err
	}
	if n := w.files.at(p); n != nil {
		return p, n, nil
	}
	return "", nil, fileNotFound()
}

var textTypes = map[string]string{".md": "text/markdown", ".json": "application/json", ".csv": "text/csv"}

func (s *Server) descriptor(p string, n *node) fields {
	view := fields{
		"path": p[1:], "name": path.Base(p), "type": "directory", "size": len(n.content),
		"modified_at": s.timestamp(n.modifiedAt), "mime_type": nil,
	}
	if s.quirks.DescriptorLeadingSlash {
		view["path"] = p
	}
	if !n.isDir() {
		view["type"], view["mime_type"] = "file", cmp.Or(textTypes[path.Ext(p)], "text/plain")
	}
	if n.source != nil && s.generation == Current {
		view["wiki"] = fields{"kind": "source", "id": n.source.ID, "revision": n.source.revision, "status": "raw"}
	}
	return view
}

func (s *Server) indexFiles(c *call, w *workspace) (*reply, error) {
	p, n, err := s.queriedNode(c, w)
	if err != nil {
		return nil, err
	}
	view := s.descriptor(p, n)
	if !n.isDir() {
		view["content"] = n.content
		return data(http.StatusOK, view), nil
	}
	entries := slices.Sorted(maps.Keys(n.children))
	view["entries"] = views(entries[:min(len(entries), maxEntries)], func(name string) fields {
		return s.descriptor(path.Join(p, name), n.children[name])
	})
	if len(entries) == 0 && s.quirks.NullEntries {
		view["entries"] = nil
	}
	if s.generation == Current && (p == rawDir || p == outboxDir) {
		view["wiki_sources"] = s.sourceListing(w, p == outboxDir)
	}
	return data(http.StatusOK, view), nil
}

// readFile validates the body of a create or an update.
func (s *Server) readFile(c *call) (string, *node, error) {
	f, err := s.cleanForm(c, "content")
	if err != nil {
		return "", nil, err
	}
	var p, content string
	f.require("path", "content")
	f.text("path", unlimited, &p)
	if f.text("content", unlimited, &content) && s.quirks.TrimFileContent {
		if content = s.quirks.trim(content); content == "" {
			f.refuse("content", "must not be blank")
		}
	}
	lines := strings.Count(content, "\n") + 1
	if strings.HasSuffix(content, "\n") && !s.quirks.FinalNewlineCountsAsLine {
		lines--
	}
	if len(content) > maxFileBytes || lines > maxFileLines {
		f.refuse("content", "must not be larger than %d bytes or %d lines", maxFileBytes, maxFileLines)
	}
	if p == memoryFile {
		f.fits("content", content, maxMemoryLength)
	}
	return p, &node{content: content, modifiedAt: s.now()}, cmp.Or(f.err(), s.checkPath(p), s.checkWritable(p))
}

func (s *Server) createFile(c *call, w *workspace) (*reply, error) {
	p, file, err := s.readFile(c)
	if err != nil {
		return nil, err
	}
	if !s.place(w.files, p, file) {
		return nil, fileConflict("Something already exists at this path.")
	}
	return data(http.StatusCreated, s.descriptor(p, file)), nil
}

func (s *Server) updateFile(c *call, w *workspace) (*reply, error) {
	p, file, err := s.readFile(c)
	if err != nil {
		return nil, err
	}
	existing := w.files.at(p)
	switch {
	case existing == nil:
		return nil, fileNotFound()
	case existing.isDir():
		return nil, fileConflict("The path is a directory.")
	}
	*existing = *file
	return data(http.StatusOK, s.descriptor(p, file)), nil
}

func (s *Server) deleteFile(c *call, w *workspace) (*reply, error) {
	recursive := c.URL.Query().Get("recursive")
	if !slices.Contains([]string{"", "true", "false", "1", "0"}, recursive) {
		return nil, invalid("recursive", "The recursive field must be true or false.")
	}
	p, n, err := s.queriedNode(c, w)
	if err := cmp.Or(err, s.checkWritable(p)); err != nil {
		return nil, err
	}
	switch {
	case slices.Contains(fixedDirs, p), p == memoryFile && s.quirks.MemoryFileUndeletable:
		return nil, fileConflict("This path cannot be deleted.")
	case len(n.children) > 0 && recursive != "true" && recursive != "1":
		return nil, fileConflict("The directory is not empty.")
	}
	for {
		w.files.unlink(p)
		p = path.Dir(p)
		if s.quirks.EmptiedParentsRemain || slices.Contains(fixedDirs, p) || len(w.files.at(p).children) > 0 {
			return noContent(), nil
		}
	}
}
