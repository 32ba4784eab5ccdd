package adoption_test

import (
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccDriftAndPullReachEveryProject(t *testing.T) {
	t.Parallel()
	env, ctx := acctest.New(t, sandbox.Options{}), t.Context()
	project := env.Sandbox.AddProject(env.Sandbox.Credentials.CompanyID, "Other").ProjectID
	cli := env.Terraform(t)
	writeAll(cli, map[string]string{
		"main.tf": env.Provider() + agentsFrom(map[string]string{"lead": `"Lead."`}) + `
resource "envai_workspace" "far" {
  name       = "far"
  project_id = "` + project + `"
}

resource "envai_workspace_directory" "docs" {
  workspace_id = envai_workspace.far.id
  path         = "/docs"
  source_dir   = "docs"
}`,
		"docs/faq.md": threeLines,
	})
	cli.Apply()

	other := require.OK(env.API.ForProject(ctx, project))(t)
	stray := require.OK(other.CreateAgent(ctx, envaiclient.AgentFields{Name: new("stray"), Mode: new("primary"), SystemPrompt: new("Hello.")}))(t)
	require.OK(other.UpdateFile(ctx, require.OK(other.ListWorkspaces(ctx))(t)[0].ID, "/docs/faq.md", threeLines+"Four.\n"))(t)
	before := snapshot(t, cli)

	cli.EnvaiTF("pull").Expect(t, 0, "-> docs/faq.md")
	expectEdits(t, cli, before, map[string][]string{"docs/faq.md": {"Three.\n", "Three.\nFour.\n"}})
	expectOutput(t, cli.EnvaiTF("drift", "--unmanaged"), 2, `unmanaged: envai_agent "stray" (`+stray.ID+") in "+project+"\n")

	// The provider block still has the login.
	delete(cli.Env, "ENVAI_EMAIL")
	delete(cli.Env, "ENVAI_PASSWORD")
	cli.EnvaiTF("drift", "--unmanaged").Expect(t, 0, project+" was not searched for unmanaged objects")
}

func TestAccPullProjectSettings(t *testing.T) {
	t.Parallel()
	env, ctx := acctest.New(t, sandbox.Options{}), t.Context()
	company, cli := env.Sandbox.Credentials.CompanyID, env.Terraform(t)
	env.Sandbox.SetMember(company, "ada@example.com", "user")
	cli.Write("main.tf", env.Provider()+`
resource "envai_project" "main" {
  company_id  = "`+company+`"
  name        = "Old name"
  description = "Old text"
}
resource "envai_spend_limit" "main" {
  project_id = envai_project.main.id
  amount_eur = 5
  reset      = "day"
}
resource "envai_company_member" "ada" {
  company_id = "`+company+`"
  email = "ada@example.com"
  role  = "user"
}
import {
  to = envai_company_member.ada
  id = "`+company+`:ada@example.com"
}
output "project" { value = envai_project.main.id }
`)
	cli.Apply()

	project := cli.Must("output", "-raw", "project").Stdout
	require.OK(env.API.UpdateProject(ctx, project, envaiclient.ProjectFields{Name: "New name", Description: "New text"}))(t)
	limit := require.OK(env.API.GetProjectSpendLimit(ctx, project))(t).SpendLimit
	limit.Amount, limit.Reset.Unit, limit.Reset.Every = new("7.50"), "week", 2
	require.OK(env.API.SetProjectSpendLimit(ctx, project, limit))(t)
	env.Sandbox.SetMember(company, "ada@example.com", "admin")
	before := snapshot(t, cli)

	cli.EnvaiTF("pull").Expect(t, 0)
	expectEdits(t, cli, before, map[string][]string{"main.tf": {"Old", "New", "= 5", "= 7.5", `"day"`, "\"week\"\n\n  reset_every = 2", `"user"`, `"admin"`}})
	cli.EnvaiTF("drift").Expect(t, 0)
}
