package datasources_test

import (
	"fmt"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccDataSourcesReadAnotherProject(t *testing.T) {
	t.Parallel()
	env, ctx := acctest.New(t, sandbox.Options{}), t.Context()
	project := env.Sandbox.AddProject(env.Sandbox.Credentials.CompanyID, "Other").ProjectID
	other := require.OK(env.API.ForProject(ctx, project))(t)
	for description, api := range map[string]*envaiclient.Client{"default": env.API, "other": other} {
		require.OK(api.CreateTool(ctx, envaiclient.ToolFields{Name: new("search"), Description: &description, Parameters: []byte(`{"type":"object"}`)}))(t)
	}
	workspace := require.OK(other.CreateWorkspace(ctx, envaiclient.WorkspaceFields{Name: new("w")}))(t)
	require.OK(other.CreateFile(ctx, workspace.ID, "/a.md", "Hello."))(t)

	cli := env.Terraform(t)
	expectValues(t, cli, fmt.Sprintf(`
		data "envai_tool" "default" { name = "search" }
		data "envai_tool" "other" {
		  project_id = %[1]q
		  name       = "search"
		}
		data "envai_workspaces" "default" {}
		data "envai_workspaces" "other" { project_id = %[1]q }
		data "envai_usage" "other" { project_id = %[1]q }
		data "envai_workspace_file" "other" {
		  workspace_id = %[2]q
		  path         = "/a.md"
		}`, project, workspace.ID),
		[]expectation{
			{"[data.envai_tool.default.description, data.envai_tool.other.description]", `["default","other"]`},
			{"[data.envai_workspaces.default.workspaces[*].name, data.envai_workspaces.other.workspaces[*].name]", `[[],["w"]]`},
			{"data.envai_workspace_file.other.content", `"Hello."`},
		})
	if len(env.Sandbox.RequestsTo("GET", "/projects/"+project+"/usage")) == 0 {
		t.Error("the other project's usage was not read")
	}

	cli.Write("wiki.tf", fmt.Sprintf(`data "envai_wiki_categories" "other" { workspace_id = %q }`, workspace.ID))
	cli.Run("plan").Expect(t, 1, "only to an API key of the project")
	if made := env.Sandbox.RequestsTo("POST", "/api-keys"); len(made) != 0 {
		t.Errorf("the plans made %d keys", len(made))
	}

	cli.Remove("wiki.tf")
	cli.Env["ENVAI_EMAIL"], cli.Env["ENVAI_PASSWORD"] = "", ""
	cli.Run("plan").Expect(t, 1, "cannot reach the project "+project)
}
