package adoption_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func expectOutput(t *testing.T, result acctest.Result, exitCode int, want string) {
	t.Helper()
	if diff := cmp.Diff(want, result.Expect(t, exitCode).Output); diff != "" {
		t.Errorf("the output differs (-want +got):\n%s", diff)
	}
}

// agentID finds an agent on the server by its name.
func agentID(t *testing.T, env *acctest.Env, name string) string {
	t.Helper()
	for _, agent := range require.OK(env.API.ListAgents(t.Context()))(t) {
		if agent.Name == name {
			return agent.ID
		}
	}
	t.Fatalf("there is no agent %q", name)
	return ""
}

func editAgent(t *testing.T, env *acctest.Env, name string, fields envaiclient.AgentFields) {
	t.Helper()
	require.OK(env.API.UpdateAgent(t.Context(), agentID(t, env, name), fields))(t)
}

func TestAccDriftCommand(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{Quirks: sandbox.AllQuirks()}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		// Terraform reads a check's data source in every plan, which then exits 2.
		cli.Write("check.tf", `
check "has_agents" {
  data "envai_agents" "all" {}
  assert {
    condition     = data.envai_agents.all != null
    error_message = "No list."
  }
}`)
		cli.Write("provider.tf", env.Provider(`on_drift = "fail"`))
		applyExample(t, cli)
		env.Sandbox.ResetRequests()
		ctx, state, scratch := t.Context(), cli.Read("terraform.tfstate"), t.TempDir()
		cli.Env["TERRAFORM"] = filepath.Base(cli.Program)
		cli.Env["TMPDIR"] = scratch

		expectOutput(t, cli.EnvaiTF("drift"), 0, "No drift.\n")

		editAgent(t, env, "Support lead", envaiclient.AgentFields{SystemPrompt: new("A secret."), Model: new(sandbox.OtherModel)})
		if err := env.API.DeleteTool(ctx, "find_order"); err != nil {
			t.Fatal(err)
		}
		stray := require.OK(env.API.CreateAgent(ctx, envaiclient.AgentFields{Name: new("stray"), Mode: new("primary"), SystemPrompt: new("Hi.")}))(t)
		edit(t, cli, "envai/manifest.json", "Knows the orders", "Knows it all")
		edit(t, cli, "envai/agents/lead.md", "mode: primary", "mode: primary\ndescription: Leads")
		expectOutput(t, cli.EnvaiTF("drift", "--unmanaged"), 2, `changed outside: module.envai.envai_agent.this["lead"]: model, system_prompt
not applied: module.envai.envai_agent.this["lead"]: description
not applied: module.envai.envai_team.this["support"]: members
deleted outside: module.envai.envai_tool.this["find_order"]
output differs: manifest_hash
unmanaged: envai_agent "stray" (`+stray.ID+")\n")

		env.Sandbox.Inject(sandbox.Fault{Effect: sandbox.ProxyPage, Status: 503, RetryAfter: "0"})
		cli.Write("provider.tf", env.Provider("max_retries = 0"))
		cli.EnvaiTF("drift").Expect(t, 1, "503", "could not check for drift")
		cli.EnvaiTF("drift", "--", "-refresh=false").Expect(t, 1, "-refresh=false cannot be passed")

		expectNoWrite(t, env)
		if cli.Read("terraform.tfstate") != state {
			t.Error("the check changed the state")
		}
		if left, _ := filepath.Glob(filepath.Join(scratch, "*", "plan*")); len(left) != 0 {
			t.Errorf("the check left %v", left)
		}
	})
}

func TestAccDriftShowsValuesOnlyOnRequest(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	const prompt = "1\n2\n3\n4\n5\n6\n7\n8\n9"
	cli.Write("prompt.md", prompt)
	cli.Write("main.tf", env.Provider()+`
variable "secret" { sensitive = true }

resource "envai_agent" "a" {
  name          = "a"
  mode          = "primary"
  description   = var.secret
  system_prompt = file("prompt.md")
}`)
	cli.Apply("-var=secret=hunter2")
	editAgent(t, env, "a", envaiclient.AgentFields{SystemPrompt: new(prompt + "\n```\x1b[2J"), Description: new("hunter3")})

	expectOutput(t, cli.EnvaiTF("drift", "--diff", "--format", "markdown", "--", "-var=secret=hunter2"), 2, strings.ReplaceAll(`## Changed outside

- 'envai_agent.a': 'description', 'system_prompt'

  'system_prompt':
  ''''diff
  --- state
  +++ server
  @@ -7,3 +7,4 @@
   7
   8
   9
  +'''�[2J
  ''''
`, "'", "`"))

	var got, want any
	output := cli.EnvaiTF("drift", "--format", "json", "--", "-var=secret=hunter2").Expect(t, 2).Stdout
	_, _ = json.Unmarshal([]byte(output), &got), json.Unmarshal([]byte(`{"differences": [{"category": "changed_outside", "address": "envai_agent.a",
		"attributes": [{"name": "description", "sensitive": true}, {"name": "system_prompt"}]}]}`), &want)
	if got == nil || !cmp.Equal(want, got) {
		t.Errorf("the JSON report is %s", output)
	}

	// The provider block still has the right credentials.
	other := env.Sandbox.NewProject()
	cli.Env["ENVAI_API_KEY"], cli.Env["ENVAI_EMAIL"], cli.Env["ENVAI_PASSWORD"] = other.APIKey, "", ""
	cli.EnvaiTF("drift", "--unmanaged", "--", "-var=secret=hunter2").Expect(t, 1, "the ENVAI_* variables are for")
}
