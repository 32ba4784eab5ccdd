package envaiclient

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// Cleanup undoes something that must not remain after the run, such as a temporary key.
type Cleanup struct {
	description string
	undo        func(context.Context) error

	mu   sync.Mutex // held while undo runs
	done bool
}

// AddCleanup registers undo to run when the client is closed, unless it has
// succeeded before. The description completes "cannot ...".
func (c *Client) AddCleanup(description string, undo func(context.Context) error) *Cleanup {
	cleanup := &Cleanup{description: description, undo: undo}
	c.cleanups.Store(cleanup, nil)
	return cleanup
}

// Run runs the clean-up now, under [ForCleanup]. If it fails, closing the
// client tries it again.
func (c *Cleanup) Run(ctx context.Context) error {
	ctx, cancel := ForCleanup(ctx)
	defer cancel()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.done {
		return nil
	}
	err := c.undo(ctx)
	c.done = err == nil
	return err
}

// RunCleanups runs the clean-ups that have not succeeded yet, until ctx ends.
// They run together, so that one that hangs does not use up the others' time.
func (c *Client) RunCleanups(ctx context.Context) error {
	var (
		running  sync.WaitGroup
		mu       sync.Mutex
		failures []error
	)
	for key := range c.cleanups.Range {
		cleanup := key.(*Cleanup)
		running.Go(func() {
			if err := cleanup.Run(asCleanup(ctx)); err != nil {
				mu.Lock()
				defer mu.Unlock()
				failures = append(failures, fmt.Errorf("cannot %s: %w", cleanup.description, err))
			}
		})
	}
	running.Wait()
	return errors.Join(failures...)
}
