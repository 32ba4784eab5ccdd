package envaiclient

import (
	"context"
	"fmt"
	"strconv"
)

const (
	pageSize = 100
	// maxPages ends a listing that a server would let run forever.
	maxPages = 1000
)

type page[T object] struct {
	Data items[T] `json:"data"`
	Meta struct {
		CurrentPage int `json:"current_page"`
		LastPage    int `json:"last_page"`
	} `json:"meta"`
}

func (p page[T]) complete() bool { return p.Data.complete() && p.Meta.CurrentPage > 0 }

// pagedObject has a key that tells it from the other items of its listing.
type pagedObject interface {
	object
	key() string
}

// pages reads a listing by page number, up to limit items if that is positive.
// An item that a new one pushed on to the next page is returned once.
func pages[T pagedObject](ctx context.Context, c *Client, r *request, limit int) ([]T, error) {
	all, seen := []T{}, map[string]bool{}
	r.param("per_page", strconv.Itoa(pageSize))
	for number := 1; number <= maxPages; number++ {
		reply, err := bare[page[T]](ctx, c, r.param("page", strconv.Itoa(number)))
		if err != nil {
			return nil, err
		}
		if reply.Meta.CurrentPage != number {
			return nil, c.failure(r, fmt.Errorf("asked for page %d and got page %d", number, reply.Meta.CurrentPage))
		}
		for _, item := range reply.Data {
			if seen[item.key()] {
				continue
			}
			seen[item.key()] = true
			if all = append(all, item); len(all) == limit {
				return all, nil
			}
		}
		if number >= reply.Meta.LastPage {
			return all, nil
		}
	}
	return nil, c.failure(r, fmt.Errorf("the listing is longer than the limit of %d items", maxPages*pageSize))
}
