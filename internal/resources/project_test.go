package resources_test

import (
	"fmt"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// customerProject is a project with a cap, a member and a workspace in it.
func customerProject(companyID string, lines ...string) string {
	return block("envai_project", "customer", append(lines, fmt.Sprintf("company_id = %q", companyID))...) +
		block("envai_spend_limit", "customer", "project_id = envai_project.customer.id", "amount_eur = 5") +
		block("envai_project_member", "ada", "project_id = envai_project.customer.id", `email = "ada@example.com"`) +
		block("envai_workspace", "inside", "project_id = envai_project.customer.id", `name = "inside"`) +
		`output "id" { value = envai_project.customer.id }`
}

func TestAccDeletionProtectionStopsThePlan(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{Quirks: sandbox.AllQuirks()}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		company := env.Sandbox.Credentials.CompanyID
		env.Sandbox.SetMember(company, "ada@example.com", "user")
		cli.Write("main.tf", customerProject(company, `name = "Customer"`, `description = "Kept.\n"`))
		cli.Apply()
		cli.Settled()
		id := cli.Output("id")

		env.Sandbox.ResetRequests()
		refused := func(args ...string) {
			t.Helper()
			cli.Run(append(args, "-auto-approve")...).Expect(t, 1, "Cannot destroy project", "It has deletion_protection")
		}
		const unprotected = "deletion_protection = false"
		cli.Write("main.tf", customerProject(company, `name = "Customer"`, unprotected)) // The state still says true.
		refused("destroy")
		refused("apply", "-replace=envai_project.customer")
		cli.Write("main.tf", customerProject(env.Sandbox.NewProject().CompanyID, `name = "Customer"`, unprotected))
		refused("apply")
		cli.Write("main.tf", customerProject(company, `name = "Renamed"`, `description = "Kept.\n"`, unprotected))
		cli.Must("taint", "envai_project.customer")
		refused("apply")
		cli.Write("main.tf", customerProject(company, `name = "Customer"`))
		refused("apply", "-refresh=false")
		cli.Write("main.tf", customerProject(company, `name = "Renamed"`, `description = "Kept.\n"`, unprotected))
		refused("apply", "-refresh=false")
		cli.Must("untaint", "envai_project.customer")
		expectSame(t, 0, len(writes(env)))

		cli.Apply().Expect(t, 0, "0 added, 1 changed, 0 destroyed")
		expectSame(t, envaiclient.Project{ID: id, CompanyID: company, Name: "Renamed", Description: "Kept."}, require.OK(env.API.GetProject(t.Context(), id))(t))
		cli.Apply("-replace=envai_project.customer").Expect(t, 0, "4 added, 0 changed, 4 destroyed")
		cli.Must("taint", "envai_project.customer")
		cli.Apply().Expect(t, 0, "4 added, 0 changed, 4 destroyed")
		cli.Must("destroy", "-auto-approve")
		expectSame(t, 1, len(require.OK(env.API.ListProjects(t.Context(), company))(t)))
	})
}

func TestAccAProjectLeavesTheStateOnlyOnProof(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli, own := env.Terraform(t), env.Sandbox.Credentials
	env.Sandbox.SetMember(own.CompanyID, "ada@example.com", "user")
	cli.Write("main.tf", customerProject(own.CompanyID, `name = "Customer"`))
	cli.Apply()
	id := cli.Output("id")

	// A new project of the same name must not be taken for the replacement of a tainted one.
	cli.Write("namesake.tf", block("envai_project", "namesake", fmt.Sprintf("company_id = %q", own.CompanyID), `name = "Customer"`))
	cli.Must("plan", "-refresh=false").Expect(t, 0, "1 to add")
	cli.Remove("namesake.tf")

	env.Sandbox.SetMember(own.CompanyID, own.Email, "user")
	cli.Run("apply", "-refresh-only", "-auto-approve").Expect(t, 1, "is not an admin of its company")
	cli.Write("main.tf", "") // Each is now read on its own, and not after the project.
	cli.Run("plan").Expect(t, 1, "Cannot read spend limit", "Cannot read project member")

	env.Sandbox.SetMember(own.CompanyID, own.Email, "admin")
	env.Sandbox.DeleteProject(id)
	cli.Write("main.tf", customerProject(own.CompanyID, `name = "Customer"`))
	cli.Apply().Expect(t, 0, `Drift in project "Customer": deleted outside Terraform`, "4 added, 0 changed, 0 destroyed")
}

func TestAccACapThatWasNeverMadeDoesNotBlockADestroy(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{Quirks: sandbox.Quirks{BillingDisabled: true}})
	cli, company := env.Terraform(t), env.Sandbox.Credentials.CompanyID
	env.Sandbox.SetMember(company, "ada@example.com", "user")
	cli.Write("main.tf", customerProject(company, `name = "Customer"`))
	cli.Run("apply", "-auto-approve").Expect(t, 1, "Billing is switched off")
	cli.Write("main.tf", customerProject(company, `name = "Customer"`, "deletion_protection = false"))
	cli.Run("apply", "-auto-approve").Expect(t, 1, "Billing is switched off")
	cli.Must("destroy", "-auto-approve")
	expectSame(t, 1, len(require.OK(env.API.ListProjects(t.Context(), company))(t)))
}

func TestAccAProjectThatCannotBeDeletedKeepsItsCap(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{}, func(env *acctest.Env) string {
		env.Sandbox.SetMember(env.Sandbox.Credentials.CompanyID, "ada@example.com", "user")
		return customerProject(env.Sandbox.Credentials.CompanyID, `name = "Customer"`, "deletion_protection = false")
	})
	ctx, id := t.Context(), cli.Output("id")
	api := require.OK(env.API.ForProject(ctx, id))(t)
	workspace, team := newWorkspaceAndTeam(t, api)
	cron := env.Sandbox.AddCron(require.OK(api.CreateChat(ctx, workspace, team))(t).ID, "Check.")

	cli.Run("destroy", "-auto-approve").Expect(t, 1, `Deleting project "Customer" will probably fail`, cron, "has set it again")
	expectSame(t, envaiclient.SpendLimit{Amount: new("5")}, require.OK(env.API.GetProjectSpendLimit(ctx, id))(t).SpendLimit)
}

func TestAccTheProvidersOwnProjectIsNotDeleted(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli, own := env.Terraform(t), env.Sandbox.Credentials
	configure := func(lines ...string) {
		cli.Write("main.tf", block("envai_project", "own", append(lines, fmt.Sprintf("company_id = %q", own.CompanyID), `name = "Sandbox"`)...))
	}
	configure()
	cli.Must("import", "envai_project.own", own.ProjectID)
	cli.Settled() // Protection is on after an import, as it is by default.
	configure("deletion_protection = false")
	cli.Apply()
	cli.Run("plan", "-destroy").Expect(t, 1, "own api_key belongs to this project")

	for i := range 100 {
		env.Sandbox.AddProject(own.CompanyID, fmt.Sprint("Other ", i))
	}
	cli.Write("provider.tf", `provider "envai" {}`)
	cli.Write("all.tfquery.hcl", "list \"envai_project\" \"all\" {\nprovider = envai\nlimit = 1000\n}")
	cli.Must("query").Expect(t, 0, own.ProjectID, "Other 0", "Other 99")

	delete(cli.Env, "ENVAI_API_KEY")
	cli.Must("destroy", "-auto-approve")
	expectSame(t, 100, len(require.OK(env.API.ListProjects(t.Context(), own.CompanyID))(t)))
}
