package resources_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

const (
	objectSchema = `parameters = jsonencode({ type = "object" })`
	createFirst  = "lifecycle { create_before_destroy = true }"
)

var importAdvice = regexp.MustCompile(`(?s)import \{.*?\}`)

func TestAccANameTakenOutsideIsNeverAdopted(t *testing.T) {
	eachPolicy(t, fixed(""), func(t *testing.T, env *acctest.Env, cli *acctest.CLI, _ bool) {
		theirs := require.OK(env.API.CreateAgent(t.Context(), envaiclient.AgentFields{Name: new("writer"), Mode: new("primary"), SystemPrompt: new("Work.")}))(t)
		require.OK(env.API.CreateTool(t.Context(), envaiclient.ToolFields{Name: new("search"), Parameters: []byte(`{"type":"object"}`)}))(t)
		cli.Write("main.tf", agentBlock("writer", "writer", "primary")+block("envai_tool", "search", `name = "search"`, objectSchema))

		cli.Must("plan", "-out=saved").Expect(t, 0, `Warning: The name of agent "writer" is taken`, `id = "`+theirs.ID+`"`)
		failed := cli.Run("apply", "saved").Expect(t, 1, `Cannot create agent "writer": the name is taken`, `Cannot create tool "search"`)
		if sent := writes(env); len(sent) > 0 {
			t.Errorf("wrote %+v", sent)
		}

		pasted := slices.Compact(slices.Sorted(slices.Values(importAdvice.FindAllString(failed.Output, -1))))
		cli.Write("imports.tf", strings.Join(pasted, "\n"))
		cli.Apply().Expect(t, 0, "2 imported, 0 added, 0 changed")
	})
}

func TestAccANameHeldInThisStateGetsOtherAdvice(t *testing.T) {
	eachPolicy(t, fixed(agentBlock("old", "writer", "primary", createFirst)), func(t *testing.T, _ *acctest.Env, cli *acctest.CLI, _ bool) {
		cli.Run("apply", "-auto-approve", "-replace=envai_agent.old").Expect(t, 1, "do not import it", "take two applies")

		cli.Write("main.tf", agentBlock("new", "writer", "primary"))
		plan := cli.Must("plan").Expect(t, 0, "this configuration already manages that one", "`moved` block", "take two applies")
		if plan.Contains("import {") {
			t.Errorf("advised an import:\n%s", plan.Output)
		}
		// Without the moved block it is what Terraform planned, in whichever order it starts them.
		cli.Apply().Expect(t, 0, "1 added, 0 changed, 1 destroyed")
	})
}

func TestAccAnObjectIsNotBothImportedAndDestroyed(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		at := func(label string) string {
			return agentBlock(label, "writer", "primary") + block("envai_tool", label, `name = "search"`, objectSchema)
		}
		cli.Write("main.tf", at("old"))
		cli.Apply()
		env.Sandbox.ResetRequests()

		cli.Write("main.tf", at("new")+`
			import {
			  to = envai_agent.new
			  id = "writer"
			}
			import {
			  to = envai_tool.new
			  id = "search"
			}`)
		cli.Run("apply", "-auto-approve").Expect(t, 1,
			`both imports and destroys agent "writer"`, `both imports and destroys tool "search"`, "`moved` block")

		// Forgetting the old address deletes nothing, so that is allowed.
		cli.Write("removed.tf", `
			removed {
			  from = envai_agent.old
			  lifecycle { destroy = false }
			}
			removed {
			  from = envai_tool.old
			  lifecycle { destroy = false }
			}`)
		cli.Apply().Expect(t, 0, "2 imported, 0 added, 0 changed, 0 destroyed")
		if sent := writes(env); len(sent) > 0 {
			t.Errorf("wrote %+v", sent)
		}
		cli.Must("destroy", "-auto-approve").Expect(t, 0, "2 destroyed")
	})
}

func TestAccAReplacementIsWarnedOfATakenName(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{}, fixed(block("envai_tool", "t", `name = "ours"`, objectSchema)))
	require.OK(env.API.CreateTool(t.Context(), envaiclient.ToolFields{Name: new("theirs"), Parameters: []byte(`{"type":"object"}`)}))(t)
	cli.Write("main.tf", block("envai_tool", "t", `name = "theirs"`, objectSchema))
	cli.Must("plan").Expect(t, 0, "must be replaced", `The name of tool "theirs" is taken`)
}

func TestAccANameThatDiffersOnlyInCase(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{Quirks: sandbox.Quirks{CaseInsensitiveNames: true}}, fixed(agentBlock("a", "Editor", "primary")))
	theirs := require.OK(env.API.CreateAgent(t.Context(), envaiclient.AgentFields{Name: new("Writer"), Mode: new("primary"), SystemPrompt: new("x")}))(t)
	cli.Write("main.tf", agentBlock("a", "editor", "primary")+agentBlock("b", "writer", "primary"))
	cli.Run("apply", "-auto-approve").Expect(t, 1, "envai_agent.a: Modifications complete", `agent "writer": the name is taken`, theirs.ID)
}

func TestAccWorkspacesMayShareAName(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	theirs := require.OK(env.API.CreateWorkspace(t.Context(), envaiclient.WorkspaceFields{Name: new("main")}))(t)
	cli := env.Terraform(t)
	cli.Write("main.tf", block("envai_workspace", "w", `name = "main"`))
	cli.Apply().Expect(t, 0, `The server already has one workspace "main"`, theirs.ID, "1 added")
	expectSame(t, 2, len(require.OK(env.API.ListWorkspaces(t.Context()))(t)))
}
