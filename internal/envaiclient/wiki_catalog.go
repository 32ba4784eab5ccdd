package envaiclient

import (
	"context"
	"strconv"
	"time"
)

// WikiCatalog lists the categories of a workspace's wiki.
type WikiCatalog struct {
	Categories []WikiCategory `json:"categories"`
	Revision   int64          `json:"catalog_revision"`
}

func (c WikiCatalog) hasRequiredFields() bool { return c.Categories != nil }

// WikiCategory groups the wiki's entries.
type WikiCategory struct {
	ID          string `json:"category_id"`
	Name        string `json:"name"`
	Description string `json:"description"`
}

// WikiIndex is a range of a category's entries.
type WikiIndex struct {
	Entries    []WikiEntry `json:"entries"`
	TotalCount int         `json:"total_count"`
	Revision   int64       `json:"catalog_revision"`
	IsComplete bool        `json:"is_complete"`
}

func (i WikiIndex) hasRequiredFields() bool { return i.Entries != nil }

// WikiEntry points to an indexed source (Type "raw") or to a page made from sources ("artifact").
type WikiEntry struct {
	ID            string    `json:"entry_id"`
	Type          string    `json:"type"`
	TargetID      string    `json:"target_id"`
	CanonicalPath string    `json:"canonical_path"`
	Description   string    `json:"description"`
	InsertedAt    time.Time `json:"inserted_at"`
}

// WikiIndexQuery selects entries. Its zero value selects them all.
type WikiIndexQuery struct {
	// From and To count from 1 and are inclusive.
	From, To int
	Type     string
	// Revision makes the call a conflict if the catalog has changed since.
	Revision *int64
}

// ListWikiCategories returns the wiki's categories.
func (c *Client) ListWikiCategories(ctx context.Context, workspaceID string) (WikiCatalog, error) {
	return callForObject[WikiCatalog](ctx, c, c.call("listWikiCategories", "GET /workspaces/{}/wiki/categories", workspaceID).withContractVersion())
}

// GetWikiCategoryIndex returns a category's entries, oldest first.
func (c *Client) GetWikiCategoryIndex(ctx context.Context, workspaceID, categoryID string, query WikiIndexQuery) (WikiIndex, error) {
	r := c.call("getWikiCategoryIndex", "GET /workspaces/{}/wiki/categories/{}/index", workspaceID, categoryID).withContractVersion()
	if query.From == 0 && query.To == 0 {
		r.param("all", "true")
	} else {
		r.param("from", strconv.Itoa(query.From)).param("to", strconv.Itoa(query.To))
	}
	if query.Revision != nil {
		r.param("catalog_revision", strconv.FormatInt(*query.Revision, 10))
	}
	return callForObject[WikiIndex](ctx, c, r.param("type", query.Type))
}
