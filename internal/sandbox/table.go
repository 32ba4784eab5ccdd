package sandbox

import (
	"net/http"
	"slices"
	"strings"
	"time"
)

// record is what every stored object has.
type record struct {
	id        string
	project   *project // nil for what is not inside a project
	createdBy string   // a user id, if a signed-in person made it
	createdAt time.Time
	updatedAt time.Time
}

func (r *record) base() *record { return r }

func (s *Server) newRecord(prefix string, c *call) record {
	now := s.now()
	r := record{id: s.newID(prefix), project: c.project, createdAt: now, updatedAt: now}
	if c.person != nil {
		r.createdBy = c.person.id
	}
	return r
}

// dated adds a record's id and times to its view.
func (s *Server) dated(r *record, view fields) fields {
	view["id"], view["created_at"], view["updated_at"] = r.id, s.timestamp(r.createdAt), s.timestamp(r.updatedAt)
	return view
}

// owned is like dated, and also adds the owner fields of the server's API generation.
func (s *Server) owned(r *record, view fields) fields {
	if s.generation == Older {
		view["user_id"] = r.project.userID
	} else {
		view["project_id"], view["created_by_user_id"] = r.project.id, orNull(r.createdBy)
	}
	return s.dated(r, view)
}

type row interface {
	comparable
	base() *record
}

// table holds the objects of one kind, for all projects. Its zero value is empty.
type table[T row] struct {
	rows map[string]T
	// names groups rows by lower-case name, so that either reading of "unique" is one look-up.
	names map[nameKey]map[string]T
	named map[string]string // by id
}

type nameKey struct {
	project *project
	folded  string
}

func (t *table[T]) add(row T) {
	if t.rows == nil {
		*t = table[T]{map[string]T{}, map[nameKey]map[string]T{}, map[string]string{}}
	}
	t.rows[row.base().id] = row
}

// put adds or renames a row whose name is unique in its project.
func (t *table[T]) put(row T, name string) {
	t.remove(row)
	t.add(row)
	key := nameKey{row.base().project, strings.ToLower(name)}
	if t.names[key] == nil {
		t.names[key] = map[string]T{}
	}
	t.names[key][name], t.named[row.base().id] = row, name
}

func (t *table[T]) remove(row T) {
	r := row.base()
	if name, ok := t.named[r.id]; ok {
		key := nameKey{r.project, strings.ToLower(name)}
		if delete(t.names[key], name); len(t.names[key]) == 0 {
			delete(t.names, key)
		}
	}
	delete(t.named, r.id)
	delete(t.rows, r.id)
}

func (t *table[T]) removeAll(p *project) {
	for _, row := range t.of(p) {
		t.remove(row)
	}
}

// projectOf returns nil if no row has the id.
func (t *table[T]) projectOf(id string) *project {
	if row, ok := t.rows[id]; ok {
		return row.base().project
	}
	return nil
}

func (t *table[T]) byName(p *project, name string) (T, bool) {
	row, ok := t.names[nameKey{p, strings.ToLower(name)}][name]
	return row, ok
}

// byID finds a row of one project.
func (t *table[T]) byID(p *project, id string) (T, bool) {
	row, ok := t.rows[id]
	return row, ok && row.base().project == p
}

// refuseTaken refuses a name that another row already has.
func (t *table[T]) refuseTaken(f *form, self T, name string, quirks Quirks) {
	for held, row := range t.names[nameKey{self.base().project, strings.ToLower(name)}] {
		if row.base().id != self.base().id && (held == name || quirks.CaseInsensitiveNames) {
			f.refuse("name", "has already been taken")
			return
		}
	}
}

// find returns the caller's row whose id is in the named segment of the request's path.
func (t *table[T]) find(c *call, segment string, forbidForeign bool) (T, error) {
	row, ok := t.rows[c.PathValue(segment)]
	switch {
	case ok && row.base().project == c.project:
		return row, nil
	case ok && forbidForeign:
		return row, forbidden("This " + segment + " belongs to someone else.")
	default:
		return row, notFound(strings.ToUpper(segment[:1]) + segment[1:])
	}
}

// of lists a project's rows, oldest first.
func (t *table[T]) of(p *project) []T {
	var rows []T
	for _, row := range t.rows {
		if row.base().project == p {
			rows = append(rows, row)
		}
	}
	return oldestFirst(rows)
}

func oldestFirst[T row](rows []T) []T {
	slices.SortFunc(rows, func(a, b T) int { return strings.Compare(a.base().id, b.base().id) })
	return rows
}

// unordered answers with a list whose order the contract does not give.
func unordered[T any](s *Server, rows []T, view func(T) fields) (*reply, error) {
	return data(http.StatusOK, views(shuffled(s, s.quirks.ShuffleLists, rows), view)), nil
}

func shuffled[T any](s *Server, shuffle bool, items []T) []T {
	if shuffle {
		items = slices.Clone(items)
		s.random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	}
	return items
}
