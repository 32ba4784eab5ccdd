package resources_test

import (
	"net/http"
	"testing"
	"time"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccAStaleDestroyPlanDeletesNothing(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{Quirks: sandbox.AllQuirks()}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		site := newContentSite(t, env, cli)
		site.configureFiles(map[string]string{"/a.md": "ours\n"})
		site.Write("main.tf", twoAgents(env)+skillBlock("a", "a", "ours\n"))
		site.Apply()
		site.Must("plan", "-destroy", "-out=destroy.plan")

		site.editOutside("theirs")
		editPrompt(t, env, "a", "theirs")
		site.Run("apply", "destroy.plan").Expect(t, 1, `Cannot delete agent "`+env.Name("a")+`"`, `Cannot delete skill "a"`, `Cannot delete file "/a.md"`,
			"system_prompt changed on the server after this plan was made")
		site.wantText("theirs")
		expectSame(t, 1, len(held(t, env).agents))

		// A new plan shows the outside edits, and may then delete them.
		site.tryDestroy().Expect(t, 0, "3 destroyed")
	})
}

func TestAccAPlanNeverDestroysWhatAnotherAddressKeeps(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		cli.Write("main.tf", agentBlock("old", env.Name("a"), "primary"))
		cli.Apply()
		cli.Write("main.tf", agentBlock("new", env.Name("a"), "primary"))
		id := held(t, env).agents["a"].ID
		cli.Must("import", "envai_agent.new", id)

		cli.Run("apply", "-auto-approve").Expect(t, 1, "both keeps and destroys", "terraform state rm")
		cli.Must("state", "list", "-id="+id).Expect(t, 0, "envai_agent.old", "envai_agent.new")
		cli.Must("state", "rm", "envai_agent.old")
		cli.Apply().Expect(t, 0, "No changes")
		expectSame(t, id, held(t, env).agents["a"].ID)
	})
}

func TestAccAToolWithAnotherIDIsNotOurs(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{}, fixed(block("envai_tool", "t", `name = "t"`, objectSchema)))
	require.NoError(t, env.API.DeleteTool(t.Context(), "t"))
	theirs := require.OK(env.API.CreateTool(t.Context(), envaiclient.ToolFields{Name: new("t"), Parameters: []byte(`{"type":"object"}`)}))(t)

	cli.Run("plan", "-detailed-exitcode").Expect(t, 2, "deleted outside Terraform", `The name of tool "t" is taken`, "import {")
	cli.Apply("-destroy")
	expectSame(t, theirs.ID, require.OK(env.API.GetTool(t.Context(), "t"))(t).ID)
}

func TestAccA404OnEveryRouteProvesNothing(t *testing.T) {
	t.Parallel()
	acctest.EachSandbox(t, func(t *testing.T, env *acctest.Env) {
		site := newContentSite(t, env, env.Terraform(t))
		site.configureAll(site.newTeam("theirs"), "ours\n")
		site.Write("stack.tf", stack{}.config(env))
		site.Apply()

		env.Sandbox.Inject(sandbox.Fault{Status: http.StatusNotFound})
		expectStateKept(t, site.CLI, "does not prove that the object is gone", "apply", "-refresh-only")
		expectStateKept(t, site.CLI, "does not prove that the object is gone", "destroy", "-refresh=false")
	})
}

func TestAccA404ThatBeginsAtTheDeleteProvesNothing(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{}, fixed(agentBlock("a", "a", "primary")))
	env.Sandbox.Inject(sandbox.Fault{Method: "DELETE", Status: http.StatusNotFound}, sandbox.Fault{Path: "/workspaces", Status: http.StatusNotFound})
	expectStateKept(t, cli, "still has the object", "destroy")
}

func TestAccA404OnSomeRoutesProvesNothing(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{})
	site.configureAll(site.newTeam("theirs"), "ours\n")
	site.Write("more.tf", agentBlock("a", "a", "primary")+block("envai_api_key", "k", `name = "k"`))
	site.Apply()

	// A proxy that routes by path may send only some requests to the wrong place.
	for _, pattern := range []string{"/agents", "/agents/*", "/workspaces/*/*", "/workspaces/*/*/*", "/workspaces/*/*/*/*"} {
		site.Sandbox.Inject(sandbox.Fault{Path: pattern, Status: http.StatusNotFound})
	}
	site.Run("apply", "-refresh-only", "-auto-approve").Expect(t, 1, "does not prove that the object is gone",
		"Cannot read agent", "Cannot read file", "Cannot read chat", "Cannot read wiki source")

	site.Sandbox.ClearFaults()
	site.Sandbox.Inject(sandbox.Fault{Method: "DELETE", Status: http.StatusNotFound})
	site.tryDestroy().Expect(t, 1, "still has the object", "Cannot delete agent", "Cannot delete file", "Cannot delete API key")
}

func TestAccATaintedAddressNeverDestroysWhatAnotherKeeps(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{}, fixed(block("envai_workspace", "kept", `name = "w"`)))
	cli.Write("twin.tf", block("envai_workspace", "twin", `name = "w"`))
	cli.Must("import", "envai_workspace.twin", require.OK(env.API.ListWorkspaces(t.Context()))(t)[0].ID)
	cli.Must("taint", "envai_workspace.twin")

	// Both addresses are read before either is planned.
	env.Sandbox.Inject(sandbox.Fault{Method: "GET", Path: "/workspaces/*", Delay: 200 * time.Millisecond})
	cli.Run("plan").Expect(t, 1, "both keeps and destroys")
}

func TestAccATaintedObjectKeepsItsNameAndReportsDrift(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		cli.Write("main.tf", twoAgents(env))
		cli.Apply()
		cli.Must("taint", "envai_agent.a")
		editPrompt(t, env, "a", outside)
		if result := cli.Must("plan").Expect(t, 0, `Drift in agent "`+env.Name("a")+`": system_prompt`); result.Contains("is taken") {
			t.Errorf("it is warned of its own name:\n%s", result.Output)
		}
		cli.Apply().Expect(t, 0, "1 added, 0 changed, 1 destroyed")
	})
}
