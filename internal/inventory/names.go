package inventory

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-envai/internal/envaiclient"
)

// foldName is what a server that ignores case would compare.
func foldName(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// UniqueNames reports whether the server refuses a second object of a name.
func (c *Collection[T]) UniqueNames() bool { return c.uniqueNames }

// OneNamed returns the only live object of a name. None is ErrGone.
func (c *Collection[T]) OneNamed(ctx context.Context, name string) (T, error) {
	var none T
	keys, err := c.keysNamed(ctx, name, 0)
	if err == nil && len(keys) == 0 {
		keys, err = c.keysNamed(ctx, name, c.now()) // it may be newer than the list
	}
	switch {
	case err != nil:
		return none, err
	case len(keys) == 0:
		return none, ErrGone
	case len(keys) > 1:
		return none, fmt.Errorf("%d objects have that name; use one of their ids: %s", len(keys), strings.Join(keys, ", "))
	}
	return c.Get(ctx, keys[0])
}

// keysNamed is findByName, for a caller that needs only the keys.
func (c *Collection[T]) keysNamed(ctx context.Context, name string, since sequence) ([]string, error) {
	if known, ok := c.lookup(name); ok && c.list == nil && known.at > since {
		if known.absent {
			return nil, nil
		}
		return []string{name}, nil
	}
	objects, err := c.findByName(ctx, name, since)
	var keys []string
	for _, object := range objects {
		keys = append(keys, c.key(object))
	}
	return keys, err
}

// findByName lists the live objects of exactly this name, as of since or later.
func (c *Collection[T]) findByName(ctx context.Context, name string, since sequence) ([]T, error) {
	objects, err := c.findByNameIgnoringCase(ctx, name, since)
	return slices.DeleteFunc(objects, func(object T) bool { return norm.NFC.String(c.name(object)) != norm.NFC.String(name) }), err
}

// findByNameIgnoringCase lists the live objects of this name in any case, as of since or later.
func (c *Collection[T]) findByNameIgnoringCase(ctx context.Context, name string, since sequence) ([]T, error) {
	if c.list == nil {
		object, err := c.fetch(ctx, name)
		if errors.Is(err, ErrGone) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		return []T{object}, nil
	}
	if err := c.ensureListed(ctx, since); err != nil {
		return nil, err
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	var objects []T
	name = foldName(name)
	for _, key := range slices.Sorted(maps.Keys(c.keysByName[name])) {
		known, ok := c.entries[key]
		if object, err := c.unwrap(known); ok && err == nil && foldName(c.name(object)) == name {
			objects = append(objects, object)
		}
	}
	return objects, nil
}

// NameTakenError says which object has the name that another was to be given.
type NameTakenError struct {
	Key     string
	Managed bool // this run has seen the holder in its own state
}

func (e *NameTakenError) Error() string { return "the name is taken by " + e.Key }

// CheckName returns a *NameTakenError if an object has this name.
func (c *Collection[T]) CheckName(ctx context.Context, name string) error {
	keys, err := c.keysNamed(ctx, name, 0)
	if err != nil || len(keys) == 0 {
		return err
	}
	// Terraform visits resources in no fixed order, so the holder's own block
	// may be a moment behind.
	c.untilInState.Await(ctx, inStateWait, func() bool { return slices.ContainsFunc(keys, c.isInState) })
	return c.takenBy(keys)
}

// awaitFreeName is CheckName for a write. This run may be about to delete or
// rename the holder, so it waits a little.
func (c *Collection[T]) awaitFreeName(ctx context.Context, name string) error {
	var keys []string
	var err error
	c.untilNameFree.Await(ctx, freeNameWait, func() bool {
		keys, err = c.keysNamed(ctx, name, 0)
		return err != nil || len(keys) == 0
	})
	if envaiclient.IsTooLarge(err) {
		return nil // the server itself refuses a name that is taken
	}
	if err != nil || len(keys) == 0 {
		return err
	}
	return c.takenBy(keys)
}

// explainRefusal looks for a holder that the run's list did not show: a newer
// object, or one whose name differs only in case.
func (c *Collection[T]) explainRefusal(ctx context.Context, name, ownKey string, refusal error) error {
	objects, _ := c.findByNameIgnoringCase(ctx, name, c.now()) // without a list, the refusal speaks for itself
	for _, object := range objects {
		if key := c.key(object); key != ownKey {
			return c.takenBy([]string{key})
		}
	}
	return refusal
}

func (c *Collection[T]) takenBy(keys []string) *NameTakenError {
	if i := slices.IndexFunc(keys, c.isInState); i >= 0 {
		return &NameTakenError{Key: keys[i], Managed: true}
	}
	return &NameTakenError{Key: keys[0]}
}
