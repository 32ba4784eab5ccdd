package resources_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func inspect(look func()) resource.TestCheckFunc {
	return func(*terraform.State) error {
		look()
		return nil
	}
}

func expectActions(action plancheck.ResourceActionType, addresses ...string) resource.ConfigPlanChecks {
	var checks resource.ConfigPlanChecks
	for _, address := range addresses {
		checks.PreApply = append(checks.PreApply, plancheck.ExpectResourceAction(address, action))
	}
	return checks
}

func TestAccCoreLifecycle(t *testing.T) {
	t.Parallel()
	acctest.EachServer(t, func(t *testing.T, env *acctest.Env) {
		inPlace := expectActions(plancheck.ResourceActionUpdate, "envai_workspace.w", "envai_tool.t", "envai_agent.a", "envai_team.m")
		changed := strings.NewReplacer(`"ops"`, `"dev"`, `= 30`, `= 45`, `"Lead."`, `"Lead well."`, `"calculator"`, `"exa_contents"`,
			`type = "object"`, `type = "object", required = ["q"]`, `"7d"`, `"8d"`, env.Name(`m"`), env.Name(`renamed"`),
			"envai_agent.b.id", "envai_agent.c.id", "envai_agent.c.id", "envai_agent.b.id").Replace(fullStack.config(env))

		env.Test(t, resource.TestCase{
			Steps: []resource.TestStep{
				{
					Config: fullStack.config(env),
					Check:  inspect(func() { expectFullStack(t, env) }),
					ConfigStateChecks: []statecheck.StateCheck{
						statecheck.ExpectIdentityValueMatchesState("envai_agent.a", tfjsonpath.New("id")),
						statecheck.ExpectIdentityValue("envai_tool.t", tfjsonpath.New("name"), knownvalue.StringExact(env.Name("t"))),
					},
				},
				{
					Config: changed, ConfigPlanChecks: inPlace,
					Check: inspect(func() {
						h := held(t, env)
						expectSame(t, envaiclient.Workspace{Metadata: []byte(`{"owner":"dev"}`)}, h.workspaces["w"])
						expectSame(t, envaiclient.Tool{
							Description: "Looks up.", Parameters: []byte(`{"type":"object","required":["q"]}`), TimeoutSeconds: 45,
						}, h.tools["t"])
						expectSame(t, "Lead well.", h.agents["a"].SystemPrompt)
						expectSame(t, envaiclient.ToolNames{"exa_search", "exa_contents"}, h.agents["a"].ToolsEnabled)
						expectSame(t, []envaiclient.TeamMember{{AgentID: h.agents["c"].ID, Role: "first"}, {AgentID: h.agents["b"].ID}},
							h.teams["renamed"].Members)
					}),
				},
				{
					Config: stack{}.config(env), ConfigPlanChecks: inPlace,
					Check: inspect(func() {
						h := held(t, env)
						expectSame(t, envaiclient.Workspace{}, h.workspaces["w"])
						expectSame(t, envaiclient.Tool{Parameters: []byte(`{"type":"object"}`), TimeoutSeconds: 120}, h.tools["t"])
						expectSame(t, envaiclient.Agent{Mode: "primary", SystemPrompt: "Lead."}, h.agents["a"])
						expectSame(t, envaiclient.Team{OrchestratorID: h.agents["a"].ID}, h.teams["m"])
					}),
				},
				{ResourceName: "envai_agent.a", ImportState: true, ImportStateVerify: true},
			},
			CheckDestroy: inspect(func() { expectNothingLeft(t, env) }),
		})
	})
}

// importAll adopts a whole stack by id, by name and, where the CLI has them, by identity.
func importAll(t *testing.T, env *acctest.Env, byIdentity bool) string {
	t.Helper()
	h := held(t, env)
	var blocks string
	add := func(address, id, identity string) {
		if byIdentity && identity != "" {
			blocks += fmt.Sprintf("import {\nto = %s\nidentity = { %s = %q }\n}\n", address, identity, id)
		} else {
			blocks += fmt.Sprintf("import {\nto = %s\nid = %q\n}\n", address, id)
		}
	}
	add("envai_workspace.w", h.workspaces["w"].ID, "id")
	add("envai_tool.t", env.Name("t"), "name")
	add("envai_agent.a", env.Name("a"), "")
	add("envai_agent.b", h.agents["b"].ID, "")
	add("envai_agent.c", h.agents["c"].ID, "id")
	add("envai_team.m", env.Name("m"), "")
	add("envai_api_key.k", h.liveKeys[0].ID, "id")
	return blocks
}

func importAndDestroyStack(t *testing.T, env *acctest.Env, cli *acctest.CLI, byIdentity bool) {
	t.Helper()
	full := fullStack
	full.key += "\nexpires_in = \"90d\""
	cli.Write("main.tf", full.config(env))
	cli.Apply()

	cli.Remove("terraform.tfstate")
	cli.Write("imports.tf", importAll(t, env, byIdentity))
	env.Sandbox.ResetRequests()
	// The one change is rotate_before, which only the state holds.
	cli.Apply().Expect(t, 0, "7 imported, 0 added, 1 changed, 0 destroyed")
	if sent := writes(env); len(sent) > 0 {
		t.Errorf("importing wrote %+v", sent)
	}
	cli.Settled()
	expectFullStack(t, env)

	cli.Remove("imports.tf")
	result := cli.Apply("-destroy")
	if !env.Current() {
		result.Expect(t, 0, "without deleting it", held(t, env).workspaces["w"].ID)
	}
	expectNothingLeft(t, env)
}

func TestAccCoreImport(t *testing.T) {
	t.Parallel()
	acctest.EachSandbox(t, func(t *testing.T, env *acctest.Env) { importAndDestroyStack(t, env, env.Terraform(t), true) })
}

func TestAccCoreOnOpenTofu(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{Quirks: sandbox.AllQuirks()})
	cli := env.OpenTofu(t)
	importAndDestroyStack(t, env, cli, false)

	// OpenTofu stores no identity, and the framework wants one from an update and from a removal.
	cli.Write("main.tf", stack{}.config(env))
	cli.Apply()
	require.NoError(t, env.API.DeleteTool(t.Context(), env.Name("t")))
	cli.Write("main.tf", fullStack.config(env))
	cli.Apply()
	expectFullStack(t, env)
}

func TestAccImportSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	cli := acctest.New(t, sandbox.Options{}).Terraform(t)
	cli.Write("main.tf", agentBlock("a", "a", "primary")+block("envai_workspace", "w", `name = "w"`)+`
		import {
		  to = envai_agent.a
		  id = "nobody"
		}
		import {
		  to = envai_workspace.w
		  id = "../agents"
		}`)
	cli.Run("plan").Expect(t, 1, `Cannot import agent "nobody"`, "This project has no such agent", `Cannot import workspace "../agents"`)
}

func TestAccAnUpdateSendsOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{}, fullStack.config)
	cli.Write("main.tf", strings.NewReplacer(`"Leads."`, `null`, `"Lead."`, `"Lead.\n"`).Replace(fullStack.config(env)))
	cli.Apply()
	if sent := writes(env); len(sent) != 1 || tidyJSON(sent[0].Body) != `{"description":null}` {
		t.Errorf("sent %+v", sent)
	}
}

func TestAccRefreshCostsAFewRequests(t *testing.T) {
	t.Parallel()
	agents := func(count int) string {
		return block("envai_agent", "a", fmt.Sprintf("count = %d", count), `name = "a${count.index}"`, `mode = "subagent"`,
			`system_prompt = "Work."`, `model = "`+sandbox.SubagentModel+`"`)
	}
	env, cli := applied(t, sandbox.Options{}, fixed(agents(3)))
	cli.Must("plan", "-detailed-exitcode")
	if lists := env.Sandbox.RequestsTo("GET", "/agents"); len(lists) > 0 {
		t.Error("three agents were read through the whole list")
	}

	cli.Write("main.tf", agents(40))
	cli.Apply()
	env.Sandbox.ResetRequests()
	cli.Must("plan", "-detailed-exitcode")
	if requests := env.Sandbox.Requests(); len(requests) > 7 {
		t.Errorf("forty agents cost %d requests", len(requests))
	}
}
