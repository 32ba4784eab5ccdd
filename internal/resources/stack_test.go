package resources_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/sandbox"
)

// stack is one of each core resource. Each field holds the optional arguments of one.
type stack struct{ workspace, tool, agent, team, key string }

var fullStack = stack{
	workspace: `metadata = jsonencode({ owner = "ops" })`,
	tool: `description = "Looks up."
	  timeout_seconds = 30`,
	agent: `description = "Leads."
	  model = "` + sandbox.OrchestratorModel + `"
	  tools_enabled = ["exa_search", "calculator"]
	  external_tools_enabled = [envai_tool.t.name]
	  permissions = jsonencode({ read = "allow" })
	  config = jsonencode({ temperature = 0.2 })
	  can_write_knowledge = true
	  can_write_skills = true`,
	team: `description = "Forecasts."
	  members = [{ agent_id = envai_agent.b.id, role = "first" }, { agent_id = envai_agent.c.id }]`,
	key: `rotate_before = "7d"`,
}

func (s stack) config(env *acctest.Env) string {
	config := fmt.Sprintf(`
	resource "envai_workspace" "w" {
	  name = "%[1]sw"
	  %[2]s
	}
	resource "envai_tool" "t" {
	  name       = "%[1]st"
	  parameters = jsonencode({ type = "object" })
	  %[3]s
	}
	resource "envai_agent" "a" {
	  name          = "%[1]sa"
	  mode          = "primary"
	  system_prompt = "Lead."
	  %[4]s
	}
	resource "envai_team" "m" {
	  name            = "%[1]sm"
	  orchestrator_id = envai_agent.a.id
	  %[5]s
	}
	`, env.Name(""), s.workspace, s.tool, s.agent, s.team)
	config += agentBlock("b", env.Name("b"), "subagent") + agentBlock("c", env.Name("c"), "subagent")
	if env.ManagesKeys() {
		config += block("envai_api_key", "k", `name = "`+env.Name("k")+`"`, s.key)
	}
	return config
}

func block(typeName, label string, lines ...string) string {
	return fmt.Sprintf("resource %q %q {\n%s\n}\n", typeName, label, strings.Join(lines, "\n"))
}

func agentBlock(label, name, mode string, lines ...string) string {
	return block("envai_agent", label, append(lines, fmt.Sprintf("name = %q\nmode = %q\nsystem_prompt = \"Work.\"", name, mode))...)
}

// holdings is what the server holds under one test's names, which have lost their prefix.
type holdings struct {
	workspaces map[string]envaiclient.Workspace
	tools      map[string]envaiclient.Tool
	agents     map[string]envaiclient.Agent
	teams      map[string]envaiclient.Team
	liveKeys   []envaiclient.APIKey
}

func held(t *testing.T, env *acctest.Env) holdings {
	t.Helper()
	h := holdings{
		workspaces: byName(env, require.OK(env.API.ListWorkspaces(t.Context()))(t), func(w envaiclient.Workspace) string { return w.Name }),
		tools:      byName(env, require.OK(env.API.ListTools(t.Context()))(t), func(tool envaiclient.Tool) string { return tool.Name }),
		agents:     byName(env, require.OK(env.API.ListAgents(t.Context()))(t), func(a envaiclient.Agent) string { return a.Name }),
		teams:      byName(env, require.OK(env.API.ListTeams(t.Context()))(t), func(team envaiclient.Team) string { return team.Name }),
	}
	if env.ManagesKeys() {
		h.liveKeys = slices.DeleteFunc(require.OK(env.API.ListAPIKeys(t.Context()))(t), func(key envaiclient.APIKey) bool {
			return key.RevokedAt != nil || !strings.HasPrefix(key.Name, env.Name(""))
		})
	}
	return h
}

func byName[T any](env *acctest.Env, objects []T, name func(T) string) map[string]T {
	found := map[string]T{}
	for _, object := range objects {
		if short, ours := strings.CutPrefix(name(object), env.Name("")); ours {
			found[short] = object
		}
	}
	return found
}

// expectSame compares server objects by what was written to them.
func expectSame[T any](t *testing.T, want, got T) {
	t.Helper()
	diff := cmp.Diff(want, got,
		cmp.FilterPath(func(p cmp.Path) bool { return p.Last().String() == ".Members" }, cmpopts.EquateEmpty()),
		cmp.FilterPath(func(p cmp.Path) bool {
			return slices.Contains([]string{".ID", ".Name", ".Kind", ".Ownership", ".CreatedAt", ".UpdatedAt"}, p.Last().String())
		}, cmp.Ignore()),
		cmp.Transformer("sorted", func(names envaiclient.ToolNames) string {
			return strings.Join(slices.Sorted(slices.Values(names)), " ")
		}),
		cmp.Transformer("tidy", tidyJSON))
	if diff != "" {
		t.Errorf("the server holds something else (-want +got):\n%s", diff)
	}
}

func tidyJSON(raw json.RawMessage) string {
	decoded, _ := rules.DecodeJSON(raw)
	if object, isContainer := rules.AsObject(decoded); decoded == nil || isContainer && len(object) == 0 {
		return "{}"
	}
	tidy, _ := rules.EncodeJSON(decoded)
	return string(tidy)
}

// expectFullStack checks that the server holds what fullStack says.
func expectFullStack(t *testing.T, env *acctest.Env) {
	t.Helper()
	h := held(t, env)
	expectSame(t, envaiclient.Workspace{Metadata: []byte(`{"owner":"ops"}`)}, h.workspaces["w"])
	expectSame(t, envaiclient.Tool{Description: "Looks up.", Parameters: []byte(`{"type":"object"}`), TimeoutSeconds: 30}, h.tools["t"])
	expectSame(t, envaiclient.Agent{
		Mode: "primary", SystemPrompt: "Lead.", Description: "Leads.", Model: sandbox.OrchestratorModel,
		ToolsEnabled: []string{"exa_search", "calculator"}, ExternalToolsEnabled: []string{env.Name("t")},
		Permissions: []byte(`{"read":"allow"}`), Config: []byte(`{"temperature":0.2}`), CanWriteKnowledge: true, CanWriteSkills: true,
	}, h.agents["a"])
	expectSame(t, envaiclient.Agent{Mode: "subagent", SystemPrompt: "Work."}, h.agents["b"])
	expectSame(t, envaiclient.Team{Description: "Forecasts.", OrchestratorID: h.agents["a"].ID, Members: []envaiclient.TeamMember{
		{AgentID: h.agents["b"].ID, Role: "first"}, {AgentID: h.agents["c"].ID},
	}}, h.teams["m"])
	if env.ManagesKeys() && len(h.liveKeys) != 1 {
		t.Errorf("%d live keys, want 1", len(h.liveKeys))
	}
}

// expectNothingLeft allows for the workspace that the older API cannot delete.
func expectNothingLeft(t *testing.T, env *acctest.Env) {
	t.Helper()
	h := held(t, env)
	if len(h.tools)+len(h.agents)+len(h.teams)+len(h.liveKeys) > 0 || env.Current() && len(h.workspaces) > 0 {
		t.Errorf("left on the server: %+v", h)
	}
}

// writes lists the requests that changed, or tried to change, an object.
func writes(env *acctest.Env) []sandbox.Request {
	return slices.DeleteFunc(env.Sandbox.Requests(), func(r sandbox.Request) bool {
		return r.Method == http.MethodGet || strings.HasPrefix(r.Path, "/auth/")
	})
}

// applied is a sandbox and a Terraform that has applied config to it.
func applied(t *testing.T, options sandbox.Options, config func(*acctest.Env) string) (*acctest.Env, *acctest.CLI) {
	t.Helper()
	env := acctest.New(t, options)
	cli := env.Terraform(t)
	cli.Write("main.tf", config(env))
	cli.Apply()
	env.Sandbox.ResetRequests()
	return env, cli
}

func fixed(config ...string) func(*acctest.Env) string {
	return func(*acctest.Env) string { return strings.Join(config, "\n") }
}
