package datasources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

type spendLimitModel struct {
	models.SpendLimit
	ProjectID      types.String      `tfsdk:"project_id"`
	CanManage      types.Bool        `tfsdk:"can_manage"`
	SpentEUR       *string           `tfsdk:"spent_eur"`
	ReservedEUR    *string           `tfsdk:"reserved_eur"`
	RemainingEUR   *string           `tfsdk:"remaining_eur"`
	PeriodStartsAt timetypes.RFC3339 `tfsdk:"period_starts_at"`
	PeriodEndsAt   timetypes.RFC3339 `tfsdk:"period_ends_at"`
}

func spendLimit(h *session.Handle) datasource.DataSource {
	return source[spendLimitModel]{
		handle: h,
		name:   "spend_limit",
		description: "A project's spend limit, with what is spent and what is left. Amounts are exact decimals, in euros. " +
			"It is an error while the server's billing is off." + needsLogin,
		attributes: attributes{
			"project_id": projectIDOrDefault(),
			"amount_eur": schema.StringAttribute{
				Computed: true, CustomType: values.AmountType{},
				MarkdownDescription: descriptions.SpendLimitAmount + " Null if the project has no limit.",
			},
			"reset":          computedString(descriptions.SpendLimitReset),
			"reset_every":    computedInt(descriptions.SpendLimitEvery),
			"reset_timezone": computedString(descriptions.SpendLimitTimezone),
			"reset_anchor": schema.StringAttribute{
				Computed: true, CustomType: values.AnchorType{},
				MarkdownDescription: descriptions.SpendLimitAnchor,
			},
			"can_manage":       computedBool("Whether the signed-in person may change the limit."),
			"spent_eur":        computedString("What was spent in this period. Null if no period is running."),
			"reserved_eur":     computedString("What is held for work that is still running. Null if no period is running."),
			"remaining_eur":    computedString("What is left in this period. Null if the project has no limit."),
			"period_starts_at": computedTime("When this period started. Null if no period is running."),
			"period_ends_at":   computedTime("When this period ends. Null if it never does."),
		},
		subject: func(config spendLimitModel) string {
			return "the spend limit of " + projectSubject(config.ProjectID.ValueString())
		},
		read: readSpendLimit,
	}
}

func readSpendLimit(ctx context.Context, s *session.Session, model *spendLimitModel) error {
	if err := fillProjectID(ctx, s, &model.ProjectID); err != nil {
		return err
	}
	status, err := s.Client.GetProjectSpendLimit(ctx, model.ProjectID.ValueString())
	if err != nil {
		return inventory.ExplainAdminRefusal(err)
	}
	model.SpendLimit, model.CanManage = models.FromSpendLimit(status.SpendLimit), types.BoolValue(status.CanManage)
	if period := status.Period; period != nil {
		model.SpentEUR, model.ReservedEUR = canonicalAmount(&period.Spent), canonicalAmount(&period.Reserved)
		model.RemainingEUR = canonicalAmount(period.Remaining)
		model.PeriodStartsAt, model.PeriodEndsAt = models.Time(&period.StartsAt), models.Time(period.EndsAt)
	}
	return nil
}
