package datasources

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/values"
)

const maxUsageDays = 90

var _ datasource.DataSourceWithValidateConfig = usageSource{}

type usageModel struct {
	ProjectID types.String `tfsdk:"project_id"`
	From      types.String `tfsdk:"from"`
	To        types.String `tfsdk:"to"`
	APIKeyID  types.String `tfsdk:"api_key_id"`
	Days      []usageDay   `tfsdk:"days"`
}

type usageDay struct {
	spending
	Date                     string            `tfsdk:"date"`
	ByAPIKey                 []keyUsage        `tfsdk:"by_api_key"`
	MediaTotals              map[string]string `tfsdk:"media_totals"`
	UnknownMediaObservations int64             `tfsdk:"unknown_media_observations"`
}

type keyUsage struct {
	spending
	APIKeyID string `tfsdk:"api_key_id"`
}

type spending struct {
	Totals                  map[string]string `tfsdk:"totals"`
	CompletionCount         int64             `tfsdk:"completion_count"`
	InvocationCount         int64             `tfsdk:"invocation_count"`
	UnknownInvocations      int64             `tfsdk:"unknown_invocations"`
	NotSubmittedInvocations int64             `tfsdk:"not_submitted_invocations"`
}

type usageSource struct{ source[usageModel] }

func usage(h *session.Handle) datasource.DataSource {
	return usageSource{source[usageModel]{
		handle:      h,
		name:        "usage",
		description: "What a project's model calls cost, day by day." + descriptions.NeedsCurrentAPI,
		attributes: attributes{
			"project_id": projectIDArgument(),
			"from":       optional(fmt.Sprintf("The first day, as `YYYY-MM-DD` in UTC. A report covers at most %d days. Default: 29 days before `to`.", maxUsageDays)),
			"to":         optional("The last day, as `YYYY-MM-DD` in UTC. Default: today."),
			"api_key_id": optional("Only what this key spent.", validators.IDOf("envai_api_key", rules.APIKeyID)),
			"days": computedObjects("The days, oldest first. The server may leave out days with no usage.", withSpending(attributes{
				"date":                       computedString("The day, as `YYYY-MM-DD`."),
				"by_api_key":                 computedObjects("Each key's share of the day.", withSpending(attributes{"api_key_id": computedString("The key's id.")})),
				"media_totals":               computedAmounts("The known cost of media, by currency. The API does not say whether `totals` includes it."),
				"unknown_media_observations": computedInt("The media jobs whose cost is unknown."),
			})),
		},
		subject: func(usageModel) string { return "the project's usage" },
		read:    readUsage,
	}}
}

func computedAmounts(description string) schema.MapAttribute {
	return schema.MapAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: description}
}

func withSpending(own attributes) attributes {
	maps.Copy(own, attributes{
		"totals":                    computedAmounts("The known cost by currency, as exact decimals, such as `{ USD = \"0.42\" }`."),
		"completion_count":          computedInt("The number of turns."),
		"invocation_count":          computedInt("The number of model calls."),
		"unknown_invocations":       computedInt("The calls whose cost is unknown. Unless this is 0, `totals` is only a lower bound."),
		"not_submitted_invocations": computedInt("The calls that never reached a model."),
	})
	return own
}

func (usageSource) ValidateConfig(ctx context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	day := func(name string) (time.Time, bool) {
		var value types.String
		resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root(name), &value)...)
		if !values.IsKnown(value) {
			return time.Time{}, false
		}
		date, err := time.Parse(time.DateOnly, value.ValueString())
		if err != nil {
			resp.Diagnostics.AddAttributeError(path.Root(name), "Invalid date", fmt.Sprintf("%s is not a date such as \"2027-01-31\".", value))
		}
		return date, err == nil
	}
	from, hasFrom := day("from")
	to, hasTo := day("to")
	if hasFrom && hasTo && (to.Before(from) || !to.Before(from.AddDate(0, 0, maxUsageDays))) {
		resp.Diagnostics.AddAttributeError(path.Root("to"), "Invalid date range",
			fmt.Sprintf("A report covers 1 to %d days, counting both from and to.", maxUsageDays))
	}
}

func readUsage(ctx context.Context, s *session.Session, model *usageModel) error {
	days, err := s.Client.Usage(ctx, envaiclient.UsageFilter{
		From: model.From.ValueString(), To: model.To.ValueString(), APIKeyID: model.APIKeyID.ValueString(),
	})
	slices.SortFunc(days, func(a, b envaiclient.UsageDay) int { return strings.Compare(a.Date, b.Date) })
	model.Days = mapSlice(days, newUsageDay)
	return err
}

func newUsageDay(day envaiclient.UsageDay) usageDay {
	keys := mapSlice(day.ByAPIKey, func(key envaiclient.KeyUsage) keyUsage { return keyUsage{newSpending(key.Spending), key.APIKeyID} })
	slices.SortFunc(keys, func(a, b keyUsage) int { return strings.Compare(a.APIKeyID, b.APIKeyID) })
	return usageDay{
		spending:                 newSpending(day.Spending),
		Date:                     day.Date,
		ByAPIKey:                 keys,
		MediaTotals:              byCurrency(day.Media.Totals),
		UnknownMediaObservations: day.Media.UnknownObservations,
	}
}

func newSpending(s envaiclient.Spending) spending {
	return spending{
		Totals:                  byCurrency(s.Totals),
		CompletionCount:         s.CompletionCount,
		InvocationCount:         s.InvocationCount,
		UnknownInvocations:      s.UnknownInvocations,
		NotSubmittedInvocations: s.NotSubmittedInvocations,
	}
}

func byCurrency(totals []envaiclient.Money) map[string]string {
	byCode := make(map[string]string, len(totals))
	for _, money := range totals {
		byCode[money.Currency] = money.Amount
	}
	return byCode
}
