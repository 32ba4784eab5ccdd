package inventory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"terraform-provider-envai/internal/envaiclient"
)

// Write is a create or an update that is sent at most once. These calls have no idempotency keys,
// so if the reply is lost, the only way to learn the result is to read the object back.
type Write[T any] struct {
	// Name is the object's new name, or empty if the write does not set one.
	Name string
	// Send makes the request.
	Send func(context.Context) (T, error)
	// MatchesStored reports whether an object has the values that Send wrote.
	MatchesStored func(T) bool
}

// UnconfirmedWriteError means that the server may or may not have applied a write.
type UnconfirmedWriteError struct {
	Cause    error // why there was no reply
	ReadBack error // why reading back did not show the result
	// Candidates are the keys of new objects that a create may have made.
	Candidates []string
}

func (e *UnconfirmedWriteError) Error() string {
	return fmt.Sprintf("%v\n\nThe request may have run, so it was not sent again. Reading back did not show whether it ran: %v.",
		e.Cause, e.ReadBack)
}

var errNotApplied = errors.New("the server does not show the change")

// candidatesError lists new objects that a create may have made, but that may also be somebody else's.
type candidatesError []string

func (e candidatesError) Error() string { return "it may be " + strings.Join(e, " or ") }

// Create creates an object, and never adopts an existing one. If the reply is lost, it accepts an
// object that it finds only if names are unique, the name was free before, and the object has the
// values that were sent.
func (c *Collection[T]) Create(ctx context.Context, write Write[T]) (T, error) {
	var none T
	// Creates with the same name run one at a time, so that their objects cannot be confused.
	stored, _ := c.naming.LoadOrStore(write.Name, new(sync.Mutex))
	lock, _ := stored.(*sync.Mutex)
	lock.Lock()
	defer lock.Unlock()

	var before []string
	var err error
	if c.uniqueNames {
		err = c.awaitFreeName(ctx, write.Name)
	} else {
		before, err = c.keysNamed(ctx, write.Name, c.nextSequence())
	}
	if err != nil && !envaiclient.IsTooLarge(err) {
		return none, err
	}
	return c.send(ctx, "", write, func(ctx context.Context) (T, error) { return c.findNew(ctx, write, before) })
}

func (c *Collection[T]) findNew(ctx context.Context, write Write[T], before []string) (T, error) {
	var none T
	objects, err := c.findByName(ctx, write.Name, c.nextSequence())
	if err != nil {
		return none, err
	}
	var keys []string
	objects = slices.DeleteFunc(objects, func(object T) bool {
		key := c.key(object)
		if slices.Contains(before, key) || c.isInState(key) && !c.uniqueNames {
			return true
		}
		keys = append(keys, key)
		return false
	})
	switch {
	case len(objects) == 0:
		return none, errNotApplied
	case !c.uniqueNames || !write.MatchesStored(objects[0]):
		return none, backoff.Permanent(candidatesError(keys))
	}
	return objects[0], nil
}

// Update changes the object with this key.
func (c *Collection[T]) Update(ctx context.Context, key string, write Write[T]) (T, error) {
	if write.Name != "" && c.uniqueNames {
		if err := c.awaitFreeName(ctx, write.Name); err != nil {
			var none T
			return none, err
		}
	}
	return c.send(ctx, key, write, func(ctx context.Context) (T, error) {
		object, err := c.Fetch(ctx, key)
		if err == nil && !write.MatchesStored(object) {
			err = errNotApplied
		}
		return object, err
	})
}

func (c *Collection[T]) send(ctx context.Context, key string, write Write[T], find func(context.Context) (T, error)) (T, error) {
	var none T
	ctx, err := beginWrite(ctx)
	if err != nil {
		return none, err
	}
	defer c.noteWrite(key, write.Name)()

	object, err := write.Send(ctx)
	switch {
	case envaiclient.IsOutcomeUnknown(err):
		object, err = readBack(ctx, err, find)
	case write.Name != "" && c.uniqueNames && refusesName(err):
		err = c.explainRefusal(ctx, write.Name, key, err)
	}
	if err != nil {
		return none, err
	}
	c.MarkInState(c.key(object))
	c.cache(c.key(object), entry[T]{object: object, at: c.nextSequence()})
	return object, nil
}

func refusesName(err error) bool {
	refusal, ok := errors.AsType[*envaiclient.APIError](err)
	return ok && (envaiclient.IsConflict(err) || len(refusal.Details["name"]) > 0)
}

// Delete removes the object with this key. It succeeds if the object is already gone.
func (c *Collection[T]) Delete(ctx context.Context, key string, send func(context.Context) error) error {
	ctx, err := beginWrite(ctx)
	if err != nil {
		return err
	}
	confirmGone := func(ctx context.Context) (bool, error) {
		_, err := c.Fetch(ctx, key)
		switch {
		case errors.Is(err, ErrGone):
			return true, nil
		case err == nil:
			return false, errNotApplied
		}
		return false, err
	}

	defer c.noteWrite(key)()
	c.deleted.Store(key, true) // set first, because others may see the deletion before the reply comes
	err = send(ctx)
	switch {
	case envaiclient.IsOutcomeUnknown(err):
		_, err = readBack(ctx, err, confirmGone)
	case envaiclient.IsNotFound(err):
		// A proxy may have sent only the delete to the wrong route.
		refusal := err
		if _, err = confirmGone(ctx); errors.Is(err, errNotApplied) {
			err = errors.New("the server answered the delete with 404, but still has the object. " +
				"Check any proxy in between.\n\n" + envaiclient.Explain(refusal))
		}
	case err != nil:
		// The API does not say how it refuses a second revocation or withdrawal.
		if gone, _ := confirmGone(ctx); gone {
			err = nil
		}
	}
	if err == nil {
		c.cache(key, entry[T]{absent: true, at: c.nextSequence()})
	}
	return err
}

// beginWrite returns the context for a write that is about to start. From here on,
// Ctrl-C waits for the reply, so that what was made reaches the state.
func beginWrite(ctx context.Context) (context.Context, error) {
	return envaiclient.AwaitReply(ctx), ctx.Err()
}

// readBack calls find a few times, because a write that timed out may still be running.
func readBack[T any](ctx context.Context, cause error, find func(context.Context) (T, error)) (T, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier = 200*time.Millisecond, 4
	found, err := backoff.Retry(ctx, func() (T, error) { return find(ctx) },
		backoff.WithBackOff(pauses), backoff.WithMaxTries(3))
	if err != nil {
		candidates, _ := errors.AsType[candidatesError](err)
		return found, &UnconfirmedWriteError{Cause: cause, ReadBack: err, Candidates: candidates}
	}
	return found, nil
}
