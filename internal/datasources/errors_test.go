package datasources_test

import (
	"fmt"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

const absentULID = "01ARZ3NDEKTSV4RRFFQ69G5FAV"

func TestAccMistakesAreCaughtByValidate(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	cli.Write("main.tf", fmt.Sprintf(`
		data "envai_agent" "neither" {}
		data "envai_team" "both" {
		  id   = "team_%[1]s"
		  name = "forecasting"
		}
		data "envai_tool" "name_as_id" { id = "prices" }
		data "envai_skill" "blank" { name = " " }
		data "envai_workspace_file" "outside" {
		  workspace_id = "wsp_%[1]s"
		  path         = "/../secrets"
		}
		data "envai_completions" "filters" {
		  workspace_id = "wsp_%[1]s"
		  chat_id      = "cht_%[1]s"
		  status       = "cancelled"
		  started_from = "yesterday"
		}
		data "envai_usage" "no_such_day" { from = "2027-02-30" }
		data "envai_usage" "days_91" {
		  from = "2027-01-01"
		  to   = "2027-04-01"
		}
		data "envai_usage" "days_90" {
		  from = "2027-01-01"
		  to   = "2027-03-31"
		}`, absentULID))
	result := cli.Run("validate").Expect(t, 1,
		"No attribute specified when one (and only one)", "2 attributes specified when one (and only one)",
		"not the id of an envai_tool", "empty or only white space", `the server does not accept ".."`, `got: "cancelled"`,
		"Invalid RFC3339", `"2027-02-30" is not a date`, "days_91", "A report covers 1 to 90 days")
	if result.Contains("days_90") || len(env.Sandbox.Requests()) != 0 {
		t.Errorf("validate refused 90 days, or sent %d requests", len(env.Sandbox.Requests()))
	}
}

func TestAccFailedReadsSayWhy(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{Generation: sandbox.Older})
	twin := envaiclient.WorkspaceFields{Name: new("twin")}
	first, second := require.OK(env.API.CreateWorkspace(t.Context(), twin))(t).ID, require.OK(env.API.CreateWorkspace(t.Context(), twin))(t).ID
	env.Sandbox.Inject(sandbox.Fault{Path: "/teams", Effect: sandbox.LoginPage})
	env.Sandbox.Inject(sandbox.Fault{
		Path: "/workspaces/" + second + "/files", Effect: sandbox.RawReply,
		Body: `{"data":{"path":"logo.png","type":"file","size":42,"mime_type":"image/png","content":null}}`,
	})

	cli := env.Terraform(t)
	cli.Write("main.tf", fmt.Sprintf(`
		data "envai_workspace" "ambiguous" { name = "twin" }
		data "envai_agent" "by_name" { name = "nobody" }
		data "envai_agent" "by_id" { id = "agt_%[1]s" }
		data "envai_tool" "by_id" { id = "twl_%[1]s" }
		data "envai_api_key" "by_id" { id = "key_%[1]s" }
		data "envai_workspace_file" "each" {
		  for_each     = toset(["/missing.md", "/wiki"])
		  workspace_id = %[2]q
		  path         = each.key
		}
		data "envai_workspace_file" "binary" {
		  workspace_id = %[3]q
		  path         = "/logo.png"
		}
		data "envai_teams" "behind_a_login_page" {}
		data "envai_skills" "unsupported" {}
		data "envai_usage" "unsupported" {}`, absentULID, first, second))
	cli.Run("plan").Expect(t, 1,
		`Cannot read workspace "twin"`, "2 objects have that name", first, second,
		`Cannot read agent "nobody"`, "no agent has that name", "no agent has that id", "no tool has that id", "no API key has that id",
		"has no such file", `"/wiki" is a directory`, "no text for its 42 bytes",
		"Cannot list teams", "is not Envai's",
		"does not support skills", "does not support usage reports", "older API")
}
