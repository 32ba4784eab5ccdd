package resources_test

import (
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccMockProvider(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		cli.Write("main.tf", agentBlock("lead", "lead", "primary")+agentBlock("a", "a", "subagent")+agentBlock("b", "b", "subagent")+`
resource "envai_team" "main" {
  name            = "main"
  orchestrator_id = envai_agent.lead.id
  members         = [{ agent_id = envai_agent.a.id }, { agent_id = envai_agent.b.id }]
}
resource "envai_workspace" "main" { name = "main" }
resource "envai_workspace_file" "main" {
  workspace_id = envai_workspace.main.id
  path         = "/a.md"
  content      = "Text."
}
resource "envai_chat" "main" {
  workspace_id = envai_workspace.main.id
  team_id      = envai_team.main.id
}
data "envai_team" "main" { id = envai_team.main.id }`)
		cli.Write("mock.tftest.hcl", `
mock_provider "envai" {}
run "apply" {
  assert {
    condition     = envai_workspace_file.main.workspace_id == envai_workspace.main.id
    error_message = "The file is in another workspace."
  }
}
run "plan_again" { command = plan }`)
		if result := cli.Must("test").Expect(t, 0, "2 passed"); result.Contains("Invalid") || len(env.Sandbox.Requests()) > 0 {
			t.Errorf("%d requests were sent:\n%s", len(env.Sandbox.Requests()), result.Output)
		}

		// The real provider refuses an id of the same shape.
		cli.Write("main.tf", block("envai_team", "main", `name = "main"`, `orchestrator_id = "planner1"`))
		cli.Run("plan").Expect(t, 1, "it is not the id of an envai_agent")
	})
}

func TestAccToolSchemasThatTheServerAccepts(t *testing.T) {
	t.Parallel()
	tool := func(name, properties string) string {
		return block("envai_tool", name, `name = "`+name+`"`, `parameters = jsonencode({ type = "object", properties = `+properties+` })`)
	}
	_, cli := applied(t, sandbox.Options{}, fixed(""))
	cli.Write("main.tf", tool("emoji", `{ a = { pattern = "^[\\p{Letter}\\p{Script=Greek}\\p{Extended_Pictographic}]+$" } }`)+
		tool("tuple", `{ a = { type = "array", items = [{ type = "string" }, { type = "number" }] } }`))
	if result := cli.Apply(); result.Contains("does not compile") {
		t.Fatal(result.Output)
	}
	cli.Write("doubtful.tf", tool("broken", `{ a = { type = "text" } }`))
	cli.Apply().Expect(t, 0, "Warning: The tool's schema does not compile", "at /properties/a/type:", "1 added")
	cli.Settled()

	cli.Write("doubtful.tf", block("envai_tool", "tiny", `name = "tiny"`, `parameters = "{\"type\":\"object\",\"multipleOf\":1e-9999999}"`))
	cli.Run("validate").Expect(t, 1, "1e-9999999 is too close to zero")
}

func TestAccPrimaryMemberGetsAWarning(t *testing.T) {
	t.Parallel()
	_, cli := applied(t, sandbox.Options{}, fixed(agentBlock("a", "a", "primary"), agentBlock("b", "b", "primary")))
	cli.Write("team.tf", block("envai_team", "m", `name = "m"`, "orchestrator_id = envai_agent.a.id", "members = [{ agent_id = envai_agent.b.id }]"))
	cli.Apply().Expect(t, 0, `Warning: Agent "b" is a primary agent among the members of team "m"`, "1 added")
}

func TestAccOriginalWikiSourceNeedsOnlyItsFeature(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{Generation: sandbox.Older, Quirks: sandbox.Quirks{NewerGateway: true}})
	cli := env.Terraform(t)
	cli.Write("a.md", "Text.")
	cli.Write("main.tf", block("envai_workspace", "w", `name = "w"`)+
		block("envai_wiki_source", "a", "workspace_id = envai_workspace.w.id", `source = "a.md"`, `processing = "original"`))
	cli.Apply().Expect(t, 0, "2 added")
	cli.Settled()
}
