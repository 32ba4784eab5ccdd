package envaiclient

import (
	"context"
	"time"
)

// Team is an orchestrator and the agents it may delegate to.
type Team struct {
	Ownership
	ID             string       `json:"id"`
	Name           string       `json:"name"`
	Description    string       `json:"description"`
	OrchestratorID string       `json:"orchestrator_id"`
	Members        []TeamMember `json:"members"`
	CreatedAt      time.Time    `json:"created_at"`
	UpdatedAt      time.Time    `json:"updated_at"`
}

func (t Team) hasRequiredFields() bool { return t.ID != "" }

// TeamMember is one agent's place in a team.
type TeamMember struct {
	AgentID string `json:"agent_definition_id"`
	Role    string `json:"role"`
}

// TeamFields holds the writable fields of a team. Members replaces the whole list.
type TeamFields struct {
	Name           *string       `json:"name,omitempty"`
	Description    *string       `json:"-"`
	OrchestratorID *string       `json:"orchestrator_id,omitempty"`
	Members        *[]TeamMember `json:"-"`
}

func (f TeamFields) body() any {
	type member struct {
		AgentID string   `json:"agent_definition_id"`
		Role    nullable `json:"role"`
	}
	var members []member
	if f.Members != nil {
		members = make([]member, len(*f.Members))
		for i, m := range *f.Members {
			members[i] = member{m.AgentID, nullable(m.Role)}
		}
	}
	return struct {
		TeamFields
		Description *nullable `json:"description,omitempty"`
		Members     []member  `json:"members,omitzero"`
	}{f, (*nullable)(f.Description), members}
}

// ListTeams returns every team, with all of its fields.
func (c *Client) ListTeams(ctx context.Context) ([]Team, error) {
	return callForList[Team](ctx, c, c.call("listTeams", "GET /teams"))
}

// GetTeam returns one team.
func (c *Client) GetTeam(ctx context.Context, id string) (Team, error) {
	return callForObject[Team](ctx, c, c.call("getTeam", "GET /teams/{}", id))
}

// CreateTeam makes a team.
func (c *Client) CreateTeam(ctx context.Context, fields TeamFields) (Team, error) {
	return callForObject[Team](ctx, c, c.call("createTeam", "POST /teams").json(fields.body()))
}

// UpdateTeam changes the fields that are set.
func (c *Client) UpdateTeam(ctx context.Context, id string, fields TeamFields) (Team, error) {
	return callForObject[Team](ctx, c, c.call("updateTeam", "PUT /teams/{}", id).json(fields.body()))
}

// DeleteTeam deletes a team. The server refuses while it has chats.
func (c *Client) DeleteTeam(ctx context.Context, id string) error {
	return c.noContent(ctx, c.call("deleteTeam", "DELETE /teams/{}", id))
}
