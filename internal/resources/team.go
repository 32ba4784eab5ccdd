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
			"The server will not delete a team that has chats, and the plan warns of those that it does not delete.",
		Attributes: map[string]schema.Attribute{
			"id":              idAttribute("The team's id."),
			"name":            nameAttribute("Unique among the project's teams."),
			"description":     optionalText("What the team is for.", rules.MaxDescriptionLength),
			"orchestrator_id": requiredString("The `primary` agent that leads the team.", agentID),
			"members": schema.ListNestedAttribute{
				MarkdownDescription: "The other agents, in order, each at most once.",
				Optional:            true,
				Computed:            true,
				Default:             listdefault.StaticValue(models.FromMembers(nil)),
				Validators:          []validator.List{listvalidator.NoNullValues()},
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					// The framework would find a Required one missing from a member that is not known yet.
					"agent_id": schema.StringAttribute{
						MarkdownDescription: "A `subagent` agent; a `primary` one gets a warning. Every member must have one.",
						Optional:            true,
						Validators:          validators.Of(agentID),
					},
					"role": optionalText("What it does in this team. At most 255 characters.", rules.MaxNameLength),
				}},
			},
		},
	}
}

// WithoutSideEffects leaves out the members that this run has deleted.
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
		if !isBlocked(err) { // only a refusal shows that it is safe to send again
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithMaxElapsedTime(chatCleanupTime))

	return explainBlock(err, teamWayOut(ctx, s), func() []string {
		return describeChats(ctx, s, chatsOfTeam(ctx, s, id, (*inventory.Collection[envaiclient.Chat]).FetchAll))
	})
}

// CheckDelete warns of the chats that will block the delete.
func (teamKind) CheckDelete(ctx context.Context, s *session.Session, change *lifecycle.Change[models.Team]) {
	chats := chatsOfTeam(ctx, s, change.Prior.ID.ValueString(), (*inventory.Collection[envaiclient.Chat]).All)
	if !isOperations65(ctx, s) { // there, a chat that the plan removes stays on the server
		chats = survivingChats(ctx, change.Plan, chats)
	}
	warnOfRefusal(change.Diagnostics, fmt.Sprintf("team %q", change.Prior.Name.Clean()), describeChats(ctx, s, chats), teamWayOut(ctx, s))
}

func teamWayOut(ctx context.Context, s *session.Session) string {
	if isOperations65(ctx, s) {
		return "This server cannot delete chats, so it will never delete the team. " + forgetAdvice
	}
	return "Delete those chats or their workspaces first, and apply again. " +
		"A workspace that Terraform deletes takes its chats with it under force_destroy or " + forceDestroyVariable + ". " + forgetAdvice
}
