package resources_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// inParents has an object of each sort that a changed id replaces. It takes the ids from local.ids.
var inParents = block("envai_project", "p", "company_id = local.ids.company", `name = "p"`, "deletion_protection = false") +
	block("envai_company_member", "ada", "company_id = local.ids.company", "email = local.ids.email", `role = "user"`) +
	block("envai_project_member", "ada", "project_id = local.ids.project", "email = envai_company_member.ada.email") +
	block("envai_spend_limit", "cap", "project_id = local.ids.project", "amount_eur = 5") +
	searchTool("t", "project_id = local.ids.project") +
	block("envai_workspace_file", "f", "workspace_id = local.ids.workspace", `path = "/a.md"`, `content = "Hello."`) +
	block("envai_workspace_directory", "d", "workspace_id = local.ids.workspace", `path = "/docs"`, `source_dir = "docs"`) +
	block("envai_chat", "c", "workspace_id = local.ids.workspace", "team_id = local.ids.team")

func newWorkspaceAndTeam(t *testing.T, api *envaiclient.Client) (workspaceID, teamID string) {
	t.Helper()
	ctx := t.Context()
	workspace := require.OK(api.CreateWorkspace(ctx, envaiclient.WorkspaceFields{Name: new("w")}))(t)
	agent := require.OK(api.CreateAgent(ctx, envaiclient.AgentFields{Name: new("a"), Mode: new("primary"), SystemPrompt: new("Work.")}))(t)
	team := require.OK(api.CreateTeam(ctx, envaiclient.TeamFields{Name: new("m"), OrchestratorID: &agent.ID}))(t)
	return workspace.ID, team.ID
}

// parentIDs makes what inParents needs, and returns an expression for local.ids.
func parentIDs(t *testing.T, env *acctest.Env, cli *acctest.CLI) string {
	t.Helper()
	cli.Write("docs/b.md", "Hello.\n")
	own := env.Sandbox.Credentials
	workspace, team := newWorkspaceAndTeam(t, env.API)
	return fmt.Sprintf(`{ company = %q, project = %q, workspace = %q, team = %q, email = "ada@example.com" }`, own.CompanyID, own.ProjectID, workspace, team)
}

func TestAccAnIDThatIsOnlyUnknownReplacesNothing(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		ids := parentIDs(t, env, cli)
		// The output is unknown in every plan that replaces terraform_data, as a deferred data source is.
		configure := func(ids string) {
			cli.Write("main.tf", inParents+block("terraform_data", "ids", "input = "+ids)+"locals { ids = terraform_data.ids.output }")
		}
		configure(ids)
		cli.Apply()
		env.Sandbox.ResetRequests()
		// The ids wait for a new project, which has nothing to do with them.
		cli.Write("new.tf", block("envai_project", "new", fmt.Sprintf("company_id = %q", env.Sandbox.Credentials.CompanyID), `name = "new"`))
		cli.Write("main.tf", strings.Replace(cli.Read("main.tf"), "input = ", "depends_on = [envai_project.new]\ninput = ", 1))
		cli.Apply("-replace=terraform_data.ids").Expect(t, 0, "2 to add, 8 to change, 1 to destroy")
		expectSame(t, 1, len(writes(env)))

		env.Sandbox.ResetRequests()
		other := env.Sandbox.NewProject()
		env.Sandbox.SetMember(other.CompanyID, env.Sandbox.Credentials.Email, "admin")
		configure(fmt.Sprintf("merge(%s, { company = %q, project = %q })", ids, other.CompanyID, other.ProjectID))
		cli.Run("apply", "-auto-approve").Expect(t, 1, `The company_id of project "p" has changed`, `The project_id of tool "search" has changed`)
		expectSame(t, 0, len(writes(env)))
		cli.Must("plan").Expect(t, 0, "5 to add, 0 to change, 5 to destroy")
	})
}

func TestAccMovingToANewProjectTakesOneApply(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	cli.Write("main.tf", searchTool("t"))
	cli.Apply()
	// It leaves the provider's project, and then one that this configuration manages.
	for _, name := range []string{"first", "second"} {
		cli.Write(name+".tf", block("envai_project", name, fmt.Sprintf("company_id = %q\nname = %q", env.Sandbox.Credentials.CompanyID, name)))
		cli.Write("main.tf", searchTool("t", "project_id = envai_project."+name+".id"))
		cli.Apply().Expect(t, 0, "2 added, 0 changed, 1 destroyed")
	}
}

func TestAccMovingAPendingMemberGivesNoWarning(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	company := fmt.Sprintf("company_id = %q", env.Sandbox.Credentials.CompanyID)
	cli.Write("main.tf", block("envai_project", "p", company, `name = "p"`)+block("envai_company_member", "ada", company, `email = "ada@example.com"`, `role = "user"`))
	for _, project := range []string{strconv.Quote(env.Sandbox.Credentials.ProjectID), "envai_project.p.id"} {
		cli.Write("member.tf", block("envai_project_member", "ada", "project_id = "+project, "email = envai_company_member.ada.email"))
		if output := cli.Apply().Output; strings.Contains(output, "will not create") {
			t.Errorf("the plan warns:\n%s", output)
		}
	}
}

func TestAccAnUnknownWorkspaceIDRunsNoWikiSync(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{})
	site.Write("main.tf", block("terraform_data", "id", "input = local.workspace")+
		block("envai_wiki_sync", "s", "workspace_id = terraform_data.id.output", `webhook_url = "https://example.com/hook"`))
	site.Apply()
	site.Sandbox.ResetRequests()
	site.Apply("-replace=terraform_data.id")
	expectSame(t, 0, len(writes(site.Env)))
}

func TestAccAMistypedIDStopsTheReplacement(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	ids := parentIDs(t, env, cli)
	cli.Write("main.tf", inParents+"locals { ids = "+ids+" }")
	cli.Apply()

	const missing = "01JQ3V5W8YH2K4M6N7P9R0S1T2"
	cli.Write("main.tf", inParents+fmt.Sprintf(`locals { ids = merge(%s, { project = "prj_%s", workspace = "wsp_%[2]s" }) }`, ids, missing))
	cli.Run("plan").Expect(t, 1, "Cannot replace tool", "Cannot replace spend limit", "Cannot replace project member",
		"Cannot replace file", "Cannot replace directory", "Cannot replace chat", "prj_"+missing, "wsp_"+missing)
}

func TestAccADeletedObjectDoesNotFollowAChangedDefault(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		other := addOtherProject(t, env)
		cli.Write("theirs.tf", searchTool("theirs", other.argument))
		cli.Apply()
		require.NoError(t, other.api.DeleteTool(t.Context(), "search"))
		cli.Write("main.tf", searchTool("ours")) // The deleted tool of the same name is another block's.
		cli.Apply().Expect(t, 0, "2 added")

		require.NoError(t, env.API.DeleteTool(t.Context(), "search"))
		cli.Env["ENVAI_API_KEY"] = addOtherProject(t, env).APIKey
		cli.Run("plan").Expect(t, 1, "The provider's project has changed", env.Sandbox.Credentials.ProjectID)
	})
}
