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

// ErrGone means that the server itself said an object does not exist, or no
// longer does. No other failure is ever reported as this.
var ErrGone = errors.New("the object does not exist")

// ErrEnded is the ErrGone of an object that the server still shows, as revoked or withdrawn.
var ErrEnded = fmt.Errorf("%w any more", ErrGone)

// ErrExpired is the ErrEnded of an object that ran out by itself, which is not drift.
var ErrExpired = fmt.Errorf("%w, because it has expired", ErrEnded)

// maxDirectReads is how many objects of a kind are read one by one before the run
// turns to the list, which in a large project is a large download.
const maxDirectReads = 5

// endpoints is how the API serves one kind of object.
type endpoints[T any] struct {
	list func(context.Context) ([]T, error)               // nil if the kind has none; name is then key
	get  func(ctx context.Context, key string) (T, error) // nil if the kind has none; may return ErrGone
	key  func(T) string                                   // what the API addresses an object by
	name func(T) string                                   // what is known of it before it is created
	dead func(T) bool                                     // optional: still served, but over for good
	// expired is optional: still served, but past its date.
	expired func(T) bool

	uniqueNames bool
	// confirmReachable, if set, shows that the API and the project are there.
	// Until then a 404 proves nothing: a proxy may send every request to the wrong route.
	confirmReachable func(context.Context) error
}

// Collection is what this run knows of one kind of object.
type Collection[T any] struct {
	endpoints[T]
	stateKeys

	listing sync.Mutex // held while the list is fetched, so that callers share it
	naming  sync.Map   // name to *sync.Mutex, held while an object of that name is created

	mu          sync.Mutex
	clock       sequence
	listedAt    sequence // when the newest list was asked for; zero if there is none
	listErr     error
	directReads int
	entries     map[string]entry[T]
	keysByName  map[string]map[string]bool // by lower-case name; may hold keys that have moved on
}

// A sequence number orders what the run has learned, so that a slow reply never
// replaces a newer fact.
type sequence uint64

type entry[T any] struct {
	object T
	absent bool
	at     sequence
}

func newCollection[T any](api endpoints[T]) *Collection[T] {
	return &Collection[T]{endpoints: api, entries: map[string]entry[T]{}, keysByName: map[string]map[string]bool{}}
}

// Get returns an object as this run has seen it, or ErrGone.
func (c *Collection[T]) Get(ctx context.Context, key string) (T, error) {
	object, err := c.lookupOrFetch(ctx, key)
	return object, c.confirmAbsence(ctx, err)
}

// Fetch returns an object as it is on the server now, or ErrGone.
func (c *Collection[T]) Fetch(ctx context.Context, key string) (T, error) {
	object, err := c.fetch(ctx, key)
	return object, c.confirmAbsence(ctx, err)
}

// confirmAbsence lets an ErrGone that came from a 404 stand only if the 404 can be believed.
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
		return c.unwrap(known)
	}
	if c.get != nil && c.takeDirectRead() {
		return c.fetch(ctx, key)
	}

	// A list that is too large, or itself "not found", leaves it to the object's own route.
	if err := c.ensureListed(ctx, 0); err != nil && !envaiclient.IsNotFound(err) && !envaiclient.IsTooLarge(err) {
		var none T
		return none, err
	}
	if known, ok := c.lookup(key); ok {
		return c.unwrap(known)
	}
	return c.fetch(ctx, key)
}

func (c *Collection[T]) fetch(ctx context.Context, key string) (T, error) {
	var none T
	asked := c.now()
	if c.get == nil {
		if err := c.ensureListed(ctx, asked); err != nil {
			return none, err
		}
		known, ok := c.lookup(key)
		if !ok {
			return none, ErrGone
		}
		return c.unwrap(known)
	}

	object, err := c.get(ctx, key)
	if err != nil && !envaiclient.IsNotFound(err) && !errors.Is(err, ErrGone) {
		return none, err
	}
	found := entry[T]{object: object, absent: err != nil, at: asked}
	c.learn(key, found)
	return c.unwrap(found)
}

// All returns every object as this run has seen it, by name and then key.
// Revoked keys are among them.
func (c *Collection[T]) All(ctx context.Context) ([]T, error) { return c.allSince(ctx, 0) }

// FetchAll is All, from a list made after the call.
func (c *Collection[T]) FetchAll(ctx context.Context) ([]T, error) { return c.allSince(ctx, c.now()) }

func (c *Collection[T]) allSince(ctx context.Context, since sequence) ([]T, error) {
	if err := c.ensureListed(ctx, since); err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	objects := make([]T, 0, len(c.entries))
	for _, key := range slices.Sorted(maps.Keys(c.entries)) {
		if known := c.entries[key]; !known.absent {
			objects = append(objects, known.object)
		}
	}
	slices.SortStableFunc(objects, func(a, b T) int { return strings.Compare(c.name(a), c.name(b)) })
	return objects, nil
}

// Expire forgets all that was read, after a write that changes this kind as a side effect.
func (c *Collection[T]) Expire() {
	c.listing.Lock()
	defer c.listing.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.listedAt = 0
	clear(c.entries)
}

// ensureListed makes sure of a list that was asked for after since.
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
		return listErr // it was retried; a thousand objects must not each wait for it again
	}

	asked := c.now()
	objects, err := c.list(ctx)

	c.mu.Lock()
	defer c.mu.Unlock()
	if ctx.Err() == nil {
		c.listErr = err
	}
	if err != nil {
		return err
	}
	c.listedAt = asked
	maps.DeleteFunc(c.entries, func(_ string, known entry[T]) bool { return known.at < asked })
	for _, object := range objects {
		c.learnLocked(c.key(object), entry[T]{object: object, at: asked})
	}
	return nil
}

func (c *Collection[T]) takeDirectRead() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.directReads++
	return c.directReads <= maxDirectReads
}

func (c *Collection[T]) now() sequence {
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

func (c *Collection[T]) learn(key string, fact entry[T]) {
	if !fact.absent {
		key = c.key(fact.object) // the server accepts an id in either case
	}
	if c.list == nil {
		fact = entry[T]{absent: fact.absent, at: fact.at} // Get reads these afresh, so keep only whether it exists
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.learnLocked(key, fact)
}

func (c *Collection[T]) learnLocked(key string, fact entry[T]) {
	if fact.at < c.entries[key].at {
		return
	}
	c.entries[key] = fact
	if fact.absent || c.list == nil {
		return
	}
	name := foldName(c.name(fact.object))
	if c.keysByName[name] == nil {
		c.keysByName[name] = map[string]bool{}
	}
	c.keysByName[name][key] = true
}

func (c *Collection[T]) unwrap(known entry[T]) (T, error) {
	var none T
	switch {
	case known.absent:
		return none, ErrGone
	case c.dead != nil && c.dead(known.object):
		return none, ErrEnded
	case c.expired != nil && c.expired(known.object):
		return none, ErrExpired
	}
	return known.object, nil
}
