package envaiclient

import (
	"context"
	"fmt"
	"time"
)

// WikiRunKind says what a run does.
type WikiRunKind string

// An inbox run indexes new sources, an outbox run deletes withdrawn ones, and
// a sync does both.
const (
	WikiInbox  WikiRunKind = "inbox"
	WikiOutbox WikiRunKind = "outbox"
	WikiSync   WikiRunKind = "sync"
)

// WikiOperation is a run over a workspace's whole inbox or outbox.
type WikiOperation struct {
	ID          string      `json:"operation_id"`
	WorkspaceID string      `json:"workspace_id"`
	Kind        WikiRunKind `json:"kind"`
	// Status is queued, running, completed or failed.
	Status           string        `json:"status"`
	Phases           WikiPhases    `json:"phases"`
	StartedAt        *time.Time    `json:"started_at"`
	FinishedAt       *time.Time    `json:"finished_at"`
	ReportedProblems []WikiProblem `json:"reported_problems"`
	UsageCost        *UsageCost    `json:"usage_cost"`
}

func (o WikiOperation) hasRequiredFields() bool { return o.ID != "" && o.Status != "" }

// Finished reports whether the run has completed or failed.
func (o WikiOperation) Finished() bool { return o.Status == "completed" || o.Status == "failed" }

// WikiPhases holds the phases that a run has.
type WikiPhases struct {
	Inbox  *WikiPhase `json:"inbox"`
	Outbox *WikiPhase `json:"outbox"`
}

// UnmarshalJSON also accepts [], which is how PHP encodes an empty object.
func (p *WikiPhases) UnmarshalJSON(data []byte) error {
	type plain WikiPhases
	return unmarshalObject(data, (*plain)(p))
}

// WikiPhase is the progress of the inbox or the outbox.
type WikiPhase struct {
	// Status is pending, running, completed, failed or skipped_empty.
	Status    string          `json:"status"`
	Selected  int             `json:"selected"`
	Succeeded int             `json:"succeeded"`
	Withdrawn int             `json:"withdrawn"`
	Failed    int             `json:"failed"`
	Files     []WikiPhaseFile `json:"files"`
}

// WikiPhaseFile is what a phase did with one source.
type WikiPhaseFile struct {
	FileID string `json:"file_id"`
	// Status is pending, running, succeeded, withdrawn, failed or deferred.
	Status    string `json:"status"`
	ErrorCode string `json:"error_code"`
}

// WikiProblem is something that the indexing agent found wrong with a source.
type WikiProblem struct {
	FileID  string `json:"file_id"`
	Message string `json:"message"`
}

// StartWikiRun queues a run. If the reply is lost, it retries with the same idempotency key. A key
// that was used before returns that earlier run.
func (c *Client) StartWikiRun(ctx context.Context, workspaceID string, kind WikiRunKind, webhookURL, idempotencyKey string) (WikiOperation, error) {
	var r *request
	switch kind {
	case WikiInbox:
		r = c.call("createWikiInboxRun", "POST /workspaces/{}/wiki/inbox/runs", workspaceID)
	case WikiOutbox:
		r = c.call("createWikiOutboxRun", "POST /workspaces/{}/wiki/outbox/runs", workspaceID)
	case WikiSync:
		r = c.call("createWikiSyncRun", "POST /workspaces/{}/wiki/syncs", workspaceID)
	default:
		return WikiOperation{}, fmt.Errorf("%q is not a kind of wiki run", kind)
	}
	body := map[string]string{"webhook_url": webhookURL}
	return callForObject[WikiOperation](ctx, c, r.withContractVersion().retryableWithKey(idempotencyKey).json(body))
}

// GetWikiOperation returns the state of a run.
func (c *Client) GetWikiOperation(ctx context.Context, workspaceID, id string) (WikiOperation, error) {
	return callForObject[WikiOperation](ctx, c, c.call("getWikiOperation", "GET /workspaces/{}/wiki/operations/{}", workspaceID, id).withContractVersion())
}
