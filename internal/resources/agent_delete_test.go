package resources

import (
	"testing"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
	"terraform-provider-envai/internal/session"
)

func TestARunSeesThatADeletedAgentHasLeftItsTeams(t *testing.T) {
	t.Parallel()
	server, err := sandbox.Start(sandbox.Options{})
	require.NoError(t, err)
	defer server.Close()
	client, err := envaiclient.New(envaiclient.Config{BaseURL: server.URL, APIKey: server.Credentials.APIKey})
	require.NoError(t, err)
	ctx, s := t.Context(), session.New(client)

	lead, err := client.CreateAgent(ctx, envaiclient.AgentFields{Name: new("lead"), Mode: new("primary"), SystemPrompt: new("Lead.")})
	require.NoError(t, err)
	member, err := client.CreateAgent(ctx, envaiclient.AgentFields{Name: new("member"), Mode: new("subagent"), SystemPrompt: new("Work.")})
	require.NoError(t, err)
	_, err = client.CreateTeam(ctx, envaiclient.TeamFields{Name: new("team"), OrchestratorID: &lead.ID, Members: &[]envaiclient.TeamMember{{AgentID: member.ID}}})
	require.NoError(t, err)
	_, err = s.Inventory.Teams.All(ctx)
	require.NoError(t, err)

	require.NoError(t, agentKind{}.Delete(ctx, s, new(models.FromAgent(member))))
	teams, err := s.Inventory.Teams.All(ctx)
	require.NoError(t, err)
	if len(teams[0].Members) != 0 {
		t.Errorf("the run still sees the members %v", teams[0].Members)
	}
}
