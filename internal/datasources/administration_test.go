package datasources_test

import (
	"fmt"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

const administrationConfig = `
variable "workspace_id" {}

data "envai_current_user" "me" {}
data "envai_companies" "all" {}
data "envai_project" "own" {}
data "envai_spend_limit" "own" {}
data "envai_company" "own" { id = data.envai_project.own.company_id }
data "envai_projects" "all" { company_id = data.envai_company.own.id }
data "envai_company_members" "all" { company_id = data.envai_company.own.id }
data "envai_wallet" "own" { company_id = data.envai_company.own.id }
data "envai_crons" "all" { workspace_id = var.workspace_id }

output "summary" {
  value = join(" ", [
    data.envai_current_user.me.email, data.envai_company.own.name,
    length(data.envai_companies.all.companies), length(data.envai_projects.all.projects), length(data.envai_company_members.all.members),
    data.envai_projects.all.projects[0].name, data.envai_company_members.all.members[0].email,
    data.envai_spend_limit.own.amount_eur, data.envai_spend_limit.own.spent_eur, data.envai_spend_limit.own.remaining_eur,
    data.envai_wallet.own.available_eur, data.envai_crons.all.crons[0].prompt,
  ])
}
`

func TestAccAdministrationDataSources(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{Quirks: sandbox.AllQuirks()}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		server, own := env.Sandbox, env.Sandbox.Credentials
		for i := range 100 { // With the first of each, one more than a page holds.
			server.AddProject(own.CompanyID, fmt.Sprintf("Customer %03d", i))
			server.SetMember(own.CompanyID, fmt.Sprintf("member%03d@example.com", i), "user")
			server.SetMember(server.NewProject().CompanyID, own.Email, "user")
		}
		require.OK(env.API.SetProjectSpendLimit(t.Context(), own.ProjectID, envaiclient.SpendLimit{Amount: new("50")}))(t)
		server.Spend(own.KeyID, "0.1")
		chat := newChat(t, env.API)
		server.AddCron(chat.ID, "Check.")

		cli.Env["TF_VAR_workspace_id"] = chat.WorkspaceID
		cli.Write("main.tf", administrationConfig)
		cli.Must("plan").Expect(t, 0, "owner1@example.com Sandbox 101 101 101 Customer 000 member000@example.com 50 0.1 49.9 999.9 Check.")

		server.SetQuirks(sandbox.Quirks{BillingDisabled: true})
		server.SetMember(own.CompanyID, own.Email, "user")
		server.Assign(own.ProjectID, own.Email)
		cli.Run("plan").Expect(t, 1, "Billing is switched off on this server", "Only an admin of the company can do this")
	})
}
