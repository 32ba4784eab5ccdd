package resources_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

var trimming = sandbox.Quirks{TrimStrings: true, EmptyStringsAsNull: true, NestedEmptyObjectAsList: true, TrimFileContent: true}

func configuredAgent(env *acctest.Env, label, config string) string {
	return agentBlock(label, env.Name(label), "primary", fmt.Sprintf("config = %q", config))
}

func TestAccEveryEditIsPlannedAndSent(t *testing.T) {
	t.Parallel()
	edits := map[string][2]string{
		"newline": {`{"stop":["END"]}`, `{"stop":["END\n"]}`},
		"space":   {`{"pattern":"^SELECT"}`, `{"pattern":"^SELECT "}`},
		"object":  {`{"a":[]}`, `{"a":{}}`},
		"digit":   {`{"seed":12345678901234567890}`, `{"seed":12345678901234567891}`},
		"ending":  {`{"stop":"a\nb"}`, `{"stop":"a\r\nb"}`},
	}
	for name, quirks := range map[string]sandbox.Quirks{"keeping": {}, "trimming": trimming} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := contentSiteOn(t, sandbox.Options{Quirks: quirks})
			site.CLI.Env["ENVAI_ON_DRIFT"] = "fail"
			configure := func(version int) {
				var config strings.Builder
				for label, edit := range edits {
					config.WriteString(configuredAgent(site.Env, label, edit[version]))
				}
				site.Write("main.tf", config.String())
				site.configureFiles(map[string]string{"/a.md": "text" + strings.Repeat("\n", version)})
			}
			configure(0)
			site.Apply()
			configure(1)
			site.Sandbox.ResetRequests()
			result := site.Apply().Expect(t, 0, "0 added, 6 changed")
			expectSame(t, 6, len(writes(site.Env)))
			expectSame(t, name == "trimming", result.Contains("It trimmed the string at config.stop[0]."))
			if name == "keeping" {
				for label, agent := range held(t, site.Env).agents {
					expectSame(t, edits[label][1], string(agent.Config))
				}
			}
			site.Settled()
		})
	}
}

func TestAccAnOutsideEditThatLooksLikeTrimmingIsDrift(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{})
	site.Write("main.tf", configuredAgent(site.Env, "a", `{"stop":["\n\n"]}`))
	site.configureFiles(map[string]string{"/a.md": "text\n"})
	site.Apply()
	site.Must("plan", "-destroy", "-out=destroy.plan")

	require.OK(site.API.UpdateAgent(t.Context(), held(t, site.Env).agents["a"].ID, envaiclient.AgentFields{Config: []byte(`{"stop":[null]}`)}))(t)
	site.putFile("/a.md", "text")
	site.Run("apply", "destroy.plan").Expect(t, 1, "config changed on the server", "content changed on the server")
	site.CLI.Env["ENVAI_ON_DRIFT"] = "fail"
	site.Run("plan").Expect(t, 1, `Drift in agent "`+site.Name("a")+`": config`, `Drift in file "/a.md": content`,
		"envai-tf pull", "the outside change is lost")
}

func TestAccWhatTheServerAddsSettlesAndWhatItDropsFails(t *testing.T) {
	t.Parallel()
	options := sandbox.Options{Quirks: sandbox.Quirks{ConfigDefaultsAdded: true, UnknownConfigDropped: true}}
	acctest.EachCLI(t, options, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		cli.Env["ENVAI_ON_DRIFT"] = "fail"
		cli.Write("main.tf", configuredAgent(env, "a", `{"temprature":1}`))
		cli.Run("apply", "-auto-approve").Expect(t, 1, "It dropped config.temprature.", "It has been deleted again")
		expectNothingLeft(t, env)

		cli.Write("main.tf", configuredAgent(env, "a", `{"temperature":1}`))
		cli.Apply()
		expectSame(t, `{"temperature":1,"top_p":null}`, string(held(t, env).agents["a"].Config))
		cli.Settled()

		cli.Write("main.tf", configuredAgent(env, "a", `{"temperature":1,"mood":"calm"}`))
		cli.Run("apply", "-auto-approve").Expect(t, 1, "It dropped config.mood.")
		cli.Write("main.tf", configuredAgent(env, "a", `{"temperature":2}`))
		cli.Apply()

		// Each kind of delete knows that the added key is no outside change.
		cli.Apply("-replace=envai_agent.a")
		cli.Must("taint", "envai_agent.a")
		cli.Apply()
		cli.Apply("-destroy")
	})
}

func TestAccAnImportThatWouldWriteIsDrift(t *testing.T) {
	eachPolicy(t, twoAgents, func(t *testing.T, env *acctest.Env, cli *acctest.CLI, fail bool) {
		editPrompt(t, env, "a", outside)
		cli.Remove("terraform.tfstate")
		cli.Write("imports.tf", fmt.Sprintf("import {\nto = envai_agent.a\nid = %q\n}\nimport {\nto = envai_agent.b\nid = %q\n}\n", env.Name("a"), env.Name("b")))

		exit := 0
		if fail {
			exit = 1
		}
		result := cli.Run("plan").Expect(t, exit, `Drift in agent "`+env.Name("a")+`": system_prompt`, "It is being imported")
		expectSame(t, false, result.Contains(`Drift in agent "`+env.Name("b")+`"`))
		cli.Env["ENVAI_ON_DRIFT"] = "overwrite"
		cli.Apply().Expect(t, 0, "2 imported, 0 added, 1 changed")
	})
}

func TestAccALostCreateAdoptsNothingWhereNamesAreNotUnique(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{})
	team := site.newTeam("team")
	var workspace envaiclient.Workspace
	var chat envaiclient.Chat
	site.Sandbox.Inject(
		sandbox.Fault{Method: "POST", Path: "/workspaces", Status: http.StatusGatewayTimeout, Hook: func(sandbox.Request) {
			workspace, _ = site.API.CreateWorkspace(t.Context(), envaiclient.WorkspaceFields{Name: new("shared")})
		}},
		sandbox.Fault{Method: "POST", Path: "/workspaces/*/chats", Status: http.StatusGatewayTimeout, Hook: func(sandbox.Request) {
			chat, _ = site.API.CreateChat(t.Context(), site.workspace, team)
		}})
	site.Write("main.tf", block("envai_workspace", "w", `name = "shared"`)+chatBlock("c", team))

	result := site.tryApply()
	result.Expect(t, 1, "nothing was adopted", fmt.Sprintf("id = %q", workspace.ID), fmt.Sprintf("id = %q", site.workspace+":"+chat.ID))
	expectSame(t, "", site.Run("state", "list").Stdout)
}

func TestAccALostUpdateIsNotTakenForATrimmedOne(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{}, func(env *acctest.Env) string { return configuredAgent(env, "a", `{"stop":"END"}`) })
	env.Sandbox.Inject(sandbox.Fault{Method: "PUT", Effect: sandbox.Drop, Times: 1})
	cli.Write("main.tf", configuredAgent(env, "a", `{"stop":"END\n"}`))
	cli.Run("apply", "-auto-approve").Expect(t, 1, "the server does not show the change")
	cli.Apply().Expect(t, 0, "1 changed")
	expectSame(t, `{"stop":"END\n"}`, string(held(t, env).agents["a"].Config))
}

func TestAccASkillFromAnotherCheckoutIsNoChange(t *testing.T) {
	t.Parallel()
	_, cli := applied(t, sandbox.Options{}, fixed(skillBlock("a", "a", "one\ntwo\n")))
	cli.Write("main.tf", skillBlock("a", "a", "\uFEFFone\r\ntwo\r\n"))
	cli.Must("plan", "-detailed-exitcode")
	cli.Write("main.tf", skillBlock("a", "a", "one\ntwo"))
	cli.Run("plan", "-detailed-exitcode").Expect(t, 2, "1 to change")
}

func TestAccAListOverTheLimitLeavesObjectsToBeReadDirectly(t *testing.T) {
	t.Parallel()
	agents := func(count int) string {
		return block("envai_agent", "a", fmt.Sprintf("count = %d", count), `name = "a${count.index}"`, `mode = "primary"`, `system_prompt = "Work."`)
	}
	env, cli := applied(t, sandbox.Options{}, fixed(agents(8)))
	env.Sandbox.Inject(sandbox.Fault{Method: "GET", Path: "/agents", Effect: sandbox.Endless})
	cli.Write("main.tf", agents(9))
	cli.Apply().Expect(t, 0, "1 added, 0 changed, 0 destroyed")
	expectSame(t, 2, len(env.Sandbox.RequestsTo("GET", "/agents"))) // one for the plan and one for the apply
}
