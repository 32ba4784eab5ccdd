package inventory

import (
	"context"
	"sync"
	"time"
)

// When a name is taken, these say how long to wait for Terraform to reach the object that has it.
const (
	inStateWait  = time.Second
	freeNameWait = 4 * time.Second
	pollInterval = 50 * time.Millisecond
)

// stateKeys records which objects are in this run's state. A provider cannot
// read the state. It learns of an object when Terraform asks about it.
type stateKeys struct {
	inState sync.Map // set of keys
	deleted sync.Map // set of keys
	// writtenUntil has the time.Time at which this run's last write ended, by key and by new name.
	writtenUntil sync.Map

	untilInState, untilNameFree SharedDeadline
}

// MarkInState notes that the object with this key is in this run's state.
func (s *stateKeys) MarkInState(key string) { s.inState.Store(key, true) }

// MarkNotInState notes that the state's object with this key is gone.
func (s *stateKeys) MarkNotInState(key string) { s.inState.Delete(key) }

func (s *stateKeys) isInState(key string) bool {
	_, ok := s.inState.Load(key)
	return ok
}

// DeletedHere reports whether this run has asked to delete the object with this key.
func (s *stateKeys) DeletedHere(key string) bool {
	_, ok := s.deleted.Load(key)
	return ok
}

// noteWrite records that this run is writing the object with these keys or names, until end is called.
func (s *stateKeys) noteWrite(keysAndNames ...string) (end func()) {
	setEnd := func(at time.Time) {
		for _, key := range keysAndNames {
			s.writtenUntil.Store(key, at)
		}
	}
	setEnd(time.Now().AddDate(1, 0, 0))
	return func() { setEnd(time.Now()) }
}

// writtenSince reports whether this run was writing the object with this key or name at any time after since.
func (s *stateKeys) writtenSince(since time.Time, keyOrName string) bool {
	stored, _ := s.writtenUntil.Load(keyOrName)
	until, _ := stored.(time.Time)
	return until.After(since)
}

// SharedDeadline is one deadline for many callers, so that a thousand waits take no more time than
// one. It starts with the first wait.
type SharedDeadline struct {
	start    sync.Once
	deadline time.Time
}

// Await returns once done reports true, or the deadline has passed.
func (d *SharedDeadline) Await(ctx context.Context, limit time.Duration, done func() bool) {
	for !done() {
		d.start.Do(func() { d.deadline = time.Now().Add(limit) })
		if time.Now().After(d.deadline) {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pollInterval):
		}
	}
}
