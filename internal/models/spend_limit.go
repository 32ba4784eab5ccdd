package models

import (
	"cmp"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/values"
)

// SpendLimit holds the arguments of a spend limit, on a project or on a key. A null argument
// means its default, and a null amount means no limit.
type SpendLimit struct {
	AmountEUR     values.Amount `tfsdk:"amount_eur"`
	Reset         types.String  `tfsdk:"reset"`
	ResetEvery    types.Int64   `tfsdk:"reset_every"`
	ResetTimezone types.String  `tfsdk:"reset_timezone"`
	ResetAnchor   values.Anchor `tfsdk:"reset_anchor"`
}

// SpendLimitTypes are the attribute types of SpendLimit as an object.
var SpendLimitTypes = map[string]attr.Type{
	"amount_eur":     values.AmountType{},
	"reset":          types.StringType,
	"reset_every":    types.Int64Type,
	"reset_timezone": types.StringType,
	"reset_anchor":   values.AnchorType{},
}

// FromSpendLimit converts an API spend limit to its model. A limit that never resets gets the
// default schedule.
func FromSpendLimit(limit envaiclient.SpendLimit) SpendLimit {
	reset := *cmp.Or(limit.Reset, SpendLimit{}.schedule())
	mapped := SpendLimit{
		Reset:         types.StringValue(reset.Unit),
		ResetEvery:    types.Int64Value(reset.Every),
		ResetTimezone: types.StringValue(reset.Timezone),
	}
	mapped.ResetAnchor = values.NewAnchor(reset.AnchorAt.In(mapped.zone()))
	if limit.Amount != nil {
		mapped.AmountEUR = values.NewAmount(*limit.Amount)
	}
	return mapped
}

// Fields returns the request body with the whole limit, because the API cannot change only a
// part.
func (l SpendLimit) Fields() envaiclient.SpendLimit {
	if l.AmountEUR.IsNull() {
		return envaiclient.SpendLimit{}
	}
	limit := envaiclient.SpendLimit{Amount: new(rules.CanonicalAmount(l.AmountEUR.ValueString()))}
	if l.Reset.ValueString() != "" {
		limit.Reset = l.schedule()
	}
	return limit
}

func (l SpendLimit) schedule() *envaiclient.SpendReset {
	anchor, _ := rules.ParseAnchor(cmp.Or(l.ResetAnchor.ValueString(), rules.DefaultResetAnchor), l.zone()) // The schema has validated it.
	return &envaiclient.SpendReset{
		Unit:     l.Reset.ValueString(),
		Every:    cmp.Or(l.ResetEvery.ValueInt64(), rules.DefaultResetEvery),
		AnchorAt: anchor,
		Timezone: cmp.Or(l.ResetTimezone.ValueString(), rules.DefaultResetTimezone),
	}
}

// zone returns the limit's time zone, or UTC if the provider does not know that zone.
func (l SpendLimit) zone() *time.Location {
	zone, _ := rules.LoadTimezone(l.ResetTimezone.ValueString())
	return cmp.Or(zone, time.UTC)
}

// Matches reports whether the server's limit is the one that l describes. Every argument of l must be known.
func (l SpendLimit) Matches(stored envaiclient.SpendLimit) bool {
	if l.AmountEUR.IsNull() || stored.Amount == nil {
		return l.AmountEUR.IsNull() && stored.Amount == nil
	}
	return len(values.DifferingAttributes(new(FromSpendLimit(l.Fields())), new(FromSpendLimit(stored)), values.Names[SpendLimit]())) == 0
}

// KeepAnchorSpelling plans prior's anchor if it is the same moment, written in another way.
func (l *SpendLimit) KeepAnchorSpelling(prior SpendLimit) {
	if l.ResetTimezone.Equal(prior.ResetTimezone) && l.ResetAnchor.SameIn(l.zone(), prior.ResetAnchor) {
		l.ResetAnchor = prior.ResetAnchor
	}
}

// Validate refuses a schedule without a unit, which the server could not store.
// parent is the path of the block, or path.Empty() for a resource.
func (l SpendLimit) Validate(parent path.Path, diags *diag.Diagnostics) {
	if l.Reset.IsUnknown() || l.Reset.ValueString() != "" {
		return
	}
	defaults := FromSpendLimit(envaiclient.SpendLimit{})
	for _, name := range []string{"reset_every", "reset_timezone", "reset_anchor"} {
		if value := values.Get(&l, name); values.IsKnown(value) && !values.Same(value, values.Get(&defaults, name)) {
			diags.AddAttributeError(parent.AtName(name), name+" needs reset",
				"Without reset the cap never resets, so "+name+` has no effect. Set reset, for example to "month", or remove `+name+".")
		}
	}
}
