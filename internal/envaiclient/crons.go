package envaiclient

import (
	"context"
	"time"
)

// CronActive is the status of a cron that will run again. It blocks deleting its chat and its workspace.
const CronActive = "active"

// Cron is a prompt that an agent has scheduled for itself.
type Cron struct {
	ID           string `json:"id"`
	WorkspaceID  string `json:"workspace_id"`
	OriginChatID string `json:"origin_chat_id"`
	TeamID       string `json:"team_id"`
	Status       string `json:"status"`
	// Prompt is erased when the cron ends.
	Prompt          string     `json:"prompt"`
	TargetMode      string     `json:"target_mode"`
	IntervalMinutes *int64     `json:"interval_minutes"`
	DailyAt         *string    `json:"daily_at"`
	Timezone        *string    `json:"timezone"`
	RepeatCount     *int64     `json:"repeat_count"`
	ScheduledCount  int64      `json:"scheduled_count"`
	DeliveryCount   int64      `json:"delivery_count"`
	StartAt         *time.Time `json:"start_at"`
	Until           *time.Time `json:"until"`
	MaxUntil        *time.Time `json:"max_until"`
	NextDueAt       *time.Time `json:"next_due_at"`
}

func (c Cron) hasRequiredFields() bool { return c.ID != "" }

// CronFilter narrows a list of crons. An empty field matches all.
type CronFilter struct {
	Status, OriginChatID string
}

// ListCrons returns a workspace's crons, oldest first.
func (c *Client) ListCrons(ctx context.Context, workspaceID string, filter CronFilter) ([]Cron, error) {
	return callForList[Cron](ctx, c, c.call("listChatCrons", "GET /workspaces/{}/crons", workspaceID).currentOnly("crons").
		param("status", filter.Status).param("origin_chat_id", filter.OriginChatID))
}
