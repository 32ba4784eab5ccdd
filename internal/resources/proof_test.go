package resources_test

import (
	"net/http"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func noRetries(config func(*acctest.Env) string) func(*acctest.Env) string {
	return func(env *acctest.Env) string { return "provider \"envai\" {\nmax_retries = 0\n}\n" + config(env) }
}

func useCredentials(cli *acctest.CLI, credentials sandbox.Credentials) {
	cli.Env["ENVAI_API_KEY"], cli.Env["ENVAI_EMAIL"], cli.Env["ENVAI_PASSWORD"] = credentials.APIKey, credentials.Email, credentials.Password
}

// expectStateKept runs a command that would save a loss, if the provider saw one.
func expectStateKept(t *testing.T, cli *acctest.CLI, phrase string, command ...string) {
	t.Helper()
	resources := func() string {
		_, after, _ := strings.Cut(cli.Read("terraform.tfstate"), `"resources"`)
		return after
	}
	before := resources()
	cli.Run(append(command, "-auto-approve")...).Expect(t, 1, phrase)
	if after := resources(); after != before {
		t.Errorf("after %q, the state changed from\n%s\nto\n%s", phrase, before, after)
	}
}

func TestAccOnlyProofDropsAnObject(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{Generation: sandbox.Older}, noRetries(stack{}.config))
	for phrase, fault := range map[string]sandbox.Fault{
		"HTTP 401":                            {Status: http.StatusUnauthorized},
		"HTTP 403":                            {Status: http.StatusForbidden},
		"HTTP 500":                            {Status: http.StatusInternalServerError},
		"HTTP 404":                            {Effect: sandbox.ProxyPage, Status: http.StatusNotFound},
		"HTTP 200":                            {Effect: sandbox.LoginPage},
		"HTTP 302":                            {Effect: sandbox.Redirect},
		"EOF":                                 {Effect: sandbox.CutOff},
		"lacks the fields that Envai returns": {Effect: sandbox.RawReply, Body: `{}`},
	} {
		env.Sandbox.Inject(fault)
		expectStateKept(t, cli, phrase, "apply", "-refresh-only")
		env.Sandbox.ClearFaults()
	}
	cli.Settled()
}

func TestAccAnotherProjectsKeyTouchesNothing(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{}, stack{}.config)
	other := env.Sandbox.NewProject()
	theirs := require.OK(envaiclient.New(envaiclient.Config{BaseURL: env.Sandbox.QuietURL, APIKey: other.APIKey}))(t)
	require.OK(theirs.CreateTool(t.Context(), envaiclient.ToolFields{Name: new(env.Name("t")), Parameters: []byte(`{"type":"object"}`)}))(t)
	useCredentials(cli, other)

	ours := env.Sandbox.Credentials.ProjectID
	expectStateKept(t, cli, `Cannot read tool "`+env.Name("t")+`"`, "apply", "-refresh-only")
	expectStateKept(t, cli, "cannot see the project "+ours, "destroy", "-refresh=false")
	cli.Env["ENVAI_EMAIL"], cli.Env["ENVAI_PASSWORD"] = "", ""
	expectStateKept(t, cli, "cannot reach the project "+ours, "destroy", "-refresh=false")
	cli.Write("main.tf", stack{tool: `description = "Ours."`}.config(env))
	expectStateKept(t, cli, "The provider's project has changed", "apply", "-refresh=false")
	if sent := writes(env); len(sent) > 0 {
		t.Errorf("wrote %+v", sent)
	}
}

func TestAccAServerUpgradeIsRecorded(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{Generation: sandbox.Older}, stack{}.config)
	upgraded := env.Sandbox.Upgrade()
	useCredentials(cli, upgraded)
	cli.Apply().Expect(t, 0, "No changes")

	// Under the old owner, this would be no proof.
	api := require.OK(envaiclient.New(envaiclient.Config{BaseURL: env.Sandbox.QuietURL, APIKey: upgraded.APIKey}))(t)
	require.NoError(t, api.DeleteTool(t.Context(), env.Name("t")))
	cli.Run("plan", "-detailed-exitcode").Expect(t, 2, "1 to add")
}

func TestAccAWriteWhoseReplyIsLostHappensOnce(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]sandbox.Fault{
		"dropped": {Effect: sandbox.Drop}, "502": {Effect: sandbox.ProxyPage}, "cut off": {Effect: sandbox.CutOff},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			env, cli := applied(t, sandbox.Options{Quirks: sandbox.AllQuirks()}, fixed(""))
			env.Sandbox.Inject(sandbox.Fault{Method: "POST", Path: "/workspaces"}) // its name is not unique, so it could not be proved
			fault.AfterWrite = true
			for _, collection := range []string{"/workspaces", "/tools", "/agents", "/teams"} {
				for method, path := range map[string]string{"POST": collection, "PUT": collection + "/*", "DELETE": collection + "/*"} {
					fault.Method, fault.Path = method, path
					env.Sandbox.Inject(fault)
				}
			}

			cli.Write("main.tf", stack{}.config(env))
			cli.Apply()
			cli.Write("main.tf", fullStack.config(env))
			cli.Apply()
			expectFullStack(t, env)
			cli.Apply("-destroy")
			expectNothingLeft(t, env)
			expectSame(t, 7+4+7, len(writes(env)))
		})
	}
}

func TestAccAWriteThatCannotBeProvedStops(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{}, fixed(""))
	env.Sandbox.Inject(
		sandbox.Fault{Method: "POST", Path: "/agents", Effect: sandbox.Drop},
		sandbox.Fault{Method: "POST", Path: "/tools", Status: http.StatusTooManyRequests, RetryAfter: "0", Times: 2},
	)
	cli.Write("main.tf", agentBlock("a", env.Name("a"), "primary")+
		block("envai_tool", "t", `name = "`+env.Name("t")+`"`, objectSchema))
	cli.Run("apply", "-auto-approve").Expect(t, 1,
		`Look on the server for a new agent "`+env.Name("a")+`"`)

	h := held(t, env)
	expectSame(t, []int{1, 1}, []int{len(env.Sandbox.RequestsTo("POST", "/agents")), len(h.tools)})
}

func TestAccTheServersAnswerLandsOnItsAttribute(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{Quirks: sandbox.Quirks{UnknownToolsRefused: true}}, fixed(""))
	env.Sandbox.Inject(sandbox.Fault{
		Method: "POST", Path: "/tools", Effect: sandbox.RawReply, Status: http.StatusCreated, AfterWrite: true,
		Body: `{"data":{"id":"twl_1","name":"t","parameters":{"type":"object"},"timeout_seconds":5}}`,
	})
	cli.Write("main.tf", agentBlock("a", "a", "primary", `external_tools_enabled = ["missing"]`)+
		block("envai_tool", "t", `name = "t"`, objectSchema, "timeout_seconds = 9"))
	result := cli.Run("apply", "-auto-approve")
	result.Expect(t, 1, `Cannot create agent "a"`, `: external_tools_enabled = ["missing"]`, "422",
		env.Sandbox.RequestsTo("POST", "/agents")[0].ID, `The server stored another timeout_seconds for tool "t"`, ": timeout_seconds = 9")
	expectSame(t, 0, len(require.OK(env.API.ListTools(t.Context()))(t)))
}
