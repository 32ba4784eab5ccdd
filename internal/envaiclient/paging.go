package envaiclient

import (
	"context"
	"errors"
	"fmt"
	"strconv"
)

const (
	pageSize = 100
	// maxPages stops the client if a server reports more pages forever.
	maxPages = 1000
	// maxListings is how often wholeList reads a listing that keeps changing.
	maxListings = 5
)

type page[T object] struct {
	Data items[T] `json:"data"`
	Meta struct {
		CurrentPage int `json:"current_page"`
		LastPage    int `json:"last_page"`
		Total       int `json:"total"`
	} `json:"meta"`
}

func (p page[T]) hasRequiredFields() bool {
	return p.Data.hasRequiredFields() && p.Meta.CurrentPage > 0
}

// pagedObject is an item of a paginated list. Its key is unique in that list.
type pagedObject interface {
	object
	key() string
}

// pages reads a paginated list, up to limit items if limit is positive. An item that appears on two
// pages, because the list grew meanwhile, is returned once.
func pages[T pagedObject](ctx context.Context, c *Client, r *request, limit int) ([]T, error) {
	all, _, err := readPages[T](ctx, c, r, limit)
	return all, err
}

// wholeList reads every page of a list, for callers that treat a missing item as deleted. If an
// item is removed meanwhile, another can move to a page that was already read, so in that case it
// starts again.
func wholeList[T pagedObject](ctx context.Context, c *Client, r *request) ([]T, error) {
	for range maxListings {
		if all, whole, err := readPages[T](ctx, c, r, 0); whole || err != nil {
			return all, err
		}
	}
	return nil, c.failure(r, errors.New("the listing kept changing while its pages were read; try again"))
}

// readPages also reports whether the totals on the pages show that no item was missed.
func readPages[T pagedObject](ctx context.Context, c *Client, r *request, limit int) (all []T, whole bool, err error) {
	all, seen, total, shrank := []T{}, map[string]bool{}, 0, false
	r.param("per_page", strconv.Itoa(pageSize))
	for number := 1; number <= maxPages; number++ {
		reply, err := callForUnwrapped[page[T]](ctx, c, r.param("page", strconv.Itoa(number)))
		if err != nil {
			return nil, false, err
		}
		if reply.Meta.CurrentPage != number {
			return nil, false, c.failure(r, fmt.Errorf("asked for page %d and got page %d", number, reply.Meta.CurrentPage))
		}
		shrank, total = shrank || reply.Meta.Total < total, reply.Meta.Total
		for _, item := range reply.Data {
			if seen[item.key()] {
				continue
			}
			seen[item.key()] = true
			if all = append(all, item); len(all) == limit {
				return all, false, nil
			}
		}
		if number >= reply.Meta.LastPage {
			return all, number == 1 || !shrank && len(all) >= total, nil
		}
	}
	return nil, false, c.failure(r, fmt.Errorf("the listing is longer than the limit of %d items", maxPages*pageSize))
}
