package inventory

import (
	"context"
	"sync"
	"time"
)

// How long a clash of names waits for Terraform to get to the holder.
const (
	claimPatience   = time.Second
	releasePatience = 4 * time.Second
	pollInterval    = 50 * time.Millisecond
)

// claims records which objects are in this run's state. A provider cannot read
// the state; it learns of an object when Terraform asks about it.
type claims struct {
	claimed sync.Map // set of keys
	deleted sync.Map // set of keys
	fates   sync.Map // key to Fate

	untilClaimed, untilReleased patience
}

// Claim notes that the object with this key is in this run's state.
func (c *claims) Claim(key string) { c.claimed.Store(key, true) }

func (c *claims) isClaimed(key string) bool {
	_, ok := c.claimed.Load(key)
	return ok
}

// DeletedHere reports whether this run has asked to delete the object with this key.
func (c *claims) DeletedHere(key string) bool {
	_, ok := c.deleted.Load(key)
	return ok
}

// Fate is what a plan does with an object.
type Fate int

// The fates that one object cannot both have.
const (
	Imported Fate = iota
	Destroyed
)

// Plan notes the fate of the object with this key, and reports false if this
// run has given it the other one.
func (c *claims) Plan(key string, fate Fate) bool {
	first, _ := c.fates.LoadOrStore(key, fate)
	return first == fate
}

// patience is one deadline shared by all who wait, so that a thousand clashes
// cost no more time than one.
type patience struct {
	start    sync.Once
	deadline time.Time
}

func (p *patience) await(ctx context.Context, limit time.Duration, done func() bool) {
	for !done() {
		p.start.Do(func() { p.deadline = time.Now().Add(limit) })
		if time.Now().After(p.deadline) {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pollInterval):
		}
	}
}
