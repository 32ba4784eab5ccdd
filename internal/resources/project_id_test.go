package resources_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// otherProject is a second project of the sandbox's company.
type otherProject struct {
	sandbox.Credentials
	api *envaiclient.Client
	// argument is the line that puts an object into it.
	argument string
}

func addOtherProject(t *testing.T, env *acctest.Env) otherProject {
	t.Helper()
	added := env.Sandbox.AddProject(env.Sandbox.Credentials.CompanyID, "Other")
	api := require.OK(envaiclient.New(envaiclient.Config{BaseURL: env.Sandbox.QuietURL, APIKey: added.APIKey}))(t)
	return otherProject{added, api, fmt.Sprintf("project_id = %q", added.ProjectID)}
}

func searchTool(label string, lines ...string) string {
	return block("envai_tool", label, append(lines, `name = "search"`, `parameters = jsonencode({ type = "object" })`)...)
}

func countTools(t *testing.T, apis ...*envaiclient.Client) (counts []int) {
	t.Helper()
	for _, api := range apis {
		counts = append(counts, len(require.OK(api.ListTools(t.Context()))(t)))
	}
	return counts
}

func TestAccEqualNamesInTwoProjectsNeverMeet(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		other := addOtherProject(t, env)
		cli.Write("theirs.tf", searchTool("theirs", other.argument))
		cli.Write("main.tf", searchTool("ours"))
		if result := cli.Apply(); result.Contains("Warning") {
			t.Errorf("one project's names disturb the other:\n%s", result.Output)
		}
		expectSame(t, []int{1, 1}, countTools(t, env.API, other.api))

		cli.Write("main.tf", searchTool("ours", fmt.Sprintf("project_id = %q", env.Sandbox.Credentials.ProjectID)))
		cli.Settled()

		// Without the project, the import would find the default project's tool.
		cli.Must("state", "rm", "envai_tool.theirs", "envai_tool.ours")
		cli.Remove("main.tf")
		cli.Must("plan").Expect(t, 0, `id = "`+other.ProjectID+`/search"`)
		cli.Write("import.tf", "import {\nto = envai_tool.theirs\nid = \"search\"\n}\n")
		cli.Run("plan").Expect(t, 1, "is from another project")
		cli.Remove("import.tf")
		cli.Must("import", "envai_tool.theirs", other.ProjectID+"/search")

		third := addOtherProject(t, env)
		cli.Write("theirs.tf", searchTool("theirs", third.argument))
		cli.Apply().Expect(t, 0, "1 added, 0 changed, 1 destroyed")
		expectSame(t, []int{1, 0, 1}, countTools(t, env.API, other.api, third.api))
	})
}

func TestAccAChangedDefaultProjectMovesNothing(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{}, fixed(searchTool("t")))
	other := addOtherProject(t, env)
	const refusal = "The provider's project has changed"

	cli.Env["ENVAI_API_KEY"] = other.APIKey
	cli.Run("plan").Expect(t, 1, refusal, env.Sandbox.Credentials.ProjectID, other.ProjectID)
	cli.Env["ENVAI_API_KEY"], cli.Env["ENVAI_PROJECT_ID"] = "", other.ProjectID
	cli.Must("taint", "envai_tool.t")
	cli.Run("plan").Expect(t, 1, refusal)
	cli.Must("untaint", "envai_tool.t")

	cli.Write("main.tf", searchTool("t", fmt.Sprintf("project_id = %q", env.Sandbox.Credentials.ProjectID)))
	cli.Must("plan", "-detailed-exitcode")

	cli.Env["ENVAI_PROJECT_ID"] = ""
	cli.Write("new.tf", agentBlock("a", "a", "primary"))
	cli.Run("plan").Expect(t, 1, "No project is chosen")
}

func TestAccASavedPlanBelongsToItsProject(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		other := addOtherProject(t, env)
		cli.Write("main.tf", searchTool("removed")+agentBlock("changed", "changed", "primary"))
		cli.Apply()
		cli.Write("main.tf", agentBlock("changed", "changed", "subagent")+agentBlock("new", "new", "primary"))
		cli.Must("plan", "-out=saved")
		env.Sandbox.ResetRequests()

		cli.Env["ENVAI_API_KEY"] = other.APIKey
		cli.Run("apply", "saved").Expect(t, 1, "inconsistent final plan", "project_id", env.Sandbox.Credentials.ProjectID, other.ProjectID,
			"nothing was deleted", "The provider's project has changed")
		if sent := writes(env); len(sent) > 0 {
			t.Errorf("wrote %+v", sent)
		}
	})
}

func TestAccWhatLivesInAnotherProject(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	other := addOtherProject(t, env)
	cli := env.Terraform(t)
	cli.Write("notes.md", "# Notes\n")
	const inWorkspace = "workspace_id = envai_workspace.w.id"
	cli.Write("main.tf", searchTool("t", other.argument)+agentBlock("a", "a", "primary", other.argument)+
		block("envai_team", "m", other.argument, `name = "m"`, "orchestrator_id = envai_agent.a.id")+
		block("envai_skill", "s", other.argument, `name = "s"`, `content = "Be brief."`)+
		block("envai_api_key", "k", other.argument, `name = "k"`)+
		block("envai_workspace", "w", other.argument, `name = "w"`)+
		block("envai_workspace_file", "f", inWorkspace, `path = "/a.md"`, `content = "Hello."`)+
		block("envai_chat", "c", inWorkspace, "team_id = envai_team.m.id")+
		block("envai_wiki_source", "s", inWorkspace, `source = "notes.md"`))
	cli.Apply().Expect(t, 0, "9 added")
	cli.Apply("-destroy", "-target=envai_wiki_source.s").Expect(t, 0, "1 destroyed")
	expectSame(t, 1, len(env.Sandbox.RequestsTo("POST", "/workspaces/*/wiki/outbox/files")))
	cli.Apply().Expect(t, 0, "1 added")

	var temporary int
	for _, key := range require.OK(require.OK(env.API.ForProject(t.Context(), other.ProjectID))(t).ListAPIKeys(t.Context()))(t) {
		if strings.Contains(key.Name, "temporary") {
			if temporary++; key.RevokedAt == nil {
				t.Errorf("the temporary key %s still works", key.ID)
			}
		}
	}
	expectSame(t, 3, temporary) // one for each apply

	env.Sandbox.ResetRequests()
	cli.Must("plan", "-detailed-exitcode").Expect(t, 0, "Wiki sources are refreshed only in the project")
	cli.Must("plan", "-detailed-exitcode", "-refresh-only")
	expectSame(t, 0, len(writes(env)))

	// To somebody who is not an admin, a hidden project and a deleted one look alike.
	company, email := other.CompanyID, other.Email
	env.Sandbox.SetMember(company, email, "user")
	expectStateKept(t, cli, "is not an admin of its company", "apply", "-refresh-only")
	env.Sandbox.DeleteProject(other.ProjectID)
	expectStateKept(t, cli, "is not an admin of its company", "apply", "-refresh-only")

	env.Sandbox.SetMember(company, email, "admin")
	cli.Apply("-refresh-only")
	expectSame(t, "", cli.Must("state", "list").Stdout)
}

func TestAccAQueryListsAnotherProject(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	other := addOtherProject(t, env)
	for description, api := range map[string]*envaiclient.Client{"default": env.API, "other": other.api} {
		require.OK(api.CreateTool(t.Context(), envaiclient.ToolFields{Name: new("search"), Description: &description, Parameters: []byte(`{"type":"object"}`)}))(t)
	}
	cli := env.Terraform(t)
	cli.Write("main.tf", `provider "envai" {}`)
	cli.Write("all.tfquery.hcl", "list \"envai_tool\" \"other\" {\nprovider = envai\nconfig {\n"+other.argument+"\n}\n}\n")
	cli.Must("query", "-generate-config-out=generated.tf")
	cli.Apply().Expect(t, 0, "1 imported, 0 added, 0 changed", `"other"`, other.ProjectID)
}
