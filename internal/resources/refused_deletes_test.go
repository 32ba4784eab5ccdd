package resources_test

import (
	"fmt"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

const willBeRefused = "will probably fail"

func TestAccPlanWarnsOfRefusedDeletes(t *testing.T) {
	t.Parallel()
	const everything = `
resource "envai_agent" "lead" {
  name          = "lead"
  mode          = "primary"
  system_prompt = "Lead."
}
resource "envai_team" "this" {
  for_each        = toset(["used", "unused"])
  name            = each.key
  orchestrator_id = envai_agent.lead.id
}
resource "envai_workspace" "this" {
  for_each = toset(["used", "unused"])
  name     = each.key
}
resource "envai_chat" "managed" {
  workspace_id = envai_workspace.this["unused"].id
  team_id      = envai_team.this["unused"].id
}
output "team" { value = envai_team.this["used"].id }
`
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		cli.Write("main.tf", everything)
		cli.Apply()
		workspace := contentWorkspaces(t, env)["used"]
		chat := require.OK(env.API.CreateChat(t.Context(), workspace, cli.Output("team")))(t)
		advice := "ENVAI_FORCE_DESTROY=" + workspace

		destroyPlan := cli.Must("plan", "-destroy", "-json").Output
		cli.Write("main.tf", "")
		for _, plan := range []acctest.Result{{Output: destroyPlan}, cli.Must("plan", "-json")} {
			plan.Expect(t, 0, `Deleting workspace \"used\" `+willBeRefused, `Deleting team \"used\" `+willBeRefused, chat.ID, advice)
			require.Equal(t, false, plan.Contains(`\"unused\" `+willBeRefused))
		}
		cli.Run("apply", "-auto-approve").Expect(t, 1, `Cannot delete workspace "used"`, `Cannot delete team "used"`, advice, "terraform state rm")

		cli.Env["ENVAI_FORCE_DESTROY"] = workspace
		require.Equal(t, false, cli.Apply().Contains(willBeRefused))
		require.Equal(t, map[string]string{}, contentWorkspaces(t, env))
		require.Equal(t, "", cli.Must("state", "list").Stdout)
	})
}

func TestAccReplacedWorkspaceCanBeForcedOut(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{})
	site.Write("main.tf", block("envai_workspace", "this", `name = "old"`, "lifecycle { create_before_destroy = true }"))
	site.Apply()
	old := contentWorkspaces(t, site.Env)["old"]
	require.OK(site.API.CreateChat(t.Context(), old, site.newTeam("team")))(t)

	site.Write("main.tf", block("envai_workspace", "this", `name = "new"`, "lifecycle { create_before_destroy = true }"))
	site.Run("apply", "-auto-approve", "-replace=envai_workspace.this").Expect(t, 1, "ENVAI_FORCE_DESTROY="+old)
	site.Must("plan").Expect(t, 0, "deposed", willBeRefused)

	site.CLI.Env["ENVAI_FORCE_DESTROY"] = old
	site.Apply()
	require.Equal(t, "", contentWorkspaces(t, site.Env)["old"])
}

func TestAccBlockingCronIsNamed(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{})
	team := site.newTeam("team")
	site.Write("main.tf", block("envai_workspace", "this", `name = "busy"`, "force_destroy = true")+
		block("envai_chat", "this", "workspace_id = local.workspace", fmt.Sprintf("team_id = %q", team)))
	site.Apply()
	inWorkspace := site.Sandbox.AddCron(require.OK(site.API.CreateChat(t.Context(), contentWorkspaces(t, site.Env)["busy"], team))(t).ID, "Report.")
	inChat := site.Sandbox.AddCron(site.chats()[0].ID, "Remind.")

	site.Must("plan", "-destroy", "-out=plan").Expect(t, 0, willBeRefused, inWorkspace, inChat)
	site.Run("apply", "plan").Expect(t, 1, inWorkspace, inChat, "terraform state rm")
}
