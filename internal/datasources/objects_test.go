package datasources_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// expectation pairs an HCL expression with the JSON of its value.
type expectation struct{ expression, want string }

// expectValues applies config and checks each expression.
func expectValues(t *testing.T, cli *acctest.CLI, config string, expectations []expectation) {
	t.Helper()
	var blocks strings.Builder
	for i, e := range expectations {
		fmt.Fprintf(&blocks, "output \"o%d\" { value = [%s] }\n", i, e.expression) // in a list, so that a null is kept
	}
	cli.Write("outputs.tf", blocks.String())
	cli.Write("main.tf", config)
	cli.Apply()
	var outputs map[string]struct{ Value [1]any }
	if err := json.Unmarshal([]byte(cli.Must("output", "-json").Stdout), &outputs); err != nil {
		t.Fatal(err)
	}
	for i, e := range expectations {
		var want any
		if err := json.Unmarshal([]byte(e.want), &want); err != nil {
			t.Fatalf("%s: %v", e.want, err)
		}
		if diff := cmp.Diff(want, outputs[fmt.Sprint("o", i)].Value[0]); diff != "" {
			t.Errorf("%s (-want +got):\n%s", e.expression, diff)
		}
	}
}

func TestAccObjectsByIDByNameAndListed(t *testing.T) {
	t.Parallel()
	acctest.EachSandbox(t, func(t *testing.T, env *acctest.Env) {
		api, ctx := env.API, t.Context()
		workspace := require.OK(api.CreateWorkspace(ctx, envaiclient.WorkspaceFields{Name: new("Prévisions <&>")}))(t)
		tool := require.OK(api.CreateTool(ctx, envaiclient.ToolFields{
			Name: new("prices"), Parameters: []byte(`{"type":"object","properties":{},"maxProperties":9007199254740993}`),
		}))(t)
		writer := require.OK(api.CreateAgent(ctx, envaiclient.AgentFields{Name: new("writer"), Mode: new("subagent"), SystemPrompt: new("Write.")}))(t)
		planner := require.OK(api.CreateAgent(ctx, envaiclient.AgentFields{
			Name: new("planner"), Mode: new("primary"), SystemPrompt: new("Plan."), Description: new("Leads."), Model: new(sandbox.OtherModel),
			ToolsEnabled: &[]string{"read", "calculator"}, ExternalToolsEnabled: &[]string{"prices"},
			Config: []byte(`{"temperature":0.5}`), CanWriteKnowledge: new(true),
		}))(t)
		team := require.OK(api.CreateTeam(ctx, envaiclient.TeamFields{
			Name: new("forecasting"), OrchestratorID: &planner.ID, Members: &[]envaiclient.TeamMember{{AgentID: writer.ID}},
		}))(t)
		revoked := require.OK(api.CreateAPIKey(ctx, envaiclient.APIKeyFields{Name: new("ci")}))(t)
		if err := api.RevokeAPIKey(ctx, revoked.ID); err != nil {
			t.Fatal(err)
		}
		key := require.OK(api.CreateAPIKey(ctx, envaiclient.APIKeyFields{Name: new("ci"), ExpiresIn: new("never")}))(t)

		type object struct{ kind, id, name, rest string }
		objects := []object{
			{"workspace", workspace.ID, workspace.Name, `"metadata":"{}"`},
			{"tool", tool.ID, tool.Name, `"description":"", "timeout_seconds":120,
				"parameters":"{\"maxProperties\":9007199254740993,\"properties\":{},\"type\":\"object\"}"`},
			{"agent", planner.ID, planner.Name, `"mode":"primary", "system_prompt":"Plan.", "description":"Leads.", "model":"openai/gpt-4o",
				"tools_enabled":["calculator","read"], "external_tools_enabled":["prices"], "permissions":"{}",
				"config":"{\"temperature\":0.5}", "can_write_knowledge":true, "can_write_skills":false`},
			{"team", team.ID, team.Name, fmt.Sprintf(`"description":"", "orchestrator_id":%q, "members":[{"agent_id":%q,"role":""}]`, planner.ID, writer.ID)},
			{"api_key", key.ID, key.Name, `"scopes":["completions:write"], "expires_at":null`},
		}
		project := "null"
		if env.Current() {
			project = fmt.Sprintf("%q", env.Sandbox.Credentials.ProjectID)
			skill := require.OK(api.CreateSkill(ctx, envaiclient.SkillFields{Name: new("style"), Content: new(" Be brief.\n")}))(t)
			objects = append(objects, object{"skill", skill.ID, skill.Name, `"description":"", "content":" Be brief.\n"`})
		}

		var config strings.Builder
		config.WriteString(`data "envai_agent" "from_file" { name = "planner\r\n" }`)
		expectations := []expectation{
			{"data.envai_agent.from_file.id", fmt.Sprintf("%q", planner.ID)},
			{"data.envai_agents.all.agents[*].name", `["planner","writer"]`},
			{"data.envai_api_keys.all.api_keys[*].name", `["ci","sandbox"]`},
		}
		for _, o := range objects {
			fmt.Fprintf(&config, `
				data "envai_%[1]s" "by_id" { id = %[2]q }
				data "envai_%[1]s" "by_name" { name = %[3]q }
				data "envai_%[1]ss" "all" {}`, o.kind, o.id, o.name)
			found := fmt.Sprintf(`{"id":%q, "name":%q, "project_id":%s, %s}`, o.id, o.name, project, o.rest)
			for expression, want := range map[string]string{
				"data.envai_X.by_id":           found,
				"data.envai_X.by_name":         found,
				"data.envai_Xs.all.Xs[0]":      found,
				"data.envai_Xs.all.project_id": project,
			} {
				expectations = append(expectations, expectation{strings.ReplaceAll(expression, "X", o.kind), want})
			}
		}
		cli := env.Terraform(t)
		expectValues(t, cli, config.String(), expectations)
		cli.Must("plan", "-detailed-exitcode")
	})
}

func TestAccLookupsShareAListAndSeeTheRunsWrites(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		for i := range 30 {
			require.OK(env.API.CreateTool(t.Context(), envaiclient.ToolFields{Name: new(fmt.Sprint("tool_", i)), Parameters: []byte(`{"type":"object"}`)}))(t)
		}
		expectValues(t, cli, `
			data "envai_tool" "each" {
			  count = 30
			  name  = "tool_${count.index}"
			}
			data "envai_teams" "none" {}
			resource "envai_agent" "new" {
			  name          = "new"
			  mode          = "primary"
			  system_prompt = "Hello."
			}
			data "envai_agents" "after" { depends_on = [envai_agent.new] }
			data "envai_agent" "after" { name = envai_agent.new.name }`,
			[]expectation{
				{"length(toset(data.envai_tool.each[*].id))", "30"},
				{"data.envai_teams.none.teams", "[]"},
				{"data.envai_agents.after.agents[*].name", `["new"]`},
				{"data.envai_agent.after.id == envai_agent.new.id", "true"},
			})
		if lists, gets := env.Sandbox.RequestsTo("GET", "/tools"), env.Sandbox.RequestsTo("GET", "/tools/*"); len(lists) != 1 || len(gets) != 0 {
			t.Errorf("30 lookups took %d lists and %d reads", len(lists), len(gets))
		}
	})
}
