package resources_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// everydayConfig follows the manual's advice on the order of deletion.
var everydayConfig = block("envai_tool", "search", `name = "search"`, objectSchema, createFirst) +
	agentBlock("lead", "lead", "primary", createFirst) +
	agentBlock("spare", "spare", "primary", createFirst) +
	agentBlock("clerk", "clerk", "subagent", "external_tools_enabled = [envai_tool.search.name]", createFirst) +
	block("envai_team", "support", `name = "support"`, "orchestrator_id = envai_agent.lead.id", "members = [{ agent_id = envai_agent.clerk.id }]")

// An everydayStep edits the configuration and applies it. If the plan must stop, the edit is taken back.
type everydayStep struct {
	// replace holds pairs of old and new text, and add is put at the end.
	replace []string
	add     string
	flags   []string
	// stops is the advice that the plan stops with. Otherwise the apply gives summary.
	stops, summary string
}

func moved(from, to string) string { return fmt.Sprintf("moved {\nfrom = %s\nto = %s\n}\n", from, to) }

var (
	renameClerkBlock = []string{`"envai_agent" "clerk"`, `"envai_agent" "orders"`, "envai_agent.clerk.", "envai_agent.orders."}
	renameToolBlock  = []string{`"envai_tool" "search"`, `"envai_tool" "find"`, "envai_tool.search.", "envai_tool.find."}
	dropClerk        = []string{"[{ agent_id = envai_agent.clerk.id }]", "[]"}
	promoteClerk     = []string{"\"clerk\"\nmode = \"subagent\"", "\"clerk\"\nmode = \"primary\"", "orchestrator_id = envai_agent.lead.id", "orchestrator_id = envai_agent.clerk.id"}
	demoteLead       = []string{"\"lead\"\nmode = \"primary\"", "\"lead\"\nmode = \"subagent\""}
	leadWithSpare    = []string{"envai_agent.lead.id", "envai_agent.spare.id"}
)

// everydayChanges are the recipes of the guide of that name.
var everydayChanges = map[string][]everydayStep{
	"rename": {
		{replace: []string{`name = "clerk"`, `name = "orders"`, `name = "support"`, `name = "help"`}, summary: "0 added, 2 changed, 0 destroyed"},
		{replace: []string{`name = "search"`, `name = "find"`}, summary: "1 added, 1 changed, 1 destroyed"},
		{replace: []string{`name = "spare"`, `name = "lead"`}, stops: "has it and keeps it"},
	},
	"rename a block": {
		{replace: renameClerkBlock, stops: "add a `moved` block"},
		{replace: renameToolBlock, stops: "add a `moved` block"},
		{
			replace: slices.Concat(renameClerkBlock, renameToolBlock), summary: "0 added, 0 changed, 0 destroyed",
			add: moved("envai_agent.clerk", "envai_agent.orders") + moved("envai_tool.search", "envai_tool.find"),
		},
	},
	"swap two names": {
		{replace: []string{`name = "lead"`, `name = "spare"`, `name = "spare"`, `name = "lead"`}, stops: "give one of them a temporary name"},
		{replace: []string{`name = "lead"`, `name = "swapping"`}, summary: "1 changed"},
		{replace: []string{`name = "swapping"`, `name = "spare"`, `name = "spare"`, `name = "lead"`}, summary: "2 changed"},
	},
	"change the orchestrator": {
		{replace: slices.Concat(leadWithSpare, demoteLead), stops: "only give the team its new orchestrator"},
		{replace: slices.Concat(leadWithSpare, []string{agentBlock("lead", "lead", "primary", createFirst), ""}), summary: "0 added, 1 changed, 1 destroyed"},
	},
	"promote a subagent": {
		{replace: slices.Concat(dropClerk, promoteClerk), stops: "only remove the agent from members"},
		{replace: dropClerk, summary: "1 changed"},
		{replace: promoteClerk, summary: "2 changed"},
		{replace: slices.Concat(demoteLead, []string{"members = []", "members = [{ agent_id = envai_agent.lead.id }]"}), summary: "2 changed"},
	},
	"remove a member and its tool": {
		{replace: slices.Concat(dropClerk, []string{
			block("envai_tool", "search", `name = "search"`, objectSchema, createFirst), "",
			agentBlock("clerk", "clerk", "subagent", "external_tools_enabled = [envai_tool.search.name]", createFirst), "",
		}), summary: "0 added, 1 changed, 2 destroyed"},
	},
	"replace": {
		{flags: []string{"-replace=envai_agent.lead"}, stops: "give it another name in the apply that replaces it"},
		{flags: []string{"-replace=envai_tool.search"}, stops: "give it another name in the apply that replaces it"},
		{flags: []string{"-replace=envai_agent.lead"}, replace: []string{`name = "lead"`, `name = "new lead"`}, summary: "1 added, 1 changed, 1 destroyed"},
		{replace: []string{`name = "new lead"`, `name = "lead"`}, summary: "0 added, 1 changed, 0 destroyed"},
	},
}

// onBothServers pairs OpenTofu with a lenient server, and Terraform with one that refuses all that a server might.
func onBothServers(t *testing.T, test func(*testing.T, *acctest.Env, *acctest.CLI)) {
	t.Helper()
	t.Parallel()
	strict := sandbox.AllQuirks()
	strict.MemberDeleteBlocked, strict.ToolDeleteBlocked, strict.UnknownToolsRefused = true, true, true
	strict.ModeChangeBlocked, strict.CaseInsensitiveNames = true, true
	t.Run("lenient", func(t *testing.T) {
		t.Parallel()
		env := acctest.New(t, sandbox.Options{})
		test(t, env, env.OpenTofu(t))
	})
	t.Run("strict", func(t *testing.T) {
		t.Parallel()
		env := acctest.New(t, sandbox.Options{Quirks: strict})
		test(t, env, env.Terraform(t))
	})
}

func TestAccEverydayChangesWorkOrStopAtPlan(t *testing.T) {
	t.Parallel()
	for name, steps := range everydayChanges {
		t.Run(name, func(t *testing.T) {
			onBothServers(t, func(t *testing.T, _ *acctest.Env, cli *acctest.CLI) {
				config := everydayConfig
				cli.Write("main.tf", config)
				cli.Apply()
				for _, step := range steps {
					edited := strings.NewReplacer(step.replace...).Replace(config) + step.add
					cli.Write("main.tf", edited)
					if step.stops != "" {
						cli.Run(append([]string{"plan"}, step.flags...)...).Expect(t, 1, step.stops)
						continue
					}
					cli.Apply(step.flags...).Expect(t, 0, step.summary)
					config = edited
				}
			})
		})
	}
}

func TestAccRetiringATeamThatHasChats(t *testing.T) {
	onBothServers(t, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		agents, _, _ := strings.Cut(everydayConfig, `resource "envai_team"`)
		cli.Write("main.tf", everydayConfig)
		cli.Apply()
		workspace := require.OK(env.API.CreateWorkspace(t.Context(), envaiclient.WorkspaceFields{Name: new("customers")}))(t)
		chat := require.OK(env.API.CreateChat(t.Context(), workspace.ID, require.OK(env.API.ListTeams(t.Context()))(t)[0].ID))(t)

		cli.Write("main.tf", agents)
		cli.Run("plan").Expect(t, 0, chat.ID, "terraform state rm")
		cli.Write("main.tf", agents+"removed {\nfrom = envai_team.support\nlifecycle { destroy = false }\n}\n")
		cli.Apply().Expect(t, 0, "0 destroyed")
		require.OK(env.API.GetChat(t.Context(), workspace.ID, chat.ID))(t)
	})
}

// Terraform plans each change again during the apply, while other changes are being written.
func TestAccANameThatTheApplyHasFreedIsNotTaken(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.OpenTofu(t)
	config := func(taker, giver string) string {
		return block("terraform_data", "pause", fmt.Sprintf("triggers_replace = %q", taker), `provisioner "local-exec" { command = "sleep 0.3" }`) +
			agentBlock("taker", taker+" ${count.index}", "primary", "count = 4") +
			agentBlock("giver", giver+" ${count.index}", "primary", "count = 4", "depends_on = [terraform_data.pause]")
	}
	cli.Write("main.tf", config("first", "second"))
	cli.Apply()
	cli.Write("main.tf", config("second", "third"))
	cli.Apply().Expect(t, 0, "8 changed")
}

// The team no longer refers to its old orchestrator, so Terraform may plan that one later.
func TestAccDemotingTheOldOrchestratorStopsInAnyOrder(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	cli.Write("main.tf", everydayConfig)
	cli.Apply()
	lead := require.OK(env.API.ListTeams(t.Context()))(t)[0].OrchestratorID
	env.Sandbox.Inject(sandbox.Fault{Method: "GET", Path: "/agents/" + lead, Delay: 300 * time.Millisecond})
	cli.Write("main.tf", strings.NewReplacer(slices.Concat(leadWithSpare, demoteLead)...).Replace(everydayConfig))
	cli.Run("plan").Expect(t, 1, "only give the team its new orchestrator")
}
