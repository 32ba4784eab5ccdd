package resources_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
)

const awkwardConfig = `
resource "envai_agent" "heredoc" {
  name          = "heredoc"
  mode          = "primary"
  description   = "Café 🚀 <&> $${not} %%{template}"
  config        = "{\"temperature\": 1.0, \"seed\": 9007199254740993, \"stop\": [\"\\n\", \"\"], \"by\": {\"0\": {}}}"
  tools_enabled = ["exa_search", "calculator", "exa_contents"]
  system_prompt = <<-EOT
    First line.
      Second line.
  EOT
}
resource "envai_agent" "crlf" {
  name          = " crlf\n"
  mode          = "subagent"
  system_prompt = file("prompt.md")
}
resource "envai_tool" "pretty" {
  name       = "pretty"
  parameters = file("schema.json")
}
resource "envai_team" "roles" {
  name            = "roles"
  orchestrator_id = envai_agent.heredoc.id
  members = [
    { agent_id = envai_agent.crlf.id, role = "Écrit\n" },
    { agent_id = envai_agent.omitted.id },
    { agent_id = envai_agent.null.id, role = null },
    { agent_id = envai_agent.empty.id, role = "" },
  ]
}
`

const awkwardSchema = "\uFEFF{\r\n  \"type\": \"object\",\r\n  \"description\": \"\",\r\n  \"properties\": {},\r\n" +
	"  \"additionalProperties\": { \"maximum\": 1.0, \"items\": {} }\r\n}"

// absences gives each optional argument omitted, null or empty, under the given label.
func absences(label, spelling string) string {
	arguments := func(empties ...string) string {
		var lines []string
		for _, empty := range empties {
			name, _, _ := strings.Cut(empty, " = ")
			lines = append(lines, map[string]string{"null": name + " = null", "empty": empty}[spelling])
		}
		return strings.Join(lines, "\n")
	}
	name := fmt.Sprintf("name = %q", label)
	return agentBlock(label, label, "subagent", arguments(`description = ""`, `model = ""`, `tools_enabled = []`, `external_tools_enabled = []`,
		`permissions = ""`, `config = jsonencode({})`, `can_write_knowledge = false`, `can_write_skills = false`)) +
		block("envai_tool", label, name, objectSchema, arguments(`description = " "`, `timeout_seconds = 120`)) +
		block("envai_workspace", label, name, arguments(`metadata = "[]"`, `force_destroy = false`)) +
		block("envai_team", label, name, "orchestrator_id = envai_agent.heredoc.id", arguments(`description = ""`, `members = []`))
}

func TestAccPlansSettle(t *testing.T) {
	t.Parallel()
	acctest.EachSandbox(t, func(t *testing.T, env *acctest.Env) {
		cli := env.Terraform(t)
		cli.Write("prompt.md", "\uFEFFOne.\r\n\r\nTwo, with a final space ")
		cli.Write("schema.json", awkwardSchema)
		cli.Write("main.tf", awkwardConfig)
		cli.Write("absent.tf", absences("omitted", "omitted")+absences("null", "null")+absences("empty", "empty"))
		cli.Apply()
		cli.Settled()

		agents := map[string]envaiclient.Agent{}
		for _, agent := range require.OK(env.API.ListAgents(t.Context()))(t) {
			agents[agent.Name] = agent
		}
		expectSame(t, "One.\n\nTwo, with a final space", agents["crlf"].SystemPrompt)
		expectSame(t, "First line.\n  Second line.", agents["heredoc"].SystemPrompt)
		expectSame(t, "Café 🚀 <&> ${not} %{template}", agents["heredoc"].Description)
		var sent strings.Builder
		for _, request := range env.Sandbox.RequestsTo("POST", "/agents") {
			sent.Write(request.Body)
		}
		if !strings.Contains(sent.String(), `"temperature":1.0,"seed":9007199254740993`) {
			t.Errorf("numbers were not sent as written: %s", &sent)
		}

		// One spelling of nothing for another, and a file saved another way, are no change.
		cli.Write("absent.tf", absences("omitted", "empty")+absences("null", "omitted")+absences("empty", "null"))
		cli.Write("prompt.md", "One.\n\nTwo, with a final space\n")
		cli.Write("schema.json", strings.NewReplacer("\r\n", "", "\uFEFF", "", "1.0", "1").Replace(awkwardSchema))
		cli.Must("plan", "-detailed-exitcode")

		cli.Remove("terraform.tfstate")
		cli.Write("imports.tf", importsByName(t, env))
		// What a server has trimmed costs one write, which is not drift.
		cli.Env["ENVAI_ON_DRIFT"] = "fail"
		changed := "0 changed"
		if !strings.Contains(string(agents["heredoc"].Config), `"\n"`) {
			changed = "1 changed"
		}
		cli.Apply().Expect(t, 0, "16 imported, 0 added, "+changed+", 0 destroyed")
		cli.Settled()
	})
}

// importsByName adopts every object into the block that has its name.
func importsByName(t *testing.T, env *acctest.Env) string {
	t.Helper()
	var blocks strings.Builder
	add := func(typeName, name, id string) {
		fmt.Fprintf(&blocks, "import {\nto = %s.%s\nid = %q\n}\n", typeName, name, id)
	}
	for _, agent := range require.OK(env.API.ListAgents(t.Context()))(t) {
		add("envai_agent", agent.Name, agent.ID)
	}
	for _, team := range require.OK(env.API.ListTeams(t.Context()))(t) {
		add("envai_team", team.Name, team.ID)
	}
	for _, tool := range require.OK(env.API.ListTools(t.Context()))(t) {
		add("envai_tool", tool.Name, tool.Name)
	}
	for _, workspace := range require.OK(env.API.ListWorkspaces(t.Context()))(t) {
		add("envai_workspace", workspace.Name, workspace.ID)
	}
	return blocks.String()
}
