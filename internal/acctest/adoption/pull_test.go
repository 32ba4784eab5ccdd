package adoption_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// snapshot reads all files of the root module, the state included.
func snapshot(t *testing.T, cli *acctest.CLI) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(cli.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasPrefix(name, ".envai-pull/") && name != ".terraform/envai-pulled.json" {
			files[name] = cli.Read(name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// expectEdits checks that the files differ from a snapshot by exactly these
// replacements, which are pairs of old and new text for each file.
func expectEdits(t *testing.T, cli *acctest.CLI, before map[string]string, replacements map[string][]string) {
	t.Helper()
	want := map[string]string{}
	for name, text := range before {
		want[name] = strings.NewReplacer(replacements[name]...).Replace(text)
	}
	if diff := cmp.Diff(want, snapshot(t, cli)); diff != "" {
		t.Errorf("the files differ (-want +got):\n%s", diff)
	}
}

func writeAll(cli *acctest.CLI, files map[string]string) {
	for name, text := range files {
		cli.Write(name, text)
	}
}

func editSkill(t *testing.T, env *acctest.Env, name, content string) {
	t.Helper()
	for _, skill := range require.OK(env.API.ListSkills(t.Context()))(t) {
		if skill.Name == name {
			require.OK(env.API.UpdateSkill(t.Context(), skill.ID, envaiclient.SkillFields{Content: &content}))(t)
		}
	}
}

const literalsConfig = `# The team.
resource "envai_tool" "search" {
  name = "search"
  parameters = jsonencode({
    type = "object" # always
    properties = {
      id = { type = "integer", maximum = 9007199254740993 }
    }
  })
}

resource "envai_tool" "lookup" {
  name       = "lookup"
  parameters = file("${path.module}/schemas/lookup.json")
}

resource "envai_agent" "lead" {
  name          = "lead" # shown to customers
  mode          = "primary"
  system_prompt = <<-EOT
    Answer briefly.
    Quote $${price} exactly.
  EOT

  external_tools_enabled = [envai_tool.search.name]

  lifecycle {
    create_before_destroy = true
  }
}

resource "envai_agent" "helper" {
  for_each = { for name in fileset(path.module, "prompts/*.md") : trimsuffix(basename(name), ".md") => file(name) }

  name          = each.key
  mode          = "subagent"
  system_prompt = each.value
}

resource "envai_team" "support" {
  name            = "support"
  orchestrator_id = envai_agent.lead.id
  members = [
    { agent_id = envai_agent.helper["clerk"].id }, # first
  ]
}

resource "envai_workspace" "notes" { name = "notes" }

resource "envai_workspace_file" "memory" {
  workspace_id = envai_workspace.notes.id
  path         = "/MEMORY.md"
  content      = <<-EOT
    Be kind.
  EOT
}

module "skills" {
  source = "./skills"
}
`

const skillsModule = "terraform {\r\n\trequired_providers {\r\n\t\tenvai = { source = \"terraform.local/envai/envai\" }\r\n\t}\r\n}\r\n" +
	"resource \"envai_skill\" \"tone\" {\r\n\tname=\"tone\"\r\n\tcontent = <<EOT\r\nBe calm.\r\nEOT\r\n}"

func TestAccPullEditsOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		writeAll(cli, map[string]string{
			"main.tf":             literalsConfig,
			"provider.tf":         env.Provider(`on_drift = "fail"`),
			"skills/main.tf":      skillsModule,
			"prompts/clerk.md":    "\uFEFFFind the order.\r\nName the cafe\u0301.\r\nReport it.",
			"prompts/writer.md":   "\nWrite.\n",
			"schemas/lookup.json": "{\n\t\"type\": \"object\",\n\t\"required\": [\"id\"]\n}\n",
		})
		cli.Apply()
		ctx, clerkFile := t.Context(), filepath.Join(cli.Dir, "prompts", "clerk.md")
		if err := os.Chmod(clerkFile, 0o754); err != nil {
			t.Fatal(err)
		}

		editAgent(t, env, "lead", envaiclient.AgentFields{
			Name: new("Lead"), SystemPrompt: new("Answer briefly.\nQuote ${price} exactly.\n\nNever write %{ if }."),
			ExternalToolsEnabled: &[]string{"lookup", "search"}, Config: json.RawMessage(`{"temperature":0.2}`), CanWriteSkills: new(true),
		})
		editAgent(t, env, "clerk", envaiclient.AgentFields{SystemPrompt: new("Find the order.\nName the café.\nReport it.\nBe quick.")})
		require.OK(env.API.UpdateTool(ctx, "search", envaiclient.ToolFields{
			Parameters: json.RawMessage(`{"type":"object","properties":{"id":{"type":"integer","maximum":9007199254740995}}}`),
		}))(t)
		require.OK(env.API.UpdateTool(ctx, "lookup", envaiclient.ToolFields{Parameters: json.RawMessage(`{"required":["id","day"],"type":"object"}`)}))(t)
		require.OK(env.API.UpdateTeam(ctx, require.OK(env.API.ListTeams(ctx))(t)[0].ID, envaiclient.TeamFields{Members: &[]envaiclient.TeamMember{
			{AgentID: agentID(t, env, "clerk"), Role: "Orders"}, {AgentID: agentID(t, env, "writer")},
		}}))(t)
		workspace := require.OK(env.API.ListWorkspaces(ctx))(t)[0].ID
		require.OK(env.API.UpdateWorkspace(ctx, workspace, envaiclient.WorkspaceFields{Metadata: json.RawMessage(`{"a":1}`)}))(t)
		require.OK(env.API.UpdateFile(ctx, workspace, "/MEMORY.md", "Be kind.\nAnna likes tea."))(t)
		editSkill(t, env, "tone", "Be calm.\nSmile.\n")
		env.Sandbox.ResetRequests()
		before := snapshot(t, cli)

		cli.EnvaiTF("pull", "--terraform", cli.Program, "--dry-run", `envai_agent.helper["clerk"]`).
			Expect(t, 0, "--- a/prompts/clerk.md", "+Be quick.", `would pull: envai_agent.helper["clerk"]: system_prompt -> prompts/clerk.md`)
		expectEdits(t, cli, before, nil)

		cli.EnvaiTF("pull", "--terraform", cli.Program).Expect(t, 0, "pulled: module.skills.envai_skill.tone: content -> skills/main.tf")
		expectEdits(t, cli, before, map[string][]string{
			"main.tf": {
				"9007199254740993", "9007199254740995",
				`"lead" # shown`, `"Lead" # shown`,
				"exactly.\n", "exactly.\n\n    Never write %%{ if }.\n",
				"[envai_tool.search.name]\n", "[envai_tool.search.name, envai_tool.lookup.name]\n\n" +
					"  can_write_skills = true\n  config           = jsonencode({ temperature = 0.2 })\n",
				".id }, # first\n", ".id, role = \"Orders\" }, # first\n    { agent_id = envai_agent.helper[\"writer\"].id },\n",
				`{ name = "notes" }`, "{\n  name = \"notes\"\n\n  metadata = jsonencode({ a = 1 })\n}",
				"content      = <<-EOT\n    Be kind.\n  EOT\n", "content = chomp(<<-EOT\n    Be kind.\n    Anna likes tea.\n  EOT\n  )\n",
			},
			"skills/main.tf":      {"Be calm.\r\n", "Be calm.\r\nSmile.\r\n"},
			"prompts/clerk.md":    {"Report it.", "Report it.\r\nBe quick."},
			"schemas/lookup.json": {`["id"]`, `["id", "day"]`},
		})
		if mode := require.OK(os.Stat(clerkFile))(t).Mode(); mode != 0o754 {
			t.Errorf("the file's mode is now %v", mode)
		}
		cli.Must("plan", "-detailed-exitcode")
		expectNoWrite(t, env)
	})
}

func TestAccPullIntoDefinitions(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{Quirks: sandbox.AllQuirks()})
	cli, ctx := env.Terraform(t), t.Context()
	copyCutOver(t, cli, "by-name")
	cli.Remove("imports.tf")
	edit(t, cli, "envai/manifest.json", `"teams": {`,
		`"agents": {"writer": {"name": "writer", "mode": "subagent", "system_prompt": "Write."}},`+"\n"+`  "teams": {`)
	cli.Apply()

	editAgent(t, env, "clerk", envaiclient.AgentFields{
		Name: new("Clerk: orders"), SystemPrompt: new("Find the order.\n\nNever guess."), ToolsEnabled: &[]string{},
		Config: json.RawMessage(`{"temperature":0.2,"top_p":0.9}`),
	})
	editAgent(t, env, "writer", envaiclient.AgentFields{SystemPrompt: new("Write well."), ExternalToolsEnabled: &[]string{"find_order"}})
	require.OK(env.API.UpdateTool(ctx, "find_order", envaiclient.ToolFields{TimeoutSeconds: new(int64(45))}))(t)
	require.OK(env.API.UpdateTeam(ctx, require.OK(env.API.ListTeams(ctx))(t)[0].ID, envaiclient.TeamFields{Members: &[]envaiclient.TeamMember{
		{AgentID: agentID(t, env, "Clerk: orders"), Role: "Knows the orders"}, {AgentID: agentID(t, env, "writer"), Role: "Writes"},
	}}))(t)
	before := snapshot(t, cli)

	cli.EnvaiTF("pull", "module.envai").Expect(t, 0)
	expectEdits(t, cli, before, map[string][]string{
		"envai/agents/clerk.md": {
			"[calculator]", "[]",
			"0.2\n", "0.2\n  top_p: 0.9\nname: 'Clerk: orders'\n",
			"Find the order and report its status. Never guess a date.", "Find the order.\n\nNever guess.",
		},
		"envai/manifest.json": {
			`"timeout_seconds": 30`, `"timeout_seconds": 45`,
			`"Write."`, `"Write well.", "external_tools_enabled": [{"name": "find_order"}]`,
			`orders" }]`, `orders" }, {"agent_definition_id": "writer", "role": "Writes"}]`,
		},
	})
	expectOutput(t, cli.EnvaiTF("drift"), 2, "output differs: manifest_hash\n")
}
