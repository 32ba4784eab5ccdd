package adoption_test

import (
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccPullIntoDirectory(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli, ctx := env.Terraform(t), t.Context()
	writeAll(cli, map[string]string{
		"main.tf": env.Provider(`on_drift = "fail"`) + `
resource "envai_workspace" "support" { name = "support" }

resource "envai_workspace_directory" "docs" {
  workspace_id = envai_workspace.support.id
  path         = "/"
  source_dir   = "${path.module}/docs"
}`,
		"docs/faq/returns e\u0301.md": "\uFEFFOne.\r\nTwo.\r\n", "docs/MEMORY.md": threeLines, "docs/both.md": threeLines, "docs/gone.md": threeLines, "docs/mine.md": threeLines,
	})
	cli.Apply()

	workspace := require.OK(env.API.ListWorkspaces(ctx))(t)[0].ID
	require.OK(env.API.UpdateFile(ctx, workspace, "/faq/returns é.md", "One.\nTwo.\nThree.\n"))(t)
	require.OK(env.API.UpdateFile(ctx, workspace, "/MEMORY.md", threeLines+"Four.\n"))(t)
	require.OK(env.API.UpdateFile(ctx, workspace, "/both.md", threeLines+"Four.\n"))(t)
	if err := env.API.DeleteFile(ctx, workspace, "/gone.md", false); err != nil {
		t.Fatal(err)
	}
	edit(t, cli, "docs/both.md", "One.", "Mine.")
	edit(t, cli, "docs/mine.md", "One.", "Mine.")
	before := snapshot(t, cli)
	env.Sandbox.ResetRequests()

	// The provider block still has the right credentials.
	key := cli.Env["ENVAI_API_KEY"]
	cli.Env["ENVAI_API_KEY"] = env.Sandbox.NewProject().APIKey
	cli.EnvaiTF("pull").Expect(t, 1, "the ENVAI_* variables are for project")
	cli.Env["ENVAI_API_KEY"] = key

	cli.EnvaiTF("pull").Expect(t, 2,
		`pulled: envai_workspace_directory.docs: files["faq/returns é.md"] -> docs/faq/returns `+"e\u0301.md",
		`files["both.md"]: the file has an unapplied edit too`, `files["gone.md"]: it was deleted outside`)
	expectEdits(t, cli, before, map[string][]string{
		"docs/faq/returns e\u0301.md": {"Two.\r\n", "Two.\r\nThree.\r\n"},
		"docs/MEMORY.md":              {"Three.\n", "Three.\nFour.\n"},
	})
	expectOutput(t, cli.EnvaiTF("drift"), 2, `changed outside: envai_workspace_directory.docs: files["both.md"], files["gone.md"]
not applied: envai_workspace_directory.docs: files["both.md"], files["mine.md"]
`)

	cli.Apply("-refresh-only")
	cli.EnvaiTF("pull").Expect(t, 2, "files[\"both.md\"]: the state has an outside change")
	expectNoWrite(t, env)
}
