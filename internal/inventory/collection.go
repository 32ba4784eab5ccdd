package inventory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"terraform-provider-envai/internal/envaiclient"
)

// ErrGone means that Envai confirmed that an object does not exist. No other failure is reported as ErrGone.
var ErrGone = errors.New("the object does not exist")

// ErrEnded wraps ErrGone. The server still shows the object, but as revoked or withdrawn.
var ErrEnded = fmt.Errorf("%w any more", ErrGone)

// ErrExpired wraps ErrEnded. The object reached its expiry date, which is not drift.
var ErrExpired = fmt.Errorf("%w, because it has expired", ErrEnded)

// maxDirectReads is how many objects of a kind are read one by one. After that the run fetches the
// whole list, which in a large project is a large download.
const maxDirectReads = 5

// endpoints describes the API calls for one kind of object.
type endpoints[T any] struct {
	list  func(context.Context) ([]T, error)               // nil if the API has no list; then name must equal key
	get   func(ctx context.Context, key string) (T, error) // nil if the API has no such call; may return ErrGone
	key   func(T) string                                   // the id, name or path that the API uses
	name  func(T) string                                   // identifies the object before it has a key
	ended func(T) bool                                     // optional: still returned, but revoked or withdrawn
	// expired is optional. It reports whether an object that the API still returns has expired.
	expired func(T) bool

	uniqueNames bool
	// confirmReachable, if set, checks that the API and the project answer. Without that check a 404
	// is not trusted, because a proxy may send every request to the wrong route.
	confirmReachable func(context.Context) error
}

// Collection caches one kind of object for one run.
type Collection[T any] struct {
	endpoints[T]
	stateKeys

	listing sync.Mutex // held while the list is fetched, so that callers share it
	naming  sync.Map   // name to *sync.Mutex, held while an object of that name is created

	mu          sync.Mutex
	clock       sequence
	listedAt    sequence // when the newest list was requested; zero if there is none
	listErr     error
	directReads int
	entries     map[string]entry[T]
	keysByName  map[string]map[string]bool // by lower-case name; may include renamed or deleted objects
}

// A sequence number orders the reads and writes of a run, so that a slow reply never replaces a newer one.
type sequence uint64

type entry[T any] struct {
	object T
	absent bool
	at     sequence
}

func newCollection[T any](api endpoints[T]) *Collection[T] {
	return &Collection[T]{endpoints: api, entries: map[string]entry[T]{}, keysByName: map[string]map[string]bool{}}
}

// Get returns an object, from the cache if possible, or ErrGone.
func (c *Collection[T]) Get(ctx context.Context, key string) (T, error) {
	object, err := c.lookupOrFetch(ctx, key)
	return object, c.confirmAbsence(ctx, err)
}

// Fetch returns an object as it is on the server now, or ErrGone.
func (c *Collection[T]) Fetch(ctx context.Context, key string) (T, error) {
	object, err := c.fetch(ctx, key)
	return object, c.confirmAbsence(ctx, err)
}

// confirmAbsence checks an ErrGone that came from a 404. If the API itself is unreachable, it
// returns that error instead.
func (c *Collection[T]) confirmAbsence(ctx context.Context, err error) error {
	if !errors.Is(err, ErrGone) || errors.Is(err, ErrEnded) || c.get == nil || c.confirmReachable == nil {
		return err
	}
	return cmp.Or(c.confirmReachable(ctx), err)
}

func (c *Collection[T]) lookupOrFetch(ctx context.Context, key string) (T, error) {
	if c.list == nil {
		return c.fetch(ctx, key)
	}
	if known, ok := c.lookup(key); ok {
		return c.objectOf(known)
	}
	if c.get != nil && c.takeDirectRead() {
		return c.fetch(ctx, key)
	}

	// If the list is too large or answers 404, read the single object instead.
	if err := c.ensureListed(ctx, 0); err != nil && !envaiclient.IsNotFound(err) && !envaiclient.IsTooLarge(err) {
		var none T
		return none, err
	}
	if known, ok := c.lookup(key); ok {
		return c.objectOf(known)
	}
	return c.fetch(ctx, key)
}

func (c *Collection[T]) fetch(ctx context.Context, key string) (T, error) {
	var none T
	requestedAt := c.nextSequence()
	if c.get == nil {
		if err := c.ensureListed(ctx, requestedAt); err != nil {
			return none, err
		}
		known, ok := c.lookup(key)
		if !ok {
			return none, ErrGone
		}
		return c.objectOf(known)
	}

	object, err := c.get(ctx, key)
	if err != nil && !envaiclient.IsNotFound(err) && !errors.Is(err, ErrGone) {
		return none, err
	}
	found := entry[T]{object: object, absent: err != nil, at: requestedAt}
	c.cache(key, found)
	return c.objectOf(found)
}

// All returns every object, from the cache if possible, sorted by name and then by key. Revoked API
// keys are included.
func (c *Collection[T]) All(ctx context.Context) ([]T, error) { return c.allSince(ctx, 0, nil) }

// FetchAll is like All, but always reads a new list from the server.
func (c *Collection[T]) FetchAll(ctx context.Context) ([]T, error) {
	return c.allSince(ctx, c.nextSequence(), nil)
}

// Matching is like All, but copies and sorts only the objects that match. The function must not use
// the collection.
func (c *Collection[T]) Matching(ctx context.Context, matches func(T) bool) ([]T, error) {
	return c.allSince(ctx, 0, matches)
}

func (c *Collection[T]) allSince(ctx context.Context, since sequence, matches func(T) bool) ([]T, error) {
	if err := c.ensureListed(ctx, since); err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	objects := []T{}
	for _, known := range c.entries {
		if !known.absent && (matches == nil || matches(known.object)) {
			objects = append(objects, known.object)
		}
	}
	slices.SortFunc(objects, func(a, b T) int {
		return cmp.Or(strings.Compare(c.name(a), c.name(b)), strings.Compare(c.key(a), c.key(b)))
	})
	return objects, nil
}

// Expire clears the cache. Call it after a write that changes objects of this kind as a side effect.
func (c *Collection[T]) Expire() {
	c.listing.Lock()
	defer c.listing.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.listedAt = 0
	clear(c.entries)
}

// ensureListed fetches the list, unless the cached one was requested after since.
func (c *Collection[T]) ensureListed(ctx context.Context, since sequence) error {
	c.listing.Lock()
	defer c.listing.Unlock()
	c.mu.Lock()
	listedAt, listErr := c.listedAt, c.listErr
	c.mu.Unlock()
	if listedAt > since {
		return nil
	}
	if listErr != nil && (since == 0 || envaiclient.IsTooLarge(listErr)) {
		return listErr // the client has already retried; do not repeat that wait for every object
	}

	requestedAt := c.nextSequence()
	objects, err := c.list(ctx)

	c.mu.Lock()
	defer c.mu.Unlock()
	if ctx.Err() == nil {
		c.listErr = err
	}
	if err != nil {
		return err
	}
	c.listedAt = requestedAt
	maps.DeleteFunc(c.entries, func(_ string, known entry[T]) bool { return known.at < requestedAt })
	for _, object := range objects {
		c.cacheLocked(c.key(object), entry[T]{object: object, at: requestedAt})
	}
	return nil
}

func (c *Collection[T]) takeDirectRead() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.directReads++
	return c.directReads <= maxDirectReads
}

func (c *Collection[T]) nextSequence() sequence {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.clock++
	return c.clock
}

func (c *Collection[T]) lookup(key string) (entry[T], bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	known, ok := c.entries[key]
	return known, ok
}

func (c *Collection[T]) cache(key string, update entry[T]) {
	if !update.absent {
		key = c.key(update.object) // the server accepts an id in either case
	}
	if c.list == nil {
		update = entry[T]{absent: update.absent, at: update.at} // Get always reads these again, so keep only whether it exists
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cacheLocked(key, update)
}

func (c *Collection[T]) cacheLocked(key string, update entry[T]) {
	if update.at < c.entries[key].at {
		return
	}
	c.entries[key] = update
	if update.absent || c.list == nil {
		return
	}
	name := foldName(c.name(update.object))
	if c.keysByName[name] == nil {
		c.keysByName[name] = map[string]bool{}
	}
	c.keysByName[name][key] = true
}

func (c *Collection[T]) objectOf(known entry[T]) (T, error) {
	var none T
	switch {
	case known.absent:
		return none, ErrGone
	case c.ended != nil && c.ended(known.object):
		return none, ErrEnded
	case c.expired != nil && c.expired(known.object):
		return none, ErrExpired
	}
	return known.object, nil
}
