package envaiclient

import "context"

// UsageDay is what a project spent on one UTC day.
type UsageDay struct {
	Spending
	Date     string     `json:"date"`
	ByAPIKey []KeyUsage `json:"by_api_key"`
	Media    struct {
		Totals              []Money `json:"totals"`
		PricedObservations  int64   `json:"priced_observations"`
		UnknownObservations int64   `json:"unknown_observations"`
	} `json:"media"`
}

func (d UsageDay) hasRequiredFields() bool { return d.Date != "" }
func (d UsageDay) key() string             { return d.Date }

// KeyUsage is one API key's share of a day.
type KeyUsage struct {
	Spending
	APIKeyID string `json:"api_key_id"`
}

// Spending totals the known costs by currency, and counts the unknown ones.
type Spending struct {
	Totals                  []Money `json:"totals"`
	InvocationCount         int64   `json:"invocation_count"`
	UnknownInvocations      int64   `json:"unknown_invocations"`
	NotSubmittedInvocations int64   `json:"not_submitted_invocations"`
	CompletionCount         int64   `json:"completion_count"`
}

// UsageFilter selects days. Its zero value is the last 30, for every key.
type UsageFilter struct {
	// From and To are inclusive dates, YYYY-MM-DD, at most 90 days apart.
	From, To string
	APIKeyID string
}

// Usage returns the project's spending by day, from every page.
func (c *Client) Usage(ctx context.Context, filter UsageFilter) ([]UsageDay, error) {
	r := c.projectCall(ctx, "usage reports", "getProjectUsage", "GET /projects/{}/usage").
		param("from", filter.From).param("to", filter.To).param("api_key_id", filter.APIKeyID)
	return pages[UsageDay](ctx, c, r, 0)
}
