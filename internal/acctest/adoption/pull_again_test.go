package adoption_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccPullAgainAfterAnApply(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli, ctx := env.Terraform(t), t.Context()
	writeAll(cli, map[string]string{
		"main.tf": agentsFrom(map[string]string{"lead": `file("lead.md")`, "undone": `file("undone.md")` + "\n  tools_enabled = []"}) + `
resource "envai_workspace" "support" { name = "support" }

resource "envai_workspace_directory" "docs" {
  workspace_id = envai_workspace.support.id
  path         = "/docs"
  source_dir   = "docs"
}`,
		"lead.md": threeLines, "undone.md": threeLines, "docs/faq.md": threeLines,
	})
	cli.Apply()
	editAgent(t, env, "lead", envaiclient.AgentFields{SystemPrompt: new(threeLines + "Four.")})
	editAgent(t, env, "undone", envaiclient.AgentFields{SystemPrompt: new(threeLines + "Four."), ToolsEnabled: &[]string{"calculator"}})
	require.OK(env.API.UpdateFile(ctx, require.OK(env.API.ListWorkspaces(ctx))(t)[0].ID, "/docs/faq.md", threeLines+"Four.\n"))(t)
	cli.EnvaiTF("pull").Expect(t, 0)
	cli.Apply().Expect(t, 0, "0 added, 0 changed")

	// Files that lack what was pulled are also what `apply -refresh-only` would leave.
	cli.Write("undone.md", "Mine.\nTwo.\nThree.\n")
	edit(t, cli, "main.tf", `"calculator"`, `"calculator", "convert_units"`)
	edit(t, cli, "lead.md", "Four.", "Four, mine.")
	edit(t, cli, "docs/faq.md", "One.", "Mine.")
	const undone = "not pulled: envai_agent.undone: system_prompt: the state has an outside change that your files may lack"
	if result := cli.EnvaiTF("pull").Expect(t, 2, undone); result.Contains("envai_agent.lead") || result.Contains("faq.md") || result.Contains("tools_enabled") {
		t.Errorf("an own edit is listed:\n%v", result)
	}

	// A colleague puts the pulled text back after an apply. The earlier pull is no evidence for that change.
	cli.Write("undone.md", threeLines+"Four, mine.\n")
	cli.Apply("-target=envai_agent.undone")
	editAgent(t, env, "undone", envaiclient.AgentFields{SystemPrompt: new(threeLines + "Four.")})
	cli.Apply("-refresh-only")
	cli.EnvaiTF("pull").Expect(t, 2, undone)
	cli.Write("undone.md", threeLines+"Four.\n")

	editAgent(t, env, "lead", envaiclient.AgentFields{SystemPrompt: new("Zero.\n" + threeLines + "Four.")})
	cli.EnvaiTF("pull").Expect(t, 0, "merged with your edit")
	expectOutput(t, cli.EnvaiTF("pull"), 0, "Nothing to pull.\n")
	require.Equal(t, "Zero.\n"+threeLines+"Four, mine.\n", cli.Read("lead.md"))

	// Another clone has only the commit to go by.
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("the rest needs Git")
	}
	if err := os.Remove(filepath.Join(cli.Dir, ".terraform", "envai-pulled.json")); err != nil {
		t.Fatal(err)
	}
	cli.EnvaiTF("pull").Expect(t, 2, "envai_agent.lead: system_prompt: the state has", `files["faq.md"]: the state has`)
	writeAll(cli, map[string]string{"lead.md": threeLines + "Four.\n", "docs/faq.md": threeLines + "Four.\n"})
	for _, args := range [][]string{{"init"}, {"add", "lead.md", "docs"}, {"-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Pull"}} {
		git := exec.CommandContext(ctx, "git", args...)
		git.Dir, git.Env = cli.Dir, []string{"GIT_CONFIG_NOSYSTEM=1"}
		require.OK(git.Output())(t)
	}
	edit(t, cli, "lead.md", "Three.", "Three, mine.")
	edit(t, cli, "docs/faq.md", "One.", "Mine.")
	expectOutput(t, cli.EnvaiTF("pull"), 0, "pulled: envai_agent.lead: system_prompt -> lead.md (merged with your edit)\n")
}

func TestAccPullChecksTargetsAndNamesNewReaders(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	writeAll(cli, map[string]string{"main.tf": agentsFrom(map[string]string{"lead": `file("lead.md")`, "other": `"One."`}), "lead.md": threeLines})
	cli.Apply()
	editAgent(t, env, "lead", envaiclient.AgentFields{SystemPrompt: new("New.")})

	cli.EnvaiTF("pull", "envai_agent.lead", "--", "-target=envai_agent.other").Expect(t, 1, "leave envai_agent.lead out of the plan")
	cli.EnvaiTF("drift", "--", "-target", "envai_agent.lea", "-target=envai_agent.other").Expect(t, 1, "-target matches no resource at envai_agent.lea,")

	cli.Write("new.tf", agentsFrom(map[string]string{"fresh": `file("lead.md")`, "unrelated": `"One."`}))
	expectOutput(t, cli.EnvaiTF("pull"), 0, "pulled: envai_agent.lead: system_prompt -> lead.md\nthe next apply also changes: envai_agent.fresh\n")
}
