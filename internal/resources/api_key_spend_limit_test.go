package resources_test

import (
	"fmt"
	"regexp"
	"testing"
	"time"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/sandbox"
)

func limitBlock(lines string) string { return "spend_limit {\n" + lines + "\n}" }

func onlyLiveKey(t *testing.T, env *acctest.Env) string {
	t.Helper()
	keys := held(t, env).liveKeys
	if len(keys) != 1 {
		t.Fatalf("%d live keys, want 1", len(keys))
	}
	return keys[0].ID
}

// keyLimit describes the limit that the server holds, such as "50 every 1 month from 2024-01-01T00:00:00Z".
func keyLimit(t *testing.T, env *acctest.Env, id string) string {
	t.Helper()
	limit := require.OK(env.API.GetAPIKeySpendLimit(t.Context(), id))(t)
	if limit.Amount == nil {
		return "none"
	}
	text := rules.CanonicalAmount(*limit.Amount)
	if reset := limit.Reset; reset != nil {
		text += fmt.Sprintf(" every %d %s from %s", reset.Every, reset.Unit, reset.AnchorAt.UTC().Format(time.RFC3339))
	}
	return text
}

func setKeyLimit(t *testing.T, env *acctest.Env, id, amount string) {
	t.Helper()
	require.OK(env.API.SetAPIKeySpendLimit(t.Context(), id, envaiclient.SpendLimit{Amount: &amount}))(t)
}

func TestAccAKeysLimitChangesInPlaceAndFollowsARotation(t *testing.T) {
	t.Parallel()
	options := sandbox.Options{Quirks: sandbox.Quirks{PaddedAmounts: true, AnchorsInUTC: true}}
	acctest.EachCLI(t, options, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		configure := func(lines ...string) { cli.Write("main.tf", keyConfig(lines...)(env)) }
		const monthly = "reset = \"month\"\nreset_timezone = \"Europe/Rome\"\n"
		configure(limitBlock(monthly + "amount_eur = 0.1"))
		cli.Apply()
		first := onlyLiveKey(t, env)
		expectSame(t, "0.1 every 1 month from 2023-12-31T23:00:00Z", keyLimit(t, env, first))
		expectSame(t, 1, len(writes(env)))

		configure(limitBlock(monthly + "amount_eur = \"0.10\"\nreset_anchor = \"2023-12-31T23:00:00Z\""))
		cli.Settled()

		setKeyLimit(t, env, first, "900")
		configure(limitBlock("amount_eur = 0"))
		env.Sandbox.Inject(sandbox.Fault{Method: "PUT", Times: 1, AfterWrite: true, Effect: sandbox.Drop})
		cli.Apply().Expect(t, 0, "0 added, 1 changed", `API key "`+env.Name("k")+`": spend_limit`)
		expectSame(t, "0", keyLimit(t, env, first))

		cli.Apply("-replace=envai_api_key.k")
		second := onlyLiveKey(t, env)
		if second == first || keyLimit(t, env, second) != "0" {
			t.Errorf("the limit did not follow the rotation from %s to %s", first, second)
		}

		configure()
		cli.Apply().Expect(t, 0, "0 added, 1 changed", "lifts the spend limit")
		expectSame(t, "none", keyLimit(t, env, second))
	})
}

func TestAccAHandSetLimitIsNeverDroppedSilently(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{}, keyConfig())
	id := onlyLiveKey(t, env)
	reset := &envaiclient.SpendReset{Unit: "week", Every: 2, AnchorAt: time.Date(2026, 3, 2, 8, 0, 0, 0, time.UTC), Timezone: "Europe/Rome"}
	require.OK(env.API.SetAPIKeySpendLimit(t.Context(), id, envaiclient.SpendLimit{Amount: new("12.50"), Reset: reset}))(t)
	cli.Env["ENVAI_ON_DRIFT"] = "fail"
	cli.Must("plan", "-detailed-exitcode")
	expectSame(t, 0, len(env.Sandbox.RequestsTo("GET", "/api-keys/*/spend-limit")))

	const refusal = "would drop its spend limit"
	cli.Run("plan", "-replace=envai_api_key.k").Expect(t, 1, refusal)
	cli.Write("main.tf", keyConfig(`expires_in = "90d"`)(env))
	stopped := cli.Run("plan").Expect(t, 1, refusal)
	cli.Write("main.tf", keyConfig()(env))
	cli.Must("taint", "envai_api_key.k")
	cli.Run("plan").Expect(t, 1, refusal)

	// The block from the message takes the limit over without a write, also together with an import.
	cli.Must("state", "rm", "envai_api_key.k")
	cli.Write("import.tf", fmt.Sprintf("import {\nto = envai_api_key.k\nid = %q\n}\n", id))
	cli.Write("main.tf", keyConfig(limitBlock("amount_eur = 5"))(env))
	cli.Run("plan").Expect(t, 1, "overwrites a spend limit that was set by hand")
	cli.Write("main.tf", keyConfig(regexp.MustCompile(`(?s)spend_limit \{.*?\}`).FindString(stopped.Output))(env))
	cli.Apply().Expect(t, 0, "1 imported, 0 added, 1 changed")
	expectSame(t, 0, len(writes(env)))
	cli.Remove("import.tf")

	cli.Write("main.tf", keyConfig()(env))
	cli.Apply()
	setKeyLimit(t, env, id, "7")
	require.NoError(t, env.API.RevokeAPIKey(t.Context(), id))
	cli.Must("plan").Expect(t, 0, "1 to add", "may be lost", `amount_eur = "7"`)
}

func TestAccKeyLimitsWithBillingOff(t *testing.T) {
	t.Parallel()
	limited := keyConfig(limitBlock("amount_eur = 50"))
	env, cli := applied(t, sandbox.Options{}, limited)
	id := onlyLiveKey(t, env)
	env.Sandbox.SetQuirks(sandbox.Quirks{BillingDisabled: true, NewKeyCapIgnored: true})

	cli.Must("plan", "-detailed-exitcode").Expect(t, 0, "It stays as the state has it")
	cli.Run("apply", "-auto-approve", "-replace=envai_api_key.k").Expect(t, 1, "billing is switched off")
	expectSame(t, id, onlyLiveKey(t, env))
	cli.Apply("-destroy")

	// This server makes the key and ignores its limit.
	cli.Run("apply", "-auto-approve").Expect(t, 1, "was revoked, because its spend limit could not be confirmed")
	expectSame(t, 0, len(held(t, env).liveKeys))

	cli.Write("main.tf", keyConfig()(env))
	cli.Apply()
	cli.Apply("-replace=envai_api_key.k")
}

func TestAccAnEphemeralKeyHasALimitAndAProject(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	other := env.Sandbox.AddProject(env.Sandbox.Credentials.CompanyID, "Other")
	cli := env.Terraform(t)
	config := func(limit string) string {
		return fmt.Sprintf("ephemeral \"envai_api_key\" \"run\" {\nname = \"run\"\nproject_id = %q\n%s\n}\n", other.ProjectID, limitBlock(limit))
	}
	cli.Write("main.tf", config("reset_every = 2"))
	cli.Run("validate").Expect(t, 1, "has no amount_eur", "reset_every needs reset")

	cli.Write("main.tf", config("amount_eur = 2.5"))
	cli.Must("plan")
	api := require.OK(env.API.ForProject(t.Context(), other.ProjectID))(t)
	var made int
	for _, key := range require.OK(api.ListAPIKeys(t.Context()))(t) {
		if key.Name != "run" {
			continue
		}
		made++
		if limit := require.OK(api.GetAPIKeySpendLimit(t.Context(), key.ID))(t); key.RevokedAt == nil || limit.Amount == nil || rules.CanonicalAmount(*limit.Amount) != "2.5" {
			t.Errorf("the key is %+v, with the limit %+v", key, limit)
		}
	}
	expectSame(t, 1, made)
}
