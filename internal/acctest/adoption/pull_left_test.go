package adoption_test

import (
	"os"
	"path/filepath"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/sandbox"
)

const threeLines = "One.\nTwo.\nThree.\n"

// agentsFrom declares an agent for each name, whose prompt is the given expression.
func agentsFrom(prompts map[string]string) (config string) {
	for name, prompt := range prompts {
		config += "resource \"envai_agent\" \"" + name + "\" {\n  name = \"" + name + "\"\n  mode = \"primary\"\n  system_prompt = " + prompt + "\n}\n"
	}
	return config
}

func TestAccPullLeavesWhatItCannotEdit(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli, elsewhere := env.Terraform(t), t.TempDir()
	prompts := map[string]string{
		"merged": `file("merged.md")`, "overlap": `file("overlap.md")`, "template": `templatefile("template.md", {})`,
		"variable": "var.prompt", "secret": `sensitive(file("secret.md"))`, "shared_a": `file("shared.md")`, "shared_b": `file("shared.md")`,
		"linked": `file("link.md")`, "deleted": `"Gone."`,
	}
	writeAll(cli, map[string]string{
		"main.tf":   agentsFrom(prompts) + `variable "prompt" { default = "One." }` + "\n" + `module "far" { source = "` + elsewhere + `" }`,
		"merged.md": threeLines, "overlap.md": threeLines, "template.md": threeLines, "secret.md": threeLines, "shared.md": threeLines,
	})
	// A module with an absolute source is installed like a downloaded one.
	for _, err := range []error{
		os.WriteFile(filepath.Join(elsewhere, "main.tf"), []byte(skillsModule), 0o600),
		os.WriteFile(filepath.Join(elsewhere, "target.md"), []byte(threeLines), 0o600),
		os.Symlink(filepath.Join(elsewhere, "target.md"), filepath.Join(cli.Dir, "link.md")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	cli.Apply()

	for _, name := range []string{"merged", "overlap", "template", "variable", "secret", "shared_a", "linked"} {
		editAgent(t, env, name, envaiclient.AgentFields{SystemPrompt: new("One.\nTwo.\nThree, outside.")})
	}
	editSkill(t, env, "tone", "Smile.")
	if err := env.API.DeleteAgent(t.Context(), agentID(t, env, "deleted")); err != nil {
		t.Fatal(err)
	}
	edit(t, cli, "merged.md", "One.", "One, mine.")
	edit(t, cli, "overlap.md", "Three.", "Three, mine.")
	before := snapshot(t, cli)

	cli.EnvaiTF("pull", "envai_agent.merge").Expect(t, 1, "no Envai resource at the address envai_agent.merge")
	expectOutput(t, cli.EnvaiTF("pull"), 2, `pulled: envai_agent.merged: system_prompt -> merged.md (merged with your edit)
not pulled: envai_agent.deleted: it was deleted outside; remove its block, or apply to create it again
not pulled: envai_agent.linked: system_prompt: link.md is a link to a file outside the directories that the configuration reads
  The server's value is in .envai-pull/envai_agent.linked.system_prompt.txt
not pulled: envai_agent.overlap: system_prompt: the configuration has an unapplied edit that overlaps the outside change
  The server's value is in .envai-pull/envai_agent.overlap.system_prompt.txt
not pulled: envai_agent.secret: system_prompt: the value is sensitive, so it is not shown or saved
not pulled: envai_agent.shared_a: system_prompt: shared.md gives the value to several objects, and they now differ (envai_agent.shared_a and envai_agent.shared_b)
  The server's value is in .envai-pull/envai_agent.shared_a.system_prompt.txt
not pulled: envai_agent.template: system_prompt: it comes from templatefile()
  The server's value is in .envai-pull/envai_agent.template.system_prompt.txt
not pulled: envai_agent.variable: system_prompt: it comes from the variable var.prompt
  The server's value is in .envai-pull/envai_agent.variable.system_prompt.txt
not pulled: module.far.envai_skill.tone: content: .terraform/modules/far/main.tf is in a downloaded module
  The server's value is in .envai-pull/module.far.envai_skill.tone.content.txt
`)
	expectEdits(t, cli, before, map[string][]string{"merged.md": {"Three.", "Three, outside."}})
	if saved := cli.Read(".envai-pull/envai_agent.template.system_prompt.txt"); saved != "One.\nTwo.\nThree, outside." {
		t.Errorf("the saved value is %q", saved)
	}
	if saved, _ := filepath.Glob(filepath.Join(cli.Dir, ".envai-pull", "*secret*")); len(saved) > 0 {
		t.Errorf("a sensitive value is in %v", saved)
	}

	cli.Apply("-refresh-only")
	before = snapshot(t, cli)
	cli.EnvaiTF("pull", "envai_agent.overlap").Expect(t, 2, "not pulled: envai_agent.overlap: system_prompt: the state has an outside change")
	expectEdits(t, cli, before, nil)
}

func TestAccPullUndoesWhatGoesWrong(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	writeAll(cli, map[string]string{
		"main.tf": agentsFrom(map[string]string{
			"good": `file("good.md")`, "reader": `file("hidden.md")`, "hidden_reader": `upper(file("hidden.md"))`, "strict": `file("strict.md")`,
		}) + `
resource "terraform_data" "follower" { input = envai_agent.good.system_prompt }

output "strict" {
  value = 1
  precondition {
    condition     = length(envai_agent.strict.system_prompt) < 19
    error_message = "Keep it short."
  }
}`,
		"good.md": threeLines, "hidden.md": threeLines, "strict.md": threeLines,
	})
	cli.Apply()
	for _, name := range []string{"good", "reader", "strict"} {
		editAgent(t, env, name, envaiclient.AgentFields{SystemPrompt: new(threeLines + "Four.")})
	}
	before := snapshot(t, cli)

	cli.EnvaiTF("pull").Expect(t, 2,
		"pulled: envai_agent.good: system_prompt -> good.md",
		"envai_agent.reader: system_prompt: the edit would also change envai_agent.hidden_reader: system_prompt, so it was undone",
		"envai_agent.strict: system_prompt: the plan failed with the edit, so it was undone", "Keep it short.",
		"the next apply also changes: terraform_data.follower")
	expectEdits(t, cli, before, map[string][]string{"good.md": {"Three.\n", "Three.\nFour.\n"}})
}
