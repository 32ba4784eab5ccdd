package resources_test

import (
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccALimitThatThePlanDidNotSeeIsKept(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		const refusal, paste = "which the plan did not see", `amount_eur = "7"`
		cli.Write("main.tf", keyConfig()(env))
		cli.Apply()
		old := onlyLiveKey(t, env)
		cli.Must("plan", "-replace=envai_api_key.k", "-out=delete-first")
		setKeyLimit(t, env, old, "7")
		cli.Run("apply", "delete-first").Expect(t, 1, refusal, "was not revoked", paste)
		expectSame(t, old, onlyLiveKey(t, env))

		// A plan without a login cannot read the limit, and create_before_destroy makes the new key first.
		cli.Write("main.tf", keyConfig("lifecycle { create_before_destroy = true }")(env))
		email, password := cli.Env["ENVAI_EMAIL"], cli.Env["ENVAI_PASSWORD"]
		cli.Env["ENVAI_EMAIL"], cli.Env["ENVAI_PASSWORD"] = "", ""
		cli.Must("plan", "-replace=envai_api_key.k", "-out=create-first")
		cli.Env["ENVAI_EMAIL"], cli.Env["ENVAI_PASSWORD"] = email, password
		cli.Run("apply", "create-first").Expect(t, 1, refusal, "now has the same limit", paste)

		cli.Apply().Expect(t, 0, "0 added, 0 changed, 1 destroyed")
		successor := onlyLiveKey(t, env)
		if successor == old {
			t.Fatal("the key was not replaced")
		}
		expectSame(t, "7", keyLimit(t, env, successor))
		cli.Apply("-destroy") // A limit does not stop a key from being revoked for good.
	})
}

func TestAccAnEphemeralKeyIsRevokedAfterOneFailure(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	cli.Write("main.tf", `ephemeral "envai_api_key" "k" { name = "k" }`)
	env.Sandbox.Inject(sandbox.Fault{Method: "DELETE", Times: 4, Effect: sandbox.Refuse, Status: 500})
	cli.Must("plan")
	expectSame(t, 5, len(env.Sandbox.RequestsTo("DELETE", "/api-keys/*")))
	expectSame(t, 0, len(held(t, env).liveKeys))
}
