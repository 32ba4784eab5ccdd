package adoption_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// awkwardTexts are hard to write as HCL, or look like JSON to the generator.
var awkwardTexts = []string{
	`${var.x} $${y} %{ if z }%%{ "quoted" \n \ é 🙂 <&>`,
	"first line\r\n\tEOT\n  e\u0301 \u2028 \x1b[0m last",
	`{"looks": "like JSON",  "n": 1.0}`,
	`[1, 2]`,
	`12345678901234567890`,
}

// objectsPerRound is how many objects seedRound makes on the current generation.
const objectsPerRound = 10

// seedRound makes bare and full objects of every kind, and says how many.
func seedRound(t testing.TB, env *acctest.Env, round int) int {
	t.Helper()
	ctx, api := t.Context(), env.API
	text := awkwardTexts[round%len(awkwardTexts)]
	name := func(kind string) *string { return new(fmt.Sprintf(`%s "${%d}" %%{ 🙂`, kind, round)) }
	slug := func(kind string) *string { return new(fmt.Sprintf("%s_%d", kind, round)) }
	quoted := require.OK(json.Marshal(text))(t)
	object := json.RawMessage(fmt.Sprintf(
		`{"big":9007199254740993,"huge":123456789012345678901234567890,"small":0.1e-7,"${key}":%s,"for":[{},[],null,""]}`, quoted))

	require.OK(api.CreateWorkspace(ctx, envaiclient.WorkspaceFields{Name: new("same name")}))(t)
	require.OK(api.CreateWorkspace(ctx, envaiclient.WorkspaceFields{Name: name("workspace"), Metadata: object}))(t)
	require.OK(api.CreateTool(ctx, envaiclient.ToolFields{Name: slug("bare"), Parameters: json.RawMessage(`{"type":"object"}`)}))(t)
	tool := require.OK(api.CreateTool(ctx, envaiclient.ToolFields{
		Name: slug("full"), Description: &text, TimeoutSeconds: new(int64(7)),
		Parameters: json.RawMessage(fmt.Sprintf(`{"type":"object","properties":{"any":{},"id":{"maximum":9007199254740993,"description":%s}}}`, quoted)),
	}))(t)
	lead := require.OK(api.CreateAgent(ctx, envaiclient.AgentFields{Name: slug("lead"), Mode: new("primary"), SystemPrompt: new("Lead.")}))(t)
	member := require.OK(api.CreateAgent(ctx, envaiclient.AgentFields{
		Name: name("member"), Mode: new("subagent"), SystemPrompt: &text, Description: &text, Model: new(sandbox.OtherModel),
		ToolsEnabled: &[]string{"exa_search", "calculator"}, ExternalToolsEnabled: &[]string{tool.Name},
		Permissions: object, Config: object, CanWriteKnowledge: new(true), CanWriteSkills: new(true),
	}))(t)
	require.OK(api.CreateTeam(ctx, envaiclient.TeamFields{Name: slug("bare"), OrchestratorID: &lead.ID}))(t)
	require.OK(api.CreateTeam(ctx, envaiclient.TeamFields{
		Name: name("team"), Description: &text, OrchestratorID: &lead.ID,
		Members: &[]envaiclient.TeamMember{{AgentID: member.ID, Role: []string{text, ""}[round%2]}},
	}))(t)
	require.OK(api.CreateAPIKey(ctx, envaiclient.APIKeyFields{Name: name("key"), ExpiresIn: &[]string{"30d", "90d", "1y", "never"}[round%4]}))(t)
	if !env.Current() {
		return objectsPerRound - 1
	}
	require.OK(api.CreateSkill(ctx, envaiclient.SkillFields{Name: slug("skill"), Content: new("# Notes\n" + text + "\n"), Description: &[]string{text, ""}[round%2]}))(t)
	return objectsPerRound
}

// seedProject counts the sandbox's own key too.
func seedProject(t testing.TB, env *acctest.Env, rounds int) int {
	t.Helper()
	count := 1
	for round := range rounds {
		count += seedRound(t, env, round)
	}
	return count
}

func adoptByQuery(t testing.TB, env *acctest.Env, cli *acctest.CLI, count int) {
	t.Helper()
	cli.Must("query", "-generate-config-out=project.tf")
	cli.Must("validate")
	cli.Must("plan", "-out=imports.tfplan").Expect(t, 0, fmt.Sprintf("Plan: %d to import, 0 to add, 0 to change, 0 to destroy", count))
	cli.Must("apply", "imports.tfplan")
	cli.Must("plan", "-detailed-exitcode")
	expectNoWrite(t, env)
}

func TestAccQueryAdoptsAWholeProject(t *testing.T) {
	t.Parallel()
	acctest.EachSandbox(t, func(t *testing.T, env *acctest.Env) {
		cli := env.Terraform(t)
		cli.CopyExample("examples/cut-over/query")
		if !env.Current() {
			skills := regexp.MustCompile(`list "envai_skill"[^}]*}`)
			cli.Write("project.tfquery.hcl", skills.ReplaceAllString(cli.Read("project.tfquery.hcl"), ""))
		}
		adoptByQuery(t, env, cli, seedProject(t, env, len(awkwardTexts)))

		if generated := cli.Read("project.tf"); !strings.Contains(generated, "9007199254740993") {
			t.Errorf("a big integer lost its digits:\n%s", generated)
		}
	})
}

func TestAccQueryWarnsWhenItStopsAtItsLimit(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	for range 101 {
		require.OK(env.API.CreateWorkspace(t.Context(), envaiclient.WorkspaceFields{Name: new("one of many")}))(t)
	}
	cli := env.Terraform(t)
	cli.Write("all.tfquery.hcl", `list "envai_workspace" "all" { provider = envai }`)
	cli.Run("query").Expect(t, 0, "Only 100 of 101 workspaces are listed")
}

func BenchmarkQueryAdopts500Objects(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		env := acctest.New(b, sandbox.Options{})
		count := seedProject(b, env, 500/objectsPerRound)
		cli := env.Terraform(b)
		cli.CopyExample("examples/cut-over/query")
		cli.Must("init")
		b.StartTimer()
		adoptByQuery(b, env, cli, count)
	}
}
