package sandbox

import (
	"net/http"
	"strconv"
)

const (
	defaultPageSize = 25
	maxPageSize     = 100
)

// page answers with the requested page of items.
func page[T any](c *call, items []T, size int, view func(T) fields) (*reply, error) {
	query := c.URL.Query()
	if query.Has("per_page") {
		var err error
		if size, err = strconv.Atoi(query.Get("per_page")); err != nil || size < 1 || size > maxPageSize {
			return nil, invalid("per_page", "The per_page field must be an integer from 1 to 100.")
		}
	}
	number, err := strconv.Atoi(query.Get("page"))
	if err != nil || number < 1 {
		number = 1
	}
	last := max(1, (len(items)+size-1)/size)

	meta := fields{"current_page": number, "last_page": last, "per_page": size, "total": len(items), "from": nil, "to": nil}
	var shown []T
	if number <= last && len(items) > 0 {
		from, to := (number-1)*size, min(number*size, len(items))
		shown, meta["from"], meta["to"] = items[from:to], from+1, to
	}
	link := func(n int) *string {
		if n < 1 || n > last {
			return nil
		}
		query.Set("page", strconv.Itoa(n))
		return new("http://" + c.Host + c.URL.EscapedPath() + "?" + query.Encode())
	}
	links := fields{"first": link(1), "last": link(last), "prev": link(number - 1), "next": link(number + 1)}
	return bare(http.StatusOK, fields{"data": views(shown, view), "links": links, "meta": meta}), nil
}

// views renders a list, which is never null.
func views[T any](items []T, view func(T) fields) []fields {
	rendered := make([]fields, len(items))
	for i, item := range items {
		rendered[i] = view(item)
	}
	return rendered
}
