package adoption_test

import (
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/sandbox"
)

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
