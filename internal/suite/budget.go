package suite

import (
	"fmt"
	"math"
	"sync"
)

// cost adds up US dollars. Once one amount is unknown, so is the sum.
type cost struct {
	// billionths keeps the sum exact. In floating point, ten times 0.01 is less than 0.1.
	billionths float64
	unknown    bool
}

func (c *cost) add(dollars *float64) {
	if dollars == nil {
		c.unknown = true
		return
	}
	c.billionths += math.Round(*dollars * 1e9)
}

// dollars returns nil if the sum is unknown.
func (c cost) dollars() *float64 {
	if c.unknown {
		return nil
	}
	return new(c.billionths / 1e9)
}

// budget is what a run has spent so far. It is safe for concurrent use.
type budget struct {
	// limit is nil if there is none.
	limit *float64

	mu    sync.Mutex
	spent cost
}

func (b *budget) add(dollars *float64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.spent.add(dollars)
}

func (b *budget) total() *float64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.spent.dollars()
}

// check says why no more turns may start.
func (b *budget) check() error {
	switch spent := b.total(); {
	case b.limit == nil:
	case spent == nil:
		return fmt.Errorf("the server does not know the cost of a turn, so the budget of %s cannot be kept", formatCost(b.limit))
	case *spent >= *b.limit:
		return fmt.Errorf("the cost of %s has reached the budget of %s", formatCost(spent), formatCost(b.limit))
	}
	return nil
}
