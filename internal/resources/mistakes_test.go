package resources_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

const (
	agentOne = "agt_01J5ABCDEFGHJKMNPQRSTVWXY1"
	agentTwo = "agt_01J5ABCDEFGHJKMNPQRSTVWXY2"
)

// validArguments are each type's required arguments, less the one that a mistake gives.
var validArguments = map[string]map[string]string{
	"envai_workspace": {"name": `"w"`},
	"envai_tool":      {"name": `"t"`, "parameters": `jsonencode({ type = "object" })`},
	"envai_agent":     {"name": `"a"`, "mode": `"primary"`, "system_prompt": `"Work."`},
	"envai_team":      {"name": `"m"`, "orchestrator_id": `"` + agentOne + `"`},
	"envai_api_key":   {"name": `"k"`},
}

func TestAccValidateNamesEachMistakeOnItsAttribute(t *testing.T) {
	t.Parallel()
	long := func(n int) string { return `"` + strings.Repeat("é", n) + `"` }
	mistakes := []struct{ typeName, attribute, value, beside, advice string }{
		{"envai_workspace", "name", long(256), "", "shorten it to 255"},
		{"envai_workspace", "name", `" \n"`, "", "give it some text"},
		{"envai_workspace", "metadata", `"{a: 1}"`, "", "line 1: invalid character"},
		{"envai_workspace", "metadata", `"7"`, "", "object or array"},
		{"envai_tool", "name", `"Search"`, "", "a lower-case letter"},
		{"envai_tool", "name", `"cron"`, "", "reserved"},
		{"envai_tool", "timeout_seconds", `601`, "", "between 1 and 600"},
		{"envai_tool", "description", long(65_536), "", "shorten it to 65535"},
		{"envai_tool", "parameters", `jsonencode({ type = "string" })`, "", `must have "type": "object"`},
		{"envai_tool", "parameters", `jsonencode({ type = "object", required = "q" })`, "", "not a valid JSON Schema"},
		{"envai_tool", "parameters", `jsonencode({ type = "object", "$ref" = "other.json" })`, "", "nothing is fetched"},
		{"envai_agent", "mode", `"worker"`, "", `"primary" "subagent"`},
		{"envai_agent", "system_prompt", `""`, "", "give it some text"},
		{"envai_agent", "system_prompt", `format("x%4194304s", "x")`, "", "the limit is 4194304"},
		{"envai_agent", "model", long(256), "", "shorten it to 255"},
		{"envai_agent", "tools_enabled", `["exa_search "]`, "", "white space"},
		{"envai_agent", "external_tools_enabled", `[null]`, "", "null"},
		{"envai_agent", "permissions", `jsonencode(["read"])`, "", "must be a JSON object"},
		{"envai_agent", "config", `jsonencode({ a = [{ max_tokens = 1 }] })`, "", `"a.0.max_tokens"`},
		{"envai_team", "orchestrator_id", `"planner"`, "", "envai_agent.example.id"},
		{"envai_team", "members", `[{ agent_id = "` + agentOne + `" }]`, "", "Remove it from members"},
		{"envai_team", "members", `[{ agent_id = "` + agentTwo + `" }, { agent_id = "` + agentTwo + `" }]`, "", "same agent as members[0]"},
		{"envai_team", "members", `[{ agent_id = "` + agentTwo + `", role = ` + long(256) + ` }]`, "", "shorten it to 255"},
		{"envai_team", "members", `[{ role = "first" }]`, "", "envai_agent.example.id"},
		{"envai_api_key", "expires_in", `"7d"`, "", `"30d"`},
		{"envai_api_key", "scopes", `["admin"]`, "", "completions:write"},
		{"envai_api_key", "scopes", `[]`, "", "at least 1"},
		{"envai_api_key", "rotate_before", `"a week"`, "", "Give a duration"},
		{"envai_api_key", "rotate_before", `"720h"`, "", `shorter than "30d"`},
		{"envai_api_key", "rotate_before", `"1d"`, `expires_in = "never"`, "Remove rotate_before"},
		{"envai_api_key", "revoke_on_destroy", `false`, `expires_in = "never"`, "Remove revoke_on_destroy"},
	}

	cli := acctest.New(t, sandbox.Options{}).Terraform(t)
	for _, name := range []string{"ENVAI_BASE_URL", "ENVAI_API_KEY", "ENVAI_EMAIL", "ENVAI_PASSWORD"} {
		delete(cli.Env, name)
	}
	cli.Write("fine.tf", block("envai_workspace", "fine", "name = "+long(255)))
	for i, mistake := range mistakes {
		lines := []string{mistake.attribute + " = " + mistake.value, mistake.beside} // the mistake is on line 2
		for name, value := range validArguments[mistake.typeName] {
			if name != mistake.attribute {
				lines = append(lines, name+" = "+value)
			}
		}
		cli.Write(fmt.Sprintf("%d.tf", i), block(mistake.typeName, fmt.Sprintf("m%d", i), lines...))
	}

	var report struct {
		Diagnostics []struct {
			Detail string
			Range  struct {
				Filename string
				Start    struct{ Line int }
			}
		}
	}
	require.NoError(t, json.Unmarshal([]byte(cli.Run("validate", "-json").Stdout), &report))
	found := map[string]string{}
	for _, diagnostic := range report.Diagnostics {
		found[fmt.Sprintf("%s:%d", diagnostic.Range.Filename, diagnostic.Range.Start.Line)] += diagnostic.Detail
	}
	for i, mistake := range mistakes {
		at := fmt.Sprintf("%d.tf:2", i)
		if !strings.Contains(found[at], mistake.advice) {
			t.Errorf("%s %s = %.40s: got %q, want %q", mistake.typeName, mistake.attribute, mistake.value, found[at], mistake.advice)
		}
		delete(found, at)
	}
	if len(found) > 0 {
		t.Errorf("other diagnostics: %v", found)
	}
}

func TestAccPlanChecksTheModel(t *testing.T) {
	t.Parallel()
	using := func(model string, lines ...string) string {
		return agentBlock("a", "a", "primary", append(lines, `model = "`+model+`"`)...)
	}
	env, cli := applied(t, sandbox.Options{}, fixed(using(sandbox.OtherModel)))
	env.Sandbox.RetireModel(sandbox.OtherModel)
	cli.Write("main.tf", using(sandbox.OtherModel, `description = "Still editable."`))
	cli.Apply().Expect(t, 0, "has been retired", "1 changed")

	cli.Write("main.tf", using("claude-sonet-4-5"))
	cli.Run("plan").Expect(t, 1, "is not in the catalog", `: model = "claude-sonet-4-5"`, `The nearest is "`+sandbox.OrchestratorModel+`"`)
	cli.Write("main.tf", using(sandbox.DeprecatedModel))
	cli.Must("plan").Expect(t, 0, "is deprecated", "It works until")
}

func TestAccPlanChecksModes(t *testing.T) {
	t.Parallel()
	team := func(modeOfA, modeOfB, leader, member string) string {
		return agentBlock("a", "a", modeOfA) + agentBlock("b", "b", modeOfB) + block("envai_team", "m", `name = "m"`,
			"orchestrator_id = envai_agent."+leader+".id", "members = [{ agent_id = envai_agent."+member+".id }]")
	}
	env, cli := applied(t, sandbox.Options{}, fixed(""))
	wrongLeader, wrongMember := `Agent "b" has the wrong mode for team "m"`, `Set its mode to "subagent"`

	// New agents have no id until they are made.
	cli.Write("main.tf", team("primary", "subagent", "b", "a"))
	cli.Run("apply", "-auto-approve").Expect(t, 1, "envai_agent.a: Creation complete", wrongLeader, wrongMember)
	expectSame(t, 0, len(env.Sandbox.RequestsTo("POST", "/teams")))
	cli.Run("plan").Expect(t, 1, wrongLeader, ": orchestrator_id = envai_agent.b.id", wrongMember)

	// It goes by the planned mode, so the same team is right once the agents swap.
	cli.Write("main.tf", team("subagent", "primary", "b", "a"))
	cli.Apply()
	cli.Write("main.tf", team("subagent", "subagent", "b", "a"))
	cli.Run("plan").Expect(t, 1, wrongLeader)
	cli.Write("main.tf", team("subagent", "primary", "b", "b"))
	cli.Run("plan").Expect(t, 1, "The orchestrator is among the members")
}

func TestAccPlanKnowsTheGeneration(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{Generation: sandbox.Older})
	cli := env.Terraform(t)
	cli.Write("main.tf", keyConfig(`expires_in = "1h"`)(env))
	cli.Run("plan").Expect(t, 1, "This server has no one-hour keys")
}
