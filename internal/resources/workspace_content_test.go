package resources_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccWorkspaceContentSurvivesDestroy(t *testing.T) {
	t.Parallel()
	holders := map[string]struct {
		fill func(*contentSite)
		// found is what the refusal names. Without it, the workspace counts as empty.
		found string
	}{
		"new":  {func(*contentSite) {}, ""},
		"file": {func(s *contentSite) { s.putFile("/skills/a/b.md", "x") }, `the file "/skills/a/b.md"`},
		"emptied": {func(s *contentSite) {
			s.putFile("/a/b/c.md", "x")
			require.NoError(s.t, s.API.DeleteFile(s.t.Context(), s.workspace, "/a/b/c.md", false))
		}, ""},
		"memory":  {func(s *contentSite) { s.putFile("/MEMORY.md", "# Memory\nThey prefer tea.") }, `the file "/MEMORY.md"`},
		"heading": {func(s *contentSite) { s.putFile("/MEMORY.md", "# They prefer tea") }, `the file "/MEMORY.md"`},
		"pending": {func(s *contentSite) { s.upload("pending.md", "x") }, `the wiki source "pending.md"`},
		"indexed": {func(s *contentSite) { s.upload("indexed.md", "x"); s.syncWiki() }, `the wiki source "indexed.md"`},
		"withdrawn": {func(s *contentSite) {
			_, err := s.API.WithdrawWikiSource(s.t.Context(), s.workspace, s.upload("a.md", "x"))
			require.NoError(s.t, err)
		}, ""},
		"chat": {func(s *contentSite) {
			_, err := s.API.CreateChat(s.t.Context(), s.workspace, s.newTeam("team"))
			require.NoError(s.t, err)
		}, "the chat cht_"},
	}
	names := slices.Sorted(maps.Keys(holders))
	configure := func(cli *acctest.CLI, force bool) {
		cli.Write("main.tf", fmt.Sprintf(`
resource "envai_workspace" "this" {
  for_each      = toset(split(" ", %q))
  name          = each.key
  force_destroy = %t
}`, strings.Join(names, " "), force))
	}

	acctest.EachSandbox(t, func(t *testing.T, env *acctest.Env) {
		cli := env.Terraform(t)
		configure(cli, false)
		cli.Apply()
		for name, id := range contentWorkspaces(t, env) {
			holders[name].fill(&contentSite{Env: env, t: t, workspace: id})
		}
		if !env.Current() {
			cli.Must("destroy", "-auto-approve").Expect(t, 0, "The older API (without projects) cannot delete a workspace")
			require.Equal(t, len(holders), len(contentWorkspaces(t, env)))
			return
		}

		refused := cli.Run("destroy", "-auto-approve").Expect(t, 1, "set force_destroy = true")
		left := contentWorkspaces(t, env)
		for name, holder := range holders {
			require.Equal(t, holder.found != "", left[name] != "")
			refused.Expect(t, 1, holder.found)
		}

		configure(cli, true)
		cli.Apply()
		cli.Must("destroy", "-auto-approve")
		require.Equal(t, map[string]string{}, contentWorkspaces(t, env))
	})
}

// contentWorkspaces gives the ids of the project's workspaces by name.
func contentWorkspaces(t *testing.T, env *acctest.Env) map[string]string {
	t.Helper()
	workspaces, err := env.API.ListWorkspaces(t.Context())
	require.NoError(t, err)
	ids := map[string]string{}
	for _, workspace := range workspaces {
		ids[workspace.Name] = workspace.ID
	}
	return ids
}

func TestAccWorkspaceContentOfAnImportedWorkspace(t *testing.T) {
	t.Parallel()
	quirks := sandbox.AllQuirks()
	quirks.PendingSourcesUnlisted = true
	site := contentSiteOn(t, sandbox.Options{Quirks: quirks})
	site.Write("main.tf", fmt.Sprintf("resource \"envai_workspace\" \"this\" {\nname = %q\n}\n", site.Name("content")))
	site.Must("import", "envai_workspace.this", site.workspace)

	site.Sandbox.Inject(sandbox.Fault{Path: "/workspaces/*/files", Status: 403})
	site.tryDestroy().Expect(t, 1, "cannot tell whether it is empty", "force_destroy")
	site.Sandbox.ClearFaults()

	source := site.upload("a.md", "x")
	site.syncWiki()
	site.tryDestroy().Expect(t, 1, `the wiki source "a.md"`)

	_, err := site.API.WithdrawWikiSource(t.Context(), site.workspace, source)
	require.NoError(t, err)
	site.tryDestroy().Expect(t, 0) // the memory that it started with is not content
	require.Equal(t, map[string]string{}, contentWorkspaces(t, site.Env))
}
