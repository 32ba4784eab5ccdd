package resources_test

import (
	"strings"
	"testing"
	"time"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func keyConfig(lines ...string) func(*acctest.Env) string {
	return func(env *acctest.Env) string {
		return block("envai_api_key", "k", append(lines, `name = "`+env.Name("k")+`"`)...) +
			"output \"token\" {\nvalue = envai_api_key.k.token\nsensitive = true\n}\n"
	}
}

func tokenWorks(t *testing.T, env *acctest.Env, token string) bool {
	t.Helper()
	_, err := require.OK(envaiclient.New(envaiclient.Config{BaseURL: env.Sandbox.QuietURL, APIKey: token}))(t).ListTools(t.Context())
	return err == nil
}

// agedKey applies config with the server's clock set back, so that the key has that age.
func agedKey(t *testing.T, generation sandbox.Generation, age time.Duration, config func(*acctest.Env) string) (*acctest.Env, *acctest.CLI) {
	t.Helper()
	env, cli := applied(t, sandbox.Options{Generation: generation}, func(env *acctest.Env) string {
		env.Sandbox.Advance(-age)
		return config(env)
	})
	env.Sandbox.Advance(age)
	cli.Env["ENVAI_ON_DRIFT"] = "fail" // keys are replaced all the same
	return env, cli
}

func TestAccAKeyRotatesWithoutDowntime(t *testing.T) {
	t.Parallel()
	for _, generation := range []sandbox.Generation{sandbox.Current, sandbox.Older} {
		t.Run(generation.String(), func(t *testing.T) {
			t.Parallel()
			env, cli := agedKey(t, generation, 24*24*time.Hour, keyConfig(`rotate_before = "7d"`, "revoke_on_destroy = false", createFirst))
			old := cli.Output("token")
			rotation := cli.Apply().Expect(t, 0, "1 added, 0 changed, 1 destroyed")
			fresh := cli.Output("token")

			if old == fresh || !tokenWorks(t, env, old) || !tokenWorks(t, env, fresh) {
				t.Error("the old and the new key should both work")
			}
			if rotation.Contains("already has one") {
				t.Errorf("the rotation warns of the key that it replaces:\n%s", rotation.Output)
			}
			for _, secret := range []string{old, fresh, env.Sandbox.Credentials.APIKey} {
				if strings.Contains(rotation.Output, secret) {
					t.Errorf("a secret is in the output:\n%s", rotation.Output)
				}
			}
			cli.Settled()
		})
	}
}

func TestAccAnExpiredKeyIsReplaced(t *testing.T) {
	t.Parallel()
	env, cli := agedKey(t, sandbox.Current, 2*time.Hour, keyConfig(`expires_in = "1h"`))
	cli.Apply().Expect(t, 0, "1 added, 0 changed, 1 destroyed")
	first := cli.Output("token")

	cli.Write("main.tf", keyConfig(`expires_in = "never"`)(env))
	cli.Apply().Expect(t, 0, "1 added, 0 changed, 1 destroyed")
	if keys := held(t, env).liveKeys; tokenWorks(t, env, first) || len(keys) != 1 || keys[0].ExpiresAt != nil {
		t.Errorf("after a new window, the live keys are %+v", keys)
	}
	cli.Settled()
}

func TestAccALoginAloneMakesTheFirstKey(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	cli.Write("main.tf", keyConfig()(env))
	cli.Env["ENVAI_API_KEY"], cli.Env["ENVAI_PROJECT_ID"] = "", env.Sandbox.Credentials.ProjectID
	cli.Apply()
	expectSame(t, []int{2, 2}, []int{ // once for the plan and once for the apply
		len(env.Sandbox.RequestsTo("POST", "/auth/login")), len(env.Sandbox.RequestsTo("DELETE", "/auth/session")),
	})

	token := cli.Output("token")
	cli.Env["ENVAI_API_KEY"] = token
	cli.Apply("-destroy").Expect(t, 0, "never revokes its own")
	if !tokenWorks(t, env, token) {
		t.Error("the provider revoked the key it was using")
	}

	cli.Env["ENVAI_EMAIL"], cli.Env["ENVAI_PASSWORD"] = "", ""
	cli.Run("apply", "-auto-approve").Expect(t, 1, "Cannot create API key", "login")
}

func TestAccAnEphemeralKeyServesOneRun(t *testing.T) {
	t.Parallel()
	for _, generation := range []sandbox.Generation{sandbox.Current, sandbox.Older} {
		t.Run(generation.String(), func(t *testing.T) {
			t.Parallel()
			acctest.EachCLI(t, sandbox.Options{Generation: generation}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
				cli.Write("main.tf", `
					ephemeral "envai_api_key" "run" { name = "`+env.Name("run")+`" }
					provider "envai" {
					  alias   = "minted"
					  api_key = ephemeral.envai_api_key.run.token
					}
					`+agentBlock("a", env.Name("a"), "primary", "provider = envai.minted"))
				cli.Apply()

				used := env.Sandbox.RequestsTo("POST", "/agents")[0].Header.Get("Authorization")
				if h := held(t, env); len(h.agents) != 1 || len(h.liveKeys) != 0 || strings.Contains(used, env.Sandbox.Credentials.APIKey) {
					t.Errorf("the minted key was not used and then revoked: %+v", h)
				}
				if strings.Contains(cli.Read("terraform.tfstate"), "envai_sk_") {
					t.Error("a token is in the state")
				}
			})
		})
	}
}

func TestAccAKeyThatFallsDueDuringAnApplyWaitsForTheNextPlan(t *testing.T) {
	t.Parallel()
	env, cli := agedKey(t, sandbox.Current, 24*24*time.Hour, keyConfig())
	// A margin that is known only after apply has the effect of a clock that moves on.
	cli.Write("main.tf", block("terraform_data", "margin", `input = "7d"`)+keyConfig("rotate_before = terraform_data.margin.output")(env))
	cli.Apply().Expect(t, 0, "1 added, 1 changed, 0 destroyed")
	cli.Apply("-refresh=false").Expect(t, 0, "1 added, 0 changed, 1 destroyed")
}

func TestAccAKeyIsNotRevokedByTheApplyThatSaysToKeepIt(t *testing.T) {
	t.Parallel()
	env, cli := agedKey(t, sandbox.Current, 24*24*time.Hour, keyConfig())
	old := cli.Output("token")
	cli.Write("main.tf", keyConfig(`expires_in = "90d"`, "revoke_on_destroy = false", createFirst)(env))
	cli.Run("apply", "-auto-approve").Expect(t, 1, "Apply revoke_on_destroy = false first")

	cli.Write("main.tf", keyConfig(`rotate_before = "7d"`, "revoke_on_destroy = false", createFirst)(env))
	cli.Apply().Expect(t, 0, "0 added, 1 changed, 0 destroyed", "the next plan")
	cli.Apply().Expect(t, 0, "1 added, 0 changed, 1 destroyed")
	if !tokenWorks(t, env, old) {
		t.Error("the old key was revoked")
	}
}

func TestAccAFailedCreateRevokesNoOtherKey(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	theirs := require.OK(env.API.CreateAPIKey(t.Context(), envaiclient.APIKeyFields{Name: new("CI")}))(t)
	env.Sandbox.Inject(sandbox.Fault{Method: "POST", Path: "/api-keys", Status: 502})
	cli := env.Terraform(t)
	cli.Write("main.tf", block("envai_api_key", "k", `name = "ci"`))
	cli.Run("apply", "-auto-approve").Expect(t, 1, "Cannot create API key")
	if !tokenWorks(t, env, theirs.Token) {
		t.Error("a key whose name differs in case was revoked")
	}
}

func TestAccAKeyRevokedAcrossAServerUpgradeIsReplaced(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{Generation: sandbox.Older}, keyConfig())
	require.NoError(t, env.API.RevokeAPIKey(t.Context(), held(t, env).liveKeys[0].ID))
	upgraded := env.Sandbox.Upgrade()
	cli.Env["ENVAI_API_KEY"], cli.Env["ENVAI_EMAIL"], cli.Env["ENVAI_PASSWORD"] = upgraded.APIKey, upgraded.Email, upgraded.Password
	cli.Apply().Expect(t, 0, "1 added, 0 changed, 0 destroyed")
}
