package resources_test

import (
	"fmt"
	"testing"
	"time"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func spendLimitResource(env *acctest.Env, lines ...string) string {
	return block("envai_spend_limit", "cap", append(lines, fmt.Sprintf("project_id = %q", env.Sandbox.Credentials.ProjectID))...)
}

func projectCap(t *testing.T, env *acctest.Env) envaiclient.SpendLimit {
	t.Helper()
	return require.OK(env.API.GetProjectSpendLimit(t.Context(), env.Sandbox.Credentials.ProjectID))(t).SpendLimit
}

func TestAccSpendLimitLifecycle(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{Quirks: sandbox.AllQuirks()}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		own := env.Sandbox.Credentials
		const monthly = "reset = \"month\"\nreset_timezone = \"Europe/Rome\""
		cli.Write("main.tf", spendLimitResource(env, "amount_eur = 0.1", monthly))
		cli.Apply()
		expectSame(t, envaiclient.SpendLimit{Amount: new("0.100000000000"), Reset: &envaiclient.SpendReset{
			Unit: "month", Every: 1, Timezone: "Europe/Rome", AnchorAt: time.Date(2023, 12, 31, 23, 0, 0, 0, time.UTC),
		}}, projectCap(t, env))

		env.Sandbox.Spend(own.KeyID, "0.05")
		cli.Write("main.tf", spendLimitResource(env, `amount_eur = "0.100"`, monthly, `reset_anchor = "2023-12-31T23:00:00Z"`))
		cli.Settled()

		cli.Write("main.tf", spendLimitResource(env, "amount_eur = 0"))
		cli.Apply().Expect(t, 0, "1 changed")
		expectSame(t, envaiclient.SpendLimit{Amount: new("0.000000000000")}, projectCap(t, env))

		require.OK(env.API.SetProjectSpendLimit(t.Context(), own.ProjectID, envaiclient.SpendLimit{}))(t)
		cli.Apply().Expect(t, 0, "deleted outside Terraform", "1 added")

		env.Sandbox.SetQuirks(sandbox.Quirks{BillingDisabled: true})
		cli.Run("apply", "-refresh-only", "-auto-approve").Expect(t, 1, "Billing is switched off")
		env.Sandbox.SetQuirks(sandbox.Quirks{})

		cli.Must("destroy", "-auto-approve").Expect(t, 0, "This plan lifts the cap", "1 destroyed")
		expectSame(t, envaiclient.SpendLimit{}, projectCap(t, env))
	})
}

func TestAccASpendLimitOverwritesNothingUnseen(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{Quirks: sandbox.Quirks{BillingDisabled: true}})
	cli, project := env.Terraform(t), env.Sandbox.Credentials.ProjectID
	cli.Write("main.tf", spendLimitResource(env, "amount_eur = 100 / 3", "reset_every = 2"))
	cli.Run("validate").Expect(t, 1, "digits after the point", "reset_every needs reset")

	cli.Write("main.tf", spendLimitResource(env, "amount_eur = 50"))
	cli.Must("plan").Expect(t, 0, "The apply will not set the spend limit", "Billing is switched off")

	env.Sandbox.SetQuirks(sandbox.Quirks{})
	byHand := envaiclient.SpendLimit{Amount: new("50.00")}
	require.OK(env.API.SetProjectSpendLimit(t.Context(), project, byHand))(t)
	cli.Run("apply", "-auto-approve").Expect(t, 1, "the project already has a cap", `id = "`+project+`"`)
	cli.Must("import", "envai_spend_limit.cap", project)
	cli.Settled()

	cli.Write("main.tf", spendLimitResource(env, "amount_eur = 60"))
	cli.Must("plan", "-out=plan")
	byHand.Reset = &envaiclient.SpendReset{Unit: "day", Every: 1, Timezone: "UTC", AnchorAt: time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)}
	require.OK(env.API.SetProjectSpendLimit(t.Context(), project, byHand))(t)
	cli.Run("apply", "plan").Expect(t, 1, "changed on the server after this plan was made")
	expectSame(t, 0, len(writes(env)))

	env.Sandbox.Inject(sandbox.Fault{Method: "PUT", AfterWrite: true, Effect: sandbox.Drop})
	cli.Apply().Expect(t, 0, "Changed outside Terraform: reset")
	expectSame(t, envaiclient.SpendLimit{Amount: new("60")}, projectCap(t, env))
	expectSame(t, 1, len(writes(env)))
}

func TestAccPeopleAndSpendingExample(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	cli.CopyExample("examples/people-and-spending")
	cli.Apply().Expect(t, 0, "4 added", `remaining_eur = "250"`)
}
