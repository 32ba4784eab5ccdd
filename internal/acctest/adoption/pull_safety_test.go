package adoption_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccPullKeepsAFileSavedDuringThePlan(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	writeAll(cli, map[string]string{"main.tf": agentsFrom(map[string]string{"lead": `file("lead.md")`}), "lead.md": threeLines})
	cli.Apply()
	editAgent(t, env, "lead", envaiclient.AgentFields{SystemPrompt: new(threeLines + "Four.")})
	before := snapshot(t, cli)

	// The file is saved after the first plan has read it.
	wrapper := writeScript(t, `[ $1 = show ] && mkdir "$0.saved" && printf 'Mine.\nTwo.\nThree.\n' >lead.md`+"\nexec '"+cli.Program+`' "$@"`)
	cli.EnvaiTF("pull", "--terraform", wrapper).Expect(t, 1, "lead.md was saved while pull was planning")
	expectEdits(t, cli, before, map[string][]string{"lead.md": {"One.", "Mine."}})

	cli.EnvaiTF("pull").Expect(t, 0, "merged with your edit")
	expectEdits(t, cli, before, map[string][]string{"lead.md": {"One.", "Mine.", "Three.\n", "Three.\nFour.\n"}})
}

func TestAccPullDryRunShowsNoNeighbouringSecret(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	writeAll(cli, map[string]string{
		"main.tf": agentsFrom(map[string]string{
			"json":     "local.json.prompt\n  description = sensitive(local.json.token)",
			"yaml":     "local.yaml.prompt\n  description = sensitive(local.yaml.token)",
			"markdown": "local.markdown.system_prompt\n  description = sensitive(local.markdown.description)",
		}) + `
locals {
  json     = jsondecode(file("values.json"))
  yaml     = yamldecode(file("values.yaml"))
  markdown = provider::envai::agent_markdown(file("agent.md"))
}`,
		"values.json": `{"prompt":"Old.","token":"hunter2"}`,
		"values.yaml": "prompt: Old.\ntoken: hunter2\n",
		"agent.md":    "---\nformat: 1\nmode: primary\ndescription: hunter2\n---\nOld.\n",
		// Formatting would move the secret's equals sign when the config grows to several lines.
		"aligned.tf": `resource "envai_agent" "aligned" {
  name          = "aligned"
  mode          = "primary"
  system_prompt = "Old."
  config        = null
  description   = sensitive("hunter2")
}
`,
	})
	cli.Apply()
	for _, name := range []string{"json", "yaml", "markdown"} {
		editAgent(t, env, name, envaiclient.AgentFields{SystemPrompt: new("New " + name + ".")})
	}
	editAgent(t, env, "aligned", envaiclient.AgentFields{Config: []byte(`{"a":{"b":[1]},"c":"` + strings.Repeat("long ", 30) + `text"}`)})

	result := cli.EnvaiTF("pull", "--dry-run").Expect(t, 0, "--- a/values.json: prompt", "+New json.", "+New yaml.", "+New markdown.", "--- a/aligned.tf")
	if result.Contains("hunter2") {
		t.Errorf("a sensitive value is shown:\n%v", result)
	}
}

func TestAccPullSavesTheEditOfARemovedBlock(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	cli.Write("main.tf", agentsFrom(map[string]string{"old": `"One."`, "secret": `sensitive("One.")`}))
	cli.Apply()
	cli.Write("main.tf", "")
	editAgent(t, env, "old", envaiclient.AgentFields{SystemPrompt: new("Two.")})
	editAgent(t, env, "secret", envaiclient.AgentFields{SystemPrompt: new("hunter2")})

	if result := cli.EnvaiTF("drift", "--diff").Expect(t, 2, "changed outside: envai_agent.old: system_prompt", "+Two.",
		"not applied: envai_agent.old: delete", "changed outside: envai_agent.secret: system_prompt"); result.Contains("hunter2") {
		t.Errorf("a sensitive value is shown:\n%v", result)
	}
	cli.EnvaiTF("drift", "--", "-target=envai_agent.typo").Expect(t, 1, "-target matches no resource")

	cli.EnvaiTF("pull").Expect(t, 2, "envai_agent.old: system_prompt: it was changed outside, and the next apply destroys it")
	editAgent(t, env, "old", envaiclient.AgentFields{SystemPrompt: new("Three.")})
	cli.EnvaiTF("pull").Expect(t, 2, "envai_agent.old.system_prompt.2.txt")
	require.Equal(t, map[string]string{
		".gitignore": "*\n", "envai_agent.old.system_prompt.txt": "Two.", "envai_agent.old.system_prompt.2.txt": "Three.",
	}, readTree(t, filepath.Join(cli.Dir, ".envai-pull")))
}

func TestAccDriftDoesNotTrustTheExitCodeAlone(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	cli.Write("main.tf", agentsFrom(map[string]string{"lead": `"One."`}))
	cli.Apply()
	editAgent(t, env, "lead", envaiclient.AgentFields{SystemPrompt: new("No changes. Really.")})

	// The wrapper of GitHub's setup-terraform action turns exit code 2 into 0.
	wrapper := writeScript(t, "'"+cli.Program+"' \"$@\" || [ $? = 2 ]")
	expectOutput(t, cli.EnvaiTF("drift", "--terraform", wrapper), 2, "changed outside: envai_agent.lead: system_prompt\n")
	cli.EnvaiTF("drift", "--", "-help").Expect(t, 1, "the plan cannot be read")
	cli.Env["TF_CLI_ARGS_plan"] = "-target=envai_agent.typo"
	cli.EnvaiTF("drift").Expect(t, 1, "-target matches no resource")
}

func TestAccPullLeavesOnlyTheEditThatChangesAKey(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	writeAll(cli, map[string]string{
		"main.tf": `
resource "envai_agent" "this" {
  for_each      = { for agent in yamldecode(file("agents.yaml")) : agent.name => agent }
  name          = each.value.name
  mode          = "primary"
  system_prompt = each.value.prompt
}`,
		"agents.yaml": "- name: lead\n  prompt: Old.\n",
	})
	cli.Apply()
	editAgent(t, env, "lead", envaiclient.AgentFields{Name: new("boss"), SystemPrompt: new("New.")})
	before := snapshot(t, cli)

	cli.EnvaiTF("pull").Expect(t, 2, `name: the edit would change the address of envai_agent.this["lead"]`)
	expectEdits(t, cli, before, map[string][]string{"agents.yaml": {"Old.", "New."}})
}

// writeScript returns the path of a shell script that stands in for the CLI.
func writeScript(t *testing.T, commands string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the test wraps the CLI in a shell script")
	}
	path := filepath.Join(t.TempDir(), "terraform")
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+commands+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}
