package datasources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/session"
)

type cronsModel struct {
	WorkspaceID string       `tfsdk:"workspace_id"`
	Status      types.String `tfsdk:"status"`
	Crons       []cron       `tfsdk:"crons"`
}

type cron struct {
	ID              string            `tfsdk:"id"`
	OriginChatID    string            `tfsdk:"origin_chat_id"`
	TeamID          string            `tfsdk:"team_id"`
	Status          string            `tfsdk:"status"`
	Prompt          string            `tfsdk:"prompt"`
	TargetMode      string            `tfsdk:"target_mode"`
	IntervalMinutes *int64            `tfsdk:"interval_minutes"`
	DailyAt         *string           `tfsdk:"daily_at"`
	Timezone        *string           `tfsdk:"timezone"`
	RepeatCount     *int64            `tfsdk:"repeat_count"`
	ScheduledCount  int64             `tfsdk:"scheduled_count"`
	DeliveryCount   int64             `tfsdk:"delivery_count"`
	StartAt         timetypes.RFC3339 `tfsdk:"start_at"`
	Until           timetypes.RFC3339 `tfsdk:"until"`
	MaxUntil        timetypes.RFC3339 `tfsdk:"max_until"`
	NextDueAt       timetypes.RFC3339 `tfsdk:"next_due_at"`
}

func crons(h *session.Handle) datasource.DataSource {
	return source[cronsModel]{
		handle: h,
		name:   "crons",
		description: "Lists the prompts that agents have scheduled in a workspace. Each run is a paid turn, " +
			"and an active cron blocks deleting its chat and the workspace." + descriptions.NeedsCurrentAPI,
		attributes: attributes{
			"workspace_id": workspaceID(),
			"status":       optional("Only crons that are `active`, or `completed`.", stringvalidator.OneOf(envaiclient.CronActive, "completed")),
			"crons": computedObjects("The crons, oldest first.", attributes{
				"id":               computedString("The cron's id."),
				"origin_chat_id":   computedString("The chat in which it was made."),
				"team_id":          computedString("The team that runs it."),
				"status":           computedString("`active` or `completed`."),
				"prompt":           computedString("The message that it sends. Empty once the cron has ended."),
				"target_mode":      computedString("`same_chat`, or `new_chat` for a new chat on each run."),
				"interval_minutes": computedInt("The minutes between runs. Null for a daily cron."),
				"daily_at":         computedString("The time of a daily cron, as `HH:MM`, or null."),
				"timezone":         computedString("The time zone of `daily_at`, or null."),
				"repeat_count":     computedInt("How many times it runs in all, or null."),
				"scheduled_count":  computedInt("How many runs were started, failed ones too."),
				"delivery_count":   computedInt("How many runs were delivered."),
				"start_at":         computedTime("When it starts, or null."),
				"until":            computedTime("When it ends, or null."),
				"max_until":        computedTime("When the server ends it at the latest."),
				"next_due_at":      computedTime("When it runs next, or null."),
			}),
		},
		subject: func(config cronsModel) string { return "the crons of workspace " + config.WorkspaceID },
		read:    readCrons,
	}
}

func readCrons(ctx context.Context, s *session.Session, model *cronsModel) error {
	all, err := s.Client.ListCrons(ctx, model.WorkspaceID, envaiclient.CronFilter{Status: model.Status.ValueString()})
	model.Crons = mapSlice(all, newCron)
	return err
}

func newCron(c envaiclient.Cron) cron {
	return cron{
		ID: c.ID, OriginChatID: c.OriginChatID, TeamID: c.TeamID, Status: c.Status, Prompt: c.Prompt, TargetMode: c.TargetMode,
		IntervalMinutes: c.IntervalMinutes, DailyAt: c.DailyAt, Timezone: c.Timezone,
		RepeatCount: c.RepeatCount, ScheduledCount: c.ScheduledCount, DeliveryCount: c.DeliveryCount,
		StartAt: models.Time(c.StartAt), Until: models.Time(c.Until),
		MaxUntil: models.Time(c.MaxUntil), NextDueAt: models.Time(c.NextDueAt),
	}
}
