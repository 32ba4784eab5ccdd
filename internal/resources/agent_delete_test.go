package resources

import (
	"testing"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/sandbox"
	"terraform-provider-envai/internal/session"
)

func TestARunSeesThatADeletedAgentHasLeftItsTeams(t *testing.T) {
	t.Parallel()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	server, err := sandbox.Start(sandbox.Options{})
	check(err)
	defer server.Close()
	client, err := envaiclient.New(envaiclient.Config{BaseURL: server.URL, APIKey: server.Credentials.APIKey})
	check(err)
	ctx, s := t.Context(), session.New(client)

	lead, err := client.CreateAgent(ctx, envaiclient.AgentFields{Name: new("lead"), Mode: new("primary"), SystemPrompt: new("Lead.")})
	check(err)
	member, err := client.CreateAgent(ctx, envaiclient.AgentFields{Name: new("member"), Mode: new("subagent"), SystemPrompt: new("Work.")})
	check(err)
	_, err = client.CreateTeam(ctx, envaiclient.TeamFields{Name: new("team"), OrchestratorID: &lead.ID, Members: &[]envaiclient.TeamMember{{AgentID: member.ID}}})
	check(err)
	_, err = s.Inventory.Teams.All(ctx)
	check(err)

	check(agentKind{}.Delete(ctx, s, new(models.FromAgent(member))))
	teams, err := s.Inventory.Teams.All(ctx)
	check(err)
	if len(teams[0].Members) != 0 {
		t.Errorf("the run still sees the members %v", teams[0].Members)
	}
}
