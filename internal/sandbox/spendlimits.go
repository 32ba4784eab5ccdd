package sandbox

import (
	"math"
	"math/big"
	"net/http"
	"regexp"
	"time"
	_ "time/tzdata" // A reset names a time zone, which the machine may not know.
)

var amountPattern = regexp.MustCompile(`^\d{1,18}(\.\d{1,12})?$`)

// spendLimit is the cap on a project or a key. The zero value is no cap.
type spendLimit struct {
	amount string // euros, or empty for no cap
	reset  resetSchedule
	// since is when a change last started a new period, and version counts those changes.
	since   time.Time
	version int
}

// resetSchedule starts a new period at regular times. With no unit there is one endless period.
type resetSchedule struct {
	unit     string
	every    int
	anchorAt string // as it was sent
	timezone string
}

func (r resetSchedule) anchor() time.Time {
	anchor, _ := time.Parse(time.RFC3339, r.anchorAt) // readReset checked both.
	zone, _ := time.LoadLocation(r.timezone)
	return anchor.In(zone)
}

// period returns the bounds of the period that contains now.
func (r resetSchedule) period(now time.Time) (start, end time.Time) {
	anchor := r.anchor()
	boundary := func(n int) time.Time {
		switch n *= r.every; r.unit {
		case "hour":
			return time.Unix(anchor.Unix()+int64(n)*3600, 0)
		case "day":
			return anchor.AddDate(0, 0, n)
		case "week":
			return anchor.AddDate(0, 0, 7*n)
		}
		return anchor.AddDate(0, n, 0)
	}
	n := int((now.Unix() - anchor.Unix()) / (boundary(1).Unix() - anchor.Unix())) // an estimate, as lengths vary
	for boundary(n).After(now) {
		n--
	}
	for !boundary(n + 1).After(now) {
		n++
	}
	return boundary(n).UTC(), boundary(n + 1).UTC()
}

// nested returns the form for a field that is an object, or nil if the field is absent or null.
func (f *form) nested(name string) *form {
	if value, _ := f.value(name); value == nil {
		return nil
	}
	input, ok := typed[object](f, name, "an object or null")
	if !ok {
		return nil
	}
	return &form{input: input, prefix: f.prefix + name + ".", known: map[string]bool{}, problems: f.problems}
}

func readSpendLimit(f *form) (limit spendLimit) {
	var amount *string
	f.require("amount", "reset")
	if f.nullableText("amount", maxName, &amount); amount != nil {
		if limit.amount = *amount; !amountPattern.MatchString(*amount) {
			f.refuse("amount", "must be a decimal with up to 18 digits before the point and 12 after")
		}
	}
	if reset := f.nested("reset"); reset != nil {
		limit.reset = readReset(reset)
	}
	return limit
}

func readReset(f *form) (r resetSchedule) {
	f.require("unit", "every", "anchor_at", "timezone")
	f.oneOf("unit", &r.unit, "hour", "day", "week", "month")
	f.integer("every", 1, math.MaxInt32, &r.every)
	if f.text("anchor_at", maxName, &r.anchorAt) {
		if _, err := time.Parse(time.RFC3339, r.anchorAt); err != nil {
			f.refuse("anchor_at", "must be an RFC 3339 time")
		}
	}
	if f.text("timezone", maxName, &r.timezone) {
		if _, err := time.LoadLocation(r.timezone); err != nil || r.timezone == "Local" {
			f.refuse("timezone", "must be an IANA time zone")
		}
	}
	f.refuseUnknown()
	return r
}

// capped is a project, or one of its keys, with its cap.
type capped struct {
	project *project
	keyID   string // empty for the project itself
	limit   *spendLimit
}

func billingDisabled() *reply {
	return problem{Code: "billing_disabled", Message: "Billing is disabled."}.reply(http.StatusPaymentRequired)
}

func (s *Server) findProjectCap(c *call) (capped, error) {
	p, err := s.findVisibleProject(c)
	if err != nil {
		return capped{}, err
	}
	return capped{project: p, limit: &p.limit}, nil
}

func (s *Server) findKeyCap(c *call) (capped, error) {
	k, err := s.keys.find(c, "key", false)
	switch {
	case err != nil:
		return capped{}, err
	case !k.revokedAt.IsZero() && s.quirks.RevokedKeyCapNotFound:
		return capped{}, notFound("Key")
	}
	return capped{project: k.project, keyID: k.id, limit: &k.limit}, nil
}

// currentPeriod returns the period's bounds and what was spent in it. An endless period has a zero end.
func (s *Server) currentPeriod(target capped) (start, end time.Time, spent *big.Rat) {
	start = target.project.createdAt
	if target.limit.reset.unit != "" {
		start, end = target.limit.reset.period(s.now())
	}
	if target.limit.since.After(start) {
		start = target.limit.since
	}
	return start, end, target.project.spentSince(start, target.keyID)
}

// remaining is never below zero.
func (l spendLimit) remaining(spent *big.Rat) *big.Rat {
	left := new(big.Rat).Sub(euros(l.amount), spent)
	if left.Sign() < 0 {
		return new(big.Rat)
	}
	return left
}

func (s *Server) getSpendLimit(c *call, target capped) (*reply, error) {
	if s.quirks.BillingDisabled {
		return nil, billingDisabled()
	}
	limit := target.limit
	view := fields{
		"scope": "project", "scope_id": target.project.id, "project_id": target.project.id, "api_key_id": orNull(target.keyID),
		"amount": nil, "reset": nil, "period": nil, "can_manage": s.administers(c.person, target.project),
	}
	if target.keyID != "" {
		view["scope"], view["scope_id"] = "api_key", target.keyID
	}
	if r := limit.reset; r.unit != "" {
		if s.quirks.AnchorsInUTC {
			r.anchorAt = *s.timestamp(r.anchor().UTC())
		}
		view["reset"] = fields{"unit": r.unit, "every": r.every, "anchor_at": r.anchorAt, "timezone": r.timezone}
	}
	if limit.amount != "" {
		if view["amount"] = limit.amount; s.quirks.PaddedAmounts {
			view["amount"] = formatEuros(euros(limit.amount))
		}
		start, end, spent := s.currentPeriod(target)
		view["period"] = fields{
			"starts_at": s.timestamp(start), "ends_at": s.timestamp(end), "reset_version": limit.version,
			"spent": formatEuros(spent), "reserved": formatEuros(new(big.Rat)), "remaining": formatEuros(limit.remaining(spent)),
		}
	}
	return data(http.StatusOK, view), nil
}

// refuseSpendLimit returns why the caller may not set this cap, or nil.
func (s *Server) refuseSpendLimit(c *call, target capped, next spendLimit) *reply {
	ceiling := target.project.limit.amount
	switch {
	case !s.administers(c.person, target.project):
		return adminOnly()
	case s.quirks.BillingDisabled:
		return billingDisabled()
	case s.quirks.KeyCapAboveProjectRefused && target.keyID != "" && ceiling != "" && euros(next.amount).Cmp(euros(ceiling)) > 0:
		return invalid("amount", "The amount field must not be above the project's cap.")
	}
	return nil
}

func (s *Server) putSpendLimit(c *call, target capped) (*reply, error) {
	f, err := s.cleanForm(c)
	if err != nil {
		return nil, err
	}
	next := readSpendLimit(f)
	if err := f.err(); err != nil {
		return nil, err
	}
	if refusal := s.refuseSpendLimit(c, target, next); refusal != nil {
		return nil, refusal
	}
	next.since, next.version = target.limit.since, target.limit.version
	if s.quirks.CapChangeStartsPeriod && (next.reset != target.limit.reset || next.amount == "") {
		next.since, next.version = s.now(), next.version+1
	}
	*target.limit = next
	return s.getSpendLimit(c, target)
}

// capNewKey gives a key the cap that its create request asks for. A refusal means that no key is made.
func (s *Server) capNewKey(c *call, k *apiKey, limit spendLimit) error {
	refusal := s.refuseSpendLimit(c, capped{project: k.project, keyID: k.id}, limit)
	switch {
	case refusal == nil:
		k.limit = limit
		return nil
	case s.quirks.BillingDisabled && s.quirks.NewKeyCapIgnored:
		return nil
	case s.quirks.NewKeyCapRefusalInvalid:
		return invalid("spend_limit", "The spend_limit field is not allowed.")
	}
	return refusal
}
