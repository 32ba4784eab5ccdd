package adoption_test

import (
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccFunctions(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, _ *acctest.Env, cli *acctest.CLI) {
		delete(cli.Env, "ENVAI_BASE_URL") // they work offline
		const clean = "---\nformat: 1\nmode: primary\nconfig: {seed: 9007199254740993}\n---\nOne ${é}\n---\nTwo\n"
		cli.Write("clean.md", clean)
		cli.Write("saved.md", "\uFEFF"+strings.ReplaceAll(strings.TrimSpace(strings.Replace(clean, "---", "---  ", 2)), "\n", "\r\n"))
		cli.Write("main.tf", `
			output "agents" {
			  value = jsonencode(distinct([for name in ["clean.md", "saved.md"] : provider::envai::agent_markdown(file(name))]))
			}`)
		cli.Apply()
		const want = `[{"can_write_knowledge":false,"can_write_skills":false,"config":"{\"seed\":9007199254740993}",` +
			`"description":"","external_tools_enabled":[],"mode":"primary","model":"","name":null,"permissions":"{}",` +
			`"system_prompt":"One ${é}\n---\nTwo","tools_enabled":[]}]`
		if got := cli.Output("agents"); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}

		cli.Write("main.tf", `
			output "agent" {
			  value = provider::envai::agent_markdown("---\nformat: 1\nmode: boss\n---\nLead.")
			}
			output "set" {
			  value = provider::envai::definitions(jsonencode({ format_version = "1", skills = {} }), {
			    a = "Lead."
			    b = "---\nformat: 1\nmode: primary\nmodle: x\ntools: {client: [gone]}\n---\n"
			  })
			}`)
		cli.Run("validate").Expect(t, 1,
			`line 3: mode must be primary or subagent, not the text "boss"`,
			"5 faults:", "agents/a.md:1: the file must start", "agents/b.md: the system prompt",
			"agents/b.md:4: modle is not a known key", `agents/b.md:5: tools.client.0 is "gone"`, "manifest.json: skills is not a known key")
	})
}
