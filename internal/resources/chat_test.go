package resources_test

import (
	"fmt"
	"sync"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func chatBlock(label, teamID string) string {
	return block("envai_chat", label, "workspace_id = local.workspace", fmt.Sprintf("team_id = %q", teamID))
}

// chatTeams counts the workspace's chats by team.
func (s *contentSite) chatTeams() map[string]int {
	s.t.Helper()
	teams := map[string]int{}
	for _, chat := range s.chats() {
		teams[chat.TeamID]++
	}
	return teams
}

// It stays off live servers, where the older API would keep its teams for good.
func TestAccChatLifecycle(t *testing.T) {
	t.Parallel()
	acctest.EachSandbox(t, func(t *testing.T, env *acctest.Env) {
		site := newContentSite(t, env, env.Terraform(t))
		first, second := site.newTeam("first"), site.newTeam("second")
		site.Write("main.tf", chatBlock("a", first)+chatBlock("b", first))
		require.Equal(t, !env.Current(), site.Apply().Contains("This chat can never be deleted"))
		require.Equal(t, map[string]int{first: 2}, site.chatTeams())

		chats := site.chats()
		site.reimport(fmt.Sprintf(`
import {
  to = envai_chat.a
  id = "${local.workspace}:%s"
}
import {
  to       = envai_chat.b
  identity = { workspace_id = local.workspace, id = %q }
}`, chats[0].ID, chats[1].ID)).Expect(t, 0, "2 imported, 0 added, 0 changed, 0 destroyed")
		site.Settled()

		site.Write("main.tf", chatBlock("b", second))
		replaced := site.Apply().Expect(t, 0, "1 added, 0 changed, 2 destroyed")
		if env.Current() {
			require.Equal(t, map[string]int{second: 1}, site.chatTeams())
			return
		}
		replaced.Expect(t, 0, "without deleting it", "older API", chats[0].ID, chats[1].ID)
		require.Equal(t, map[string]int{first: 2, second: 1}, site.chatTeams())
	})
}

const chatTeamConfig = `
resource "envai_agent" "lead" {
  name          = "lead"
  mode          = "primary"
  system_prompt = "Lead."
}
resource "envai_team" "this" {
  name            = "support"
  orchestrator_id = envai_agent.lead.id
}
output "team" {
  value = envai_team.this.id
}`

func TestAccChatBlocksItsTeam(t *testing.T) {
	t.Parallel()
	for generation, advice := range map[sandbox.Generation]string{sandbox.Current: "Delete those chats", sandbox.Older: "cannot delete chats"} {
		t.Run(generation.String(), func(t *testing.T) {
			t.Parallel()
			site := contentSiteOn(t, sandbox.Options{Generation: generation})
			site.Write("main.tf", chatTeamConfig)
			site.Apply()
			team := site.Output("team")
			chat, err := site.API.CreateChat(t.Context(), site.workspace, team)
			require.NoError(t, err)

			site.tryDestroy().Expect(t, 1, `Cannot delete team "support"`, chat.ID, site.workspace, advice)
			require.Equal(t, map[string]int{team: 1}, site.chatTeams())
		})
	}
}

func TestAccChatIsAwaitedByItsTeam(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{Quirks: sandbox.AllQuirks()})
	site.Write("main.tf", chatTeamConfig)
	site.Apply()
	site.Write("chat.tf", chatBlock("a", site.Output("team"))) // by id, so Terraform knows of no order
	site.Apply()

	// The chat goes only once the team's delete has been refused.
	refused := make(chan struct{})
	release := sync.OnceFunc(func() { close(refused) })
	defer release()
	site.Sandbox.Inject(
		sandbox.Fault{Method: "DELETE", Path: "/teams/*", AfterWrite: true, Hook: func(sandbox.Request) { release() }},
		sandbox.Fault{Method: "DELETE", Path: "/workspaces/*/chats/*", Hook: func(sandbox.Request) { <-refused }},
	)
	site.tryDestroy().Expect(t, 0, "3 destroyed")
	teams, err := site.API.ListTeams(t.Context())
	require.NoError(t, err)
	require.Equal(t, 0, len(teams)+len(site.chats()))
	require.Equal(t, 422, site.Sandbox.RequestsTo("DELETE", "/teams/*")[0].Status)
}

func TestAccChatWithARunningTurnIsKept(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{Turns: []sandbox.Turn{{Steps: []sandbox.Step{{Hang: true}}}}})
	site.Write("main.tf", chatBlock("a", site.newTeam("busy")))
	site.Apply()
	_, err := site.API.SendMessage(t.Context(), site.chats()[0].ID, envaiclient.Message{Text: "Go on."})
	require.NoError(t, err)

	site.tryDestroy().Expect(t, 1, "Cannot delete chat", "Wait for the turn or cancel it")
	require.Equal(t, 1, len(site.chats()))
}
