package resources_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccAPlanNeedsNoPassword(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	imported := require.OK(env.API.CreateAPIKey(t.Context(), envaiclient.APIKeyFields{Name: new("imported")}))(t)
	cli := env.Terraform(t)
	cli.Write("main.tf", keyConfig(limitBlock("amount_eur = 5"))(env)+block("envai_api_key", "imported", `name = "imported"`)+
		fmt.Sprintf("import {\nto = envai_api_key.imported\nid = %q\n}\n", imported.ID))
	cli.Apply()

	cli.Env["ENVAI_EMAIL"], cli.Env["ENVAI_PASSWORD"], cli.Env["ENVAI_ON_DRIFT"] = "", "", "fail"
	require.NoError(t, env.API.RevokeAPIKey(t.Context(), imported.ID))
	plan := cli.Must("plan", "-detailed-exitcode", "-json")
	expectSame(t, 1, strings.Count(plan.Stdout, `"severity":"warning"`))
	cli.Must("plan", "-detailed-exitcode", "-refresh-only").Expect(t, 0, "cannot be checked without a login")

	// When the provider's own key is refused too, a 401 says nothing about the managed key.
	env.Sandbox.Inject(sandbox.Fault{Path: "/models", Status: 401})
	expectStateKept(t, cli, "Cannot read API key", "apply", "-refresh-only")
	env.Sandbox.ClearFaults()

	require.NoError(t, env.API.RevokeAPIKey(t.Context(), onlyLiveKey(t, env)))
	cli.Run("plan", "-detailed-exitcode").Expect(t, 2, "envai_api_key.k will be created", "1 to add")

	cli.Env["ENVAI_API_KEY"] = env.Sandbox.NewProject().APIKey
	expectStateKept(t, cli, "cannot reach the project", "apply", "-refresh-only")
}

func TestAccALostCreateRevokesNoKeyAndSaysHowTo(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	env.Sandbox.Inject(sandbox.Fault{Method: "POST", Path: "/api-keys", Times: 1, AfterWrite: true, Effect: sandbox.ProxyPage, Status: 504})
	cli := env.Terraform(t)
	cli.Write("main.tf", keyConfig()(env))
	failed := cli.Run("apply", "-auto-approve").Expect(t, 1, "nothing was revoked")
	candidate := onlyLiveKey(t, env)

	_, blocks, _ := strings.Cut(failed.Output, "import {")
	cli.Write("lost.tf", "import {"+blocks)
	cli.Apply().Expect(t, 0, "1 imported, 1 added, 0 changed")
	cli.Remove("lost.tf")
	cli.Apply()
	if onlyLiveKey(t, env) == candidate {
		t.Error("following the advice did not revoke the lost key")
	}
}
