package adoption_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// Any project exports, imports with no write, takes outside edits, is pulled, and then plans no write.
func TestAccAnyProjectMakesTheRoundTrip(t *testing.T) {
	t.Parallel()
	seeds := require.OK(strconv.ParseUint(cmp.Or(os.Getenv("ENVAI_TEST_ROUND_TRIP_SEEDS"), "4"), 10, 64))(t)
	for seed := range seeds {
		t.Run(fmt.Sprint("seed_", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			env := acctest.New(t, sandbox.Options{
				Generation: pick(random, sandbox.Current, sandbox.Older),
				Quirks:     pick(random, sandbox.Quirks{}, sandbox.AllQuirks()),
			})
			cli := env.Terraform(t)
			if seed%2 == 1 {
				cli = env.OpenTofu(t)
			}
			project := &randomProject{t: t, Rand: random, env: env}
			project.create()

			exportHere(t, cli, "--workspace", project.workspace)
			cli.Env["ENVAI_ON_DRIFT"] = "fail"
			for name, text := range readTree(t, cli.Dir) {
				if random.IntN(3) == 0 {
					cli.Write(name, strings.ReplaceAll(text, "\n", "\r\n"))
				}
			}
			cli.Apply()
			cli.Remove("imports.tf")

			for range 2 {
				project.edit()
				cli.EnvaiTF("pull").Expect(t, 0)
				cli.Apply()
			}
			cli.Settled()
			expectNoWrite(t, env)
		})
	}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomProject makes and edits objects as people do in the console.
type randomProject struct {
	*rand.Rand
	t   *testing.T
	env *acctest.Env

	tools, leads, members, teams, skills, files []string
	workspace                                   string
	names                                       int
}

func (p *randomProject) text() *string {
	parts := []string{"Word"}
	for range p.IntN(5) {
		parts = append(parts, pick(p.Rand, append([]string{"\n", "\n\n", "  indented", "EOT", "# Title", "$", "%"}, awkwardTexts...)...))
	}
	return new(pick(p.Rand, strings.Join(parts, pick(p.Rand, " ", "\n", "")), pick(p.Rand, awkwardTexts...)))
}

func (p *randomProject) name() *string {
	p.names++
	return new(pick(p.Rand, "Billing ", "../", `"${`, "🙂", "") + strconv.Itoa(p.names))
}

func (p *randomProject) value(depth int) any {
	switch kind := p.IntN(6); {
	case kind < 2 && depth > 0:
		return p.object(depth - 1)
	case kind == 2 && depth > 0:
		return []any{p.value(depth - 1), p.value(depth - 1)}[:p.IntN(3)]
	}
	return pick[any](p.Rand, nil, true, "", "END\n", *p.text(), json.Number("0.50"), json.Number("-3"), json.Number("12345678901234567890"))
}

func (p *randomProject) object(depth int) map[string]any {
	object := map[string]any{}
	for range p.IntN(4) {
		object[pick(p.Rand, "temperature", "for", "a b", "${k}", "null", "é")] = p.value(depth)
	}
	return object
}

func (p *randomProject) json() json.RawMessage { return require.OK(json.Marshal(p.object(2)))(p.t) }

func (p *randomProject) some(all []string) *[]string {
	chosen := []string{}
	for _, i := range p.Perm(len(all))[:p.IntN(len(all)+1)] {
		chosen = append(chosen, all[i])
	}
	return &chosen
}

// maybe leaves a field out half of the time.
func maybe[T any](p *randomProject, value T) T {
	var none T
	return pick(p.Rand, value, none)
}

func (p *randomProject) optionalText() *string { return maybe(p, pick(p.Rand, p.text(), new(""))) }

func (p *randomProject) toolFields() envaiclient.ToolFields {
	schema := map[string]any{"type": "object", "properties": map[string]any{"any": map[string]any{}, "q": map[string]any{"description": *p.text(), "default": p.value(1)}}}
	return envaiclient.ToolFields{Description: p.optionalText(), Parameters: require.OK(json.Marshal(schema))(p.t), TimeoutSeconds: maybe(p, new(pick[int64](p.Rand, 7, 120)))}
}

func (p *randomProject) agentFields() envaiclient.AgentFields {
	return envaiclient.AgentFields{
		Name: maybe(p, p.name()), SystemPrompt: p.text(), Description: p.optionalText(), Model: maybe(p, new(pick(p.Rand, sandbox.OtherModel, ""))),
		ToolsEnabled: maybe(p, p.some([]string{"exa_search", "calculator"})), ExternalToolsEnabled: maybe(p, p.some(p.tools)),
		Permissions: maybe(p, p.json()), Config: maybe(p, p.json()),
		CanWriteKnowledge: maybe(p, new(p.IntN(2) == 0)), CanWriteSkills: maybe(p, new(p.IntN(2) == 0)),
	}
}

func (p *randomProject) teamFields() envaiclient.TeamFields {
	members := []envaiclient.TeamMember{}
	for _, id := range *p.some(p.members) {
		members = append(members, envaiclient.TeamMember{AgentID: id, Role: maybe(p, pick(p.Rand, awkwardTexts...))})
	}
	return envaiclient.TeamFields{Name: p.name(), Description: p.optionalText(), OrchestratorID: new(pick(p.Rand, p.leads...)), Members: maybe(p, &members)}
}

func (p *randomProject) create() {
	t, ctx, api := p.t, p.t.Context(), p.env.API
	p.workspace = require.OK(api.CreateWorkspace(ctx, envaiclient.WorkspaceFields{Name: p.name(), Metadata: p.json()}))(t).ID
	for i := range 2 + p.IntN(2) {
		tool := p.toolFields()
		tool.Name = new(fmt.Sprint("tool_", i))
		p.tools = append(p.tools, require.OK(api.CreateTool(ctx, tool))(t).Name)

		for _, group := range []struct {
			mode string
			ids  *[]string
		}{{"primary", &p.leads}, {"subagent", &p.members}} {
			agent := p.agentFields()
			agent.Name, agent.Mode = p.name(), &group.mode
			*group.ids = append(*group.ids, require.OK(api.CreateAgent(ctx, agent))(t).ID)
		}
		p.teams = append(p.teams, require.OK(api.CreateTeam(ctx, p.teamFields()))(t).ID)

		p.files = append(p.files, fmt.Sprintf("/%s%d.md", pick(p.Rand, "", "notes/", "è ${x} "), i))
		require.OK(api.CreateFile(ctx, p.workspace, p.files[i], *p.text()))(t)
		if p.env.Current() {
			skill := envaiclient.SkillFields{Name: new(fmt.Sprint("skill-", i)), Description: p.optionalText(), Content: p.text()}
			p.skills = append(p.skills, require.OK(api.CreateSkill(ctx, skill))(t).ID)
		}
	}
}

func (p *randomProject) edit() {
	t, ctx, api := p.t, p.t.Context(), p.env.API
	for _, name := range *p.some(p.tools) {
		require.OK(api.UpdateTool(ctx, name, p.toolFields()))(t)
	}
	for _, id := range append(*p.some(p.leads), pick(p.Rand, p.members...)) {
		require.OK(api.UpdateAgent(ctx, id, p.agentFields()))(t)
	}
	for _, id := range *p.some(p.teams) {
		require.OK(api.UpdateTeam(ctx, id, p.teamFields()))(t)
	}
	for _, id := range *p.some(p.skills) {
		require.OK(api.UpdateSkill(ctx, id, envaiclient.SkillFields{Description: p.optionalText(), Content: p.text()}))(t)
	}
	for _, path := range *p.some(p.files) {
		require.OK(api.UpdateFile(ctx, p.workspace, path, *p.text()))(t)
	}
	require.OK(api.UpdateWorkspace(ctx, p.workspace, envaiclient.WorkspaceFields{Name: p.name(), Metadata: maybe(p, p.json())}))(t)
}
