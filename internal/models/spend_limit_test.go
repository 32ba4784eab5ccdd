package models

import (
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/values"
)

func TestSpendLimitComparesValuesNotText(t *testing.T) {
	stored := envaiclient.SpendLimit{Amount: new("50.000000000000"), Reset: &envaiclient.SpendReset{
		Unit: "month", Every: 1, Timezone: "Europe/Rome", AnchorAt: time.Date(2023, 12, 31, 23, 0, 0, 0, time.UTC),
	}}
	remote := FromSpendLimit(stored)
	if got := remote.AmountEUR.ValueString() + " " + remote.ResetAnchor.ValueString(); got != "50 2024-01-01T00:00" {
		t.Errorf("mapped to %s", got)
	}
	for _, row := range []struct {
		amount, anchor string
		same           bool
	}{
		{"50", "2024-01-01T00:00", true},
		{"050.00", "2024-01-01T00:00:00", true},
		{"50", "2023-12-31T23:00:00Z", true},
		{"50", "2024-01-01T00:00:00Z", false},
		{"500", "2024-01-01T00:00", false},
		{"50.000000000001", "2024-01-01T00:00", false},
	} {
		written := remote
		written.AmountEUR = values.Amount{StringValue: types.StringValue(row.amount)}
		written.ResetAnchor = values.Anchor{StringValue: types.StringValue(row.anchor)}
		if written.Matches(stored) != row.same {
			t.Errorf("%+v: Matches gives the opposite", row)
		}
	}
}

func TestSpendLimitOfZeroIsACap(t *testing.T) {
	zero := SpendLimit{AmountEUR: values.NewAmount("0.00")}
	if fields := zero.Fields(); fields.Amount == nil || *fields.Amount != "0" || fields.Reset != nil || zero.Matches(envaiclient.SpendLimit{}) {
		t.Errorf("sends %+v", fields)
	}
}
