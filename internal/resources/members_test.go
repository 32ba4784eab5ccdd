package resources_test

import (
	"fmt"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

const failOnDriftProvider = `provider "envai" { on_drift = "fail" }` + "\n"

func companyMemberBlock(env *acctest.Env, label, email, role string) string {
	return block("envai_company_member", label, fmt.Sprintf("company_id = %q\nemail = %q\nrole = %q", env.Sandbox.Credentials.CompanyID, email, role))
}

// projectMemberBlock takes the address as an expression.
func projectMemberBlock(env *acctest.Env, label, email string) string {
	return block("envai_project_member", label, fmt.Sprintf("project_id = %q\nemail = %s", env.Sandbox.Credentials.ProjectID, email))
}

// expectPeople compares the company's invitations, its other members and the project's members, in any order.
func expectPeople(t *testing.T, env *acctest.Env, want ...string) {
	t.Helper()
	own, got := env.Sandbox.Credentials, []string(nil)
	for _, invitation := range require.OK(env.API.ListInvitations(t.Context(), own.CompanyID))(t) {
		got = append(got, invitation.Status+" "+invitation.Email+" "+invitation.Role)
	}
	for _, member := range require.OK(env.API.ListCompanyMembers(t.Context(), own.CompanyID))(t) {
		if member.UserID != own.UserID {
			got = append(got, "member "+member.Email+" "+member.Role)
		}
	}
	for _, member := range require.OK(env.API.ListProjectMembers(t.Context(), own.ProjectID))(t) {
		got = append(got, "assigned "+member.Email)
	}
	expectSame(t, want, got)
}

func TestAccAPersonFromInvitationToRemoval(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{Quirks: sandbox.AllQuirks()}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		configure := func(email, role string) {
			cli.Write("main.tf", failOnDriftProvider+companyMemberBlock(env, "ada", email, role)+
				projectMemberBlock(env, "ada", "envai_company_member.ada.email"))
		}
		configure("Ada@Example.com", "admin")
		cli.Apply()
		cli.Settled()

		configure("ada@example.COM", "user")
		cli.Apply().Expect(t, 0, "0 added, 1 changed, 0 destroyed")
		expectPeople(t, env, "revoked ada@example.com admin", "pending ada@example.com user")

		env.Sandbox.ExpireInvitations() // With the quirks, only the date shows it.
		cli.Apply().Expect(t, 0, "2 added, 0 changed, 0 destroyed")
		history := []string{"revoked ada@example.com admin", "revoked ada@example.com user", "accepted ada@example.com user"}

		require.OK(env.Sandbox.AcceptInvitation("ada@example.com"))(t)
		cli.Apply().Expect(t, 0, `"pending" -> "active"`, "0 added, 1 changed, 0 destroyed")
		expectPeople(t, env, append(history, "member ada@example.com user", "assigned ada@example.com")...)
		cli.Settled()

		configure("ada@example.com", "admin")
		cli.Apply().Expect(t, 0, "0 added, 1 changed, 0 destroyed")
		expectPeople(t, env, append(history, "member ada@example.com admin", "assigned ada@example.com")...)

		env.Sandbox.SetMember(env.Sandbox.Credentials.CompanyID, "ada@example.com", "user")
		cli.Run("plan").Expect(t, 1, `Drift in company member "ada@example.COM": role`)
		env.Sandbox.SetMember(env.Sandbox.Credentials.CompanyID, "ada@example.com", "admin")

		cli.Must("destroy", "-auto-approve").Expect(t, 0, `API keys that "ada@example.com" made still work`)
		expectPeople(t, env, history...)
	})
}

func TestAccPeopleAreImportedAndNeverAdopted(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli, own := env.Terraform(t), env.Sandbox.Credentials
	for i := range 100 { // The managed member is on the second page.
		env.Sandbox.SetMember(own.CompanyID, fmt.Sprintf("other%d@example.com", i), "user")
		env.Sandbox.Assign(own.ProjectID, fmt.Sprintf("other%d@example.com", i))
	}
	env.Sandbox.SetMember(own.CompanyID, "ada@example.com", "user")
	env.Sandbox.Assign(own.ProjectID, "ada@example.com")
	ada := companyMemberBlock(env, "ada", "Ada@example.com", "user") + projectMemberBlock(env, "ada", `"ADA@example.com"`)

	cli.Write("main.tf", ada+projectMemberBlock(env, "stranger", `"stranger@example.com"`))
	cli.Run("apply", "-auto-approve").Expect(t, 1,
		"already a member", `id = "`+own.CompanyID+`:ada@example.com"`, "already assigned", `id = "`+own.ProjectID+`:ada@example.com"`,
		"stranger@example.com is neither a member")
	expectSame(t, 0, len(writes(env)))

	cli.Write("main.tf", ada+companyMemberBlock(env, "me", own.Email, "admin"))
	cli.Write("import.tf", fmt.Sprintf(`
import {
  to = envai_company_member.ada
  id = "%[1]s:ADA@example.com"
}
import {
  to       = envai_project_member.ada
  identity = { project_id = %[2]q, email = "Ada@example.com" }
}
import {
  to = envai_company_member.me
  id = "%[1]s:%[3]s"
}`, own.CompanyID, own.ProjectID, own.Email))
	cli.Apply().Expect(t, 0, "3 imported, 0 added, 0 changed")
	cli.Remove("import.tf")
	env.Sandbox.ResetRequests()
	cli.Must("plan", "-detailed-exitcode")
	expectSame(t, 2, len(env.Sandbox.RequestsTo("GET", "/companies/*/members")))

	const lockedOut = "would be locked out"
	cli.Run("plan", "-destroy").Expect(t, 1, lockedOut)
	cli.Run("plan", "-replace=envai_company_member.me").Expect(t, 1, lockedOut)
	cli.Write("main.tf", ada+companyMemberBlock(env, "me", own.Email, "user"))
	cli.Run("plan").Expect(t, 1, "Cannot demote company member")

	cli.Write("main.tf", ada+companyMemberBlock(env, "me", own.Email, "admin"))
	env.Sandbox.Unassign(own.ProjectID, "ada@example.com")
	cli.Apply().Expect(t, 0, `Drift in project member "ada@example.com": deleted outside Terraform`, "1 added")

	env.Sandbox.SetMember(own.CompanyID, own.Email, "user")
	cli.Run("plan").Expect(t, 1, "Only an admin of the company")
}

func TestAccAnInvitationIsSentOnceAndNeedsItsInviter(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{Quirks: sandbox.Quirks{RepeatedInvitationsAllowed: true}})
	cli, own := env.Terraform(t), env.Sandbox.Credentials
	inviter := env.Sandbox.SetMember(own.CompanyID, "inviter@example.com", "admin")
	cli.Env["ENVAI_EMAIL"], cli.Env["ENVAI_PASSWORD"] = inviter.Email, inviter.Password
	env.Sandbox.Inject(
		sandbox.Fault{Method: "POST", Path: "/companies/*/invitations", AfterWrite: true, Effect: sandbox.Drop},
		sandbox.Fault{Method: "DELETE", Path: "/companies/*/invitations/*", AfterWrite: true, Effect: sandbox.Drop},
	)
	// The project member does not refer to the invitation, so Terraform may reach it first.
	assignment := projectMemberBlock(env, "ada", `"ada@example.com"`)
	cli.Write("main.tf", companyMemberBlock(env, "ada", "ada@example.com", "admin")+assignment)
	cli.Apply()
	cli.Write("main.tf", companyMemberBlock(env, "ada", "ada@example.com", "user")+assignment)
	cli.Apply()

	env.Sandbox.RemoveMember(own.CompanyID, inviter.Email)
	cli.Env["ENVAI_EMAIL"], cli.Env["ENVAI_PASSWORD"] = own.Email, own.Password
	cli.Must("plan", "-detailed-exitcode").Expect(t, 0, `The invitation of "ada@example.com" probably no longer works`)
	cli.Apply("-replace=envai_company_member.ada")
	expectPeople(t, env, "revoked ada@example.com admin", "revoked ada@example.com user", "pending ada@example.com user")
}
