package resources

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
)

// chatCleanupTime is how long a team's delete waits for chats that the same
// destroy is removing.
const chatCleanupTime = 5 * time.Second

type teamKind struct {
	lifecycle.ListsAll[envaiclient.Team]
}

func (teamKind) Describe() lifecycle.Description {
	return lifecycle.Description{
		TypeName:  "envai_team",
		Noun:      "team",
		Schema:    teamSchema(),
		Identity:  []string{"id"},
		IDPattern: rules.TeamID,
		Name:      "name",
	}
}

func (teamKind) Collection(s *session.Session, _ *models.Team) *inventory.Collection[envaiclient.Team] {
	return s.Inventory.Teams
}

func (teamKind) Model(team envaiclient.Team) models.Team { return models.FromTeam(team) }

func (teamKind) Create(ctx context.Context, s *session.Session, write lifecycle.Write[models.Team, envaiclient.Team]) (envaiclient.Team, error) {
	return s.Client.CreateTeam(ctx, write.Changes.Fields())
}

func (teamKind) Update(ctx context.Context, s *session.Session, write lifecycle.Write[models.Team, envaiclient.Team]) (envaiclient.Team, error) {
	return s.Client.UpdateTeam(ctx, write.Prior.ID.ValueString(), write.Changes.Fields())
}

func teamSchema() schema.Schema {
	agentID := validators.IDOf("envai_agent", rules.AgentID)
	return schema.Schema{
		MarkdownDescription: "A team: an orchestrator and the agents it may delegate to. " +
			"The server refuses to delete a team that has chats, so a plan that deletes the team warns about any chats that would remain.",
		Attributes: map[string]schema.Attribute{
			"id":              idAttribute(descriptions.TeamID),
			"name":            nameAttribute(descriptions.TeamName),
			"description":     optionalText(descriptions.TeamDescription, rules.MaxDescriptionLength),
			"orchestrator_id": requiredString(descriptions.TeamOrchestrator, agentID),
			"members": schema.ListNestedAttribute{
				MarkdownDescription: descriptions.TeamMembers + " An agent can be listed only once.",
				Optional:            true,
				Computed:            true,
				Default:             listdefault.StaticValue(models.FromMembers(nil)),
				Validators:          []validator.List{listvalidator.NoNullValues()},
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					// This is Optional and checked in ValidateConfig. If it were Required, the framework would
					// report it as missing from a member that is not known yet.
					"agent_id": schema.StringAttribute{
						MarkdownDescription: descriptions.TeamMemberAgentID + " It is required. The agent should be a `subagent`; a `primary` agent gets a warning.",
						Optional:            true,
						Validators:          validators.Of(agentID),
					},
					"role": optionalText(descriptions.TeamMemberRole, rules.MaxNameLength),
				}},
			},
		},
	}
}

// WithoutSideEffects leaves out the agents that this run has deleted, because the server may
// have removed them from the team.
func (teamKind) WithoutSideEffects(s *session.Session, team models.Team) models.Team {
	team.Members = models.FromMembers(slices.DeleteFunc(team.MemberList(), func(member envaiclient.TeamMember) bool {
		return s.Inventory.Agents.DeletedHere(member.AgentID)
	}))
	return team
}

func (teamKind) Delete(ctx context.Context, s *session.Session, team *models.Team) error {
	id := team.ID.ValueString()
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := s.Client.DeleteTeam(ctx, id)
		if !isRefusal(err) { // A retry is safe only after the server has rejected the request.
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithMaxElapsedTime(chatCleanupTime))

	return explainBlockedDelete(err, teamDeleteAdvice(ctx, s), func() []string {
		return describeChats(ctx, s, chatsOfTeam(ctx, s, id, (*inventory.Collection[envaiclient.Chat]).FetchAll))
	})
}

// CheckDelete warns of the chats that will block the delete.
func (teamKind) CheckDelete(ctx context.Context, s *session.Session, change *lifecycle.Change[models.Team]) {
	chats := chatsOfTeam(ctx, s, change.Prior.ID.ValueString(), (*inventory.Collection[envaiclient.Chat]).All)
	if !isOlderAPI(ctx, s) { // On the older API, a chat that the plan removes stays on the server.
		chats = survivingChats(ctx, change.Plan, chats)
	}
	warnDeleteBlocked(change.Diagnostics, fmt.Sprintf("team %q", change.Prior.Name.Clean()), describeChats(ctx, s, chats), teamDeleteAdvice(ctx, s))
}

func teamDeleteAdvice(ctx context.Context, s *session.Session) string {
	if isOlderAPI(ctx, s) {
		return "This server cannot delete chats, so it will never delete the team. " + forgetAdvice
	}
	return "Delete those chats or their workspaces first, and apply again. " +
		"Terraform deletes a workspace together with its chats if you set force_destroy or " + forceDestroyVariable + ". " + forgetAdvice
}
