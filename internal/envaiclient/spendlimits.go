package envaiclient

import (
	"context"
	"net/http"
	"time"
)

// SpendLimit is a cap on what a project or a key may spend. The zero value is no cap.
type SpendLimit struct {
	// Amount is a decimal number of euros. Nil is no cap, and "0" allows nothing.
	Amount *string `json:"amount"`
	// Reset is nil for a cap that never resets.
	Reset *SpendReset `json:"reset"`
}

// SpendReset starts a new period every so many units, counted from an anchor.
type SpendReset struct {
	Unit     string    `json:"unit"`
	Every    int64     `json:"every"`
	AnchorAt time.Time `json:"anchor_at"`
	Timezone string    `json:"timezone"`
}

// SpendLimitStatus is a cap, with how much of it is used.
type SpendLimitStatus struct {
	SpendLimit
	// ScopeID is the id of the project or the key.
	ScopeID   string       `json:"scope_id"`
	CanManage bool         `json:"can_manage"`
	Period    *SpendPeriod `json:"period"`
}

func (s SpendLimitStatus) hasRequiredFields() bool { return s.ScopeID != "" }

// SpendPeriod is the period that is running. Its amounts are decimal numbers of euros.
type SpendPeriod struct {
	StartsAt  time.Time  `json:"starts_at"`
	EndsAt    *time.Time `json:"ends_at"`
	Spent     string     `json:"spent"`
	Reserved  string     `json:"reserved"`
	Remaining *string    `json:"remaining"`
}

// IsBillingDisabled reports whether a call about a cap was refused because the
// server's billing is off. Such a call costs nothing, so a 402 has no other cause.
func IsBillingDisabled(err error) bool { return hasStatus(err, http.StatusPaymentRequired) }

// GetProjectSpendLimit returns a project's spend limit. Its Amount is nil if none is set.
func (c *Client) GetProjectSpendLimit(ctx context.Context, projectID string) (SpendLimitStatus, error) {
	return callForObject[SpendLimitStatus](ctx, c, c.adminCall("getProjectSpendLimit", "GET /projects/{}/spend-limit", projectID))
}

// SetProjectSpendLimit replaces a project's spend limit. The zero value removes the limit.
func (c *Client) SetProjectSpendLimit(ctx context.Context, projectID string, limit SpendLimit) (SpendLimitStatus, error) {
	return callForObject[SpendLimitStatus](ctx, c, c.adminCall("updateProjectSpendLimit", "PUT /projects/{}/spend-limit", projectID).json(limit))
}
