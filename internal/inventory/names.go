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

// foldName returns a name in the form that a case-insensitive server compares.
func foldName(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// UniqueNames reports whether the server refuses two objects with the same name.
func (c *Collection[T]) UniqueNames() bool { return c.uniqueNames }

// GetByName returns the object with this name. It returns ErrGone if there is none, and an error if
// there are several. Revoked and expired objects do not count.
func (c *Collection[T]) GetByName(ctx context.Context, name string) (T, error) {
	var none T
	keys, err := c.keysNamed(ctx, name, 0)
	if err == nil && len(keys) == 0 {
		keys, err = c.keysNamed(ctx, name, c.nextSequence()) // it may be newer than the list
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

// findByName returns the objects with exactly this name, from a list requested after since. It
// leaves out revoked and expired objects.
func (c *Collection[T]) findByName(ctx context.Context, name string, since sequence) ([]T, error) {
	objects, err := c.findByNameIgnoringCase(ctx, name, since)
	return slices.DeleteFunc(objects, func(object T) bool { return norm.NFC.String(c.name(object)) != norm.NFC.String(name) }), err
}

// findByNameIgnoringCase is like findByName, but ignores letter case.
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
		if object, err := c.objectOf(known); ok && err == nil && foldName(c.name(object)) == name {
			objects = append(objects, object)
		}
	}
	return objects, nil
}

// NameTakenError means that another object already has the name. Key identifies that object.
type NameTakenError struct {
	Key     string
	Managed bool // the other object is in this run's state
}

func (e *NameTakenError) Error() string { return "the name is taken by " + e.Key }

// CheckName returns a *NameTakenError if an object has this name.
func (c *Collection[T]) CheckName(ctx context.Context, name string) error {
	keys, err := c.keysNamed(ctx, name, 0)
	if err != nil || len(keys) == 0 {
		return err
	}
	// Terraform visits resources in no fixed order, so the resource that manages the other object may
	// not have been read yet.
	c.untilInState.Await(ctx, inStateWait, func() bool { return slices.ContainsFunc(keys, c.isInState) })
	return c.takenBy(keys)
}

// awaitFreeName is like CheckName, but is called just before a write. This run may be about to
// delete or rename the other object, so it waits a few seconds.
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

// explainRefusal is called when the server refuses a name. It looks for an object that the cached
// list did not show: a newer one, or one whose name differs only in case.
func (c *Collection[T]) explainRefusal(ctx context.Context, name, ownKey string, refusal error) error {
	objects, _ := c.findByNameIgnoringCase(ctx, name, c.nextSequence()) // if this fails, return the server's own error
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
