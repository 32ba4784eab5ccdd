package datasources_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
)

func TestAccWorkspaceContentIsListed(t *testing.T) {
	t.Parallel()
	acctest.EachSandbox(t, func(t *testing.T, env *acctest.Env) {
		api, ctx := env.API, t.Context()
		workspace := require.OK(api.CreateWorkspace(ctx, envaiclient.WorkspaceFields{Name: new("full")}))(t).ID
		empty := require.OK(api.CreateWorkspace(ctx, envaiclient.WorkspaceFields{Name: new("empty")}))(t).ID
		require.OK(api.CreateFile(ctx, workspace, "/docs/deep/er/a.md", "text"))(t)
		for i := range 501 {
			require.OK(api.CreateFile(ctx, workspace, fmt.Sprintf("/many/%03d.md", i), "text"))(t)
		}
		lead := require.OK(api.CreateAgent(ctx, envaiclient.AgentFields{Name: new("lead"), Mode: new("primary"), SystemPrompt: new("Lead.")}))(t)
		team := require.OK(api.CreateTeam(ctx, envaiclient.TeamFields{Name: new("team"), OrchestratorID: &lead.ID}))(t)
		chat := require.OK(api.CreateChat(ctx, workspace, team.ID))(t)

		var sources []string
		for _, name := range []string{"kept.md", "withdrawn.md"} {
			source := require.OK(api.UploadWikiSource(ctx, workspace, envaiclient.Upload{
				Name: name, Size: 4, Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("text")), nil },
			}, "", name))(t)
			for !source.Converted() {
				source = require.OK(api.GetWikiSource(ctx, workspace, source.FileID))(t)
			}
			sources = append(sources, source.FileID)
		}
		for run := require.OK(api.StartWikiRun(ctx, workspace, envaiclient.WikiSync, "https://hooks.example.com", "run"))(t); !run.Finished(); {
			run = require.OK(api.GetWikiOperation(ctx, workspace, run.ID))(t)
		}
		require.OK(api.WithdrawWikiSource(ctx, workspace, sources[1]))(t)

		cli := env.Terraform(t)
		expectValues(t, cli, fmt.Sprintf(`
			locals { workspaces = { full = %q, empty = %q } }
			data "envai_workspace_files" "all" { workspace_id = local.workspaces.full }
			data "envai_workspace_files" "docs" {
			  workspace_id = local.workspaces.full
			  path         = "/docs"
			}
			data "envai_wiki_sources" "of" {
			  for_each     = local.workspaces
			  workspace_id = each.value
			}
			data "envai_chats" "of" {
			  for_each     = local.workspaces
			  workspace_id = each.value
			}`, workspace, empty), []expectation{
			{"data.envai_workspace_files.docs.files", `[{"id":"` + workspace + `:/docs/deep/er/a.md","path":"/docs/deep/er/a.md","size":4,"mime_type":"text/markdown"}]`},
			{"data.envai_workspace_files.docs.incomplete_directories", `[]`},
			{`length([for file in data.envai_workspace_files.all.files : file if startswith(file.path, "/many/")])`, `500`},
			{"data.envai_workspace_files.all.incomplete_directories", `["/many"]`},
			{`[for s in data.envai_wiki_sources.of["full"].sources : [s.id, s.name, s.size, s.lifecycle]]`, `[["` + sources[0] + `","kept.md",4,"raw"]]`},
			{`data.envai_chats.of["full"].chats`, `[{"id":"` + chat.ID + `","team_id":"` + team.ID + `","title":""}]`},
			{`[data.envai_chats.of["empty"].chats, data.envai_wiki_sources.of["empty"].sources]`, `[[],[]]`},
		})
		cli.Run("plan").Expect(t, 0, "may be incomplete", `["/many"]`)
	})
}
