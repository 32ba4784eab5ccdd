package resources_test

import (
	"fmt"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccARenamedBlockNeitherLiftsACapNorRemovesAPerson(t *testing.T) {
	t.Parallel()
	config := func(label string) func(*acctest.Env) string {
		return func(env *acctest.Env) string {
			return block("envai_spend_limit", label, fmt.Sprintf("project_id = %q", env.Sandbox.Credentials.ProjectID), "amount_eur = 5") +
				companyMemberBlock(env, label, "ada@example.com", "user")
		}
	}
	env, cli := applied(t, sandbox.Options{}, config("old"))
	cli.Write("main.tf", config("new")(env))
	refusals := []string{"both destroys and creates spend limit", "both destroys and creates company member", "`moved` block"}
	cli.Run("plan").Expect(t, 1, refusals...)
	cli.Env["ENVAI_EMAIL"], cli.Env["ENVAI_PASSWORD"] = "", ""
	cli.Run("plan", "-parallelism=1").Expect(t, 1, refusals...)
}

func TestAccAReorderedListRemovesNobody(t *testing.T) {
	t.Parallel()
	config := func(names string) func(*acctest.Env) string {
		return func(env *acctest.Env) string {
			return block("envai_company_member", "people", "count = length("+names+")", `email = "${`+names+`[count.index]}@example.com"`,
				fmt.Sprintf("company_id = %q", env.Sandbox.Credentials.CompanyID), `role = "user"`)
		}
	}
	env, cli := applied(t, sandbox.Options{}, config(`["b", "c"]`))
	for _, names := range []string{`["C", "b"]`, `["a", "b", "c"]`, `["c"]`} {
		cli.Write("main.tf", config(names)(env))
		cli.Run("plan").Expect(t, 1, "both destroys and creates company member")
	}
	cli.Write("main.tf", config(`["b", "d"]`)(env))
	cli.Must("taint", "envai_company_member.people[0]")
	cli.Apply().Expect(t, 0, "2 added, 0 changed, 2 destroyed")
}

func TestAccARenamedKeyBlockDropsNoLimit(t *testing.T) {
	t.Parallel()
	env, cli := applied(t, sandbox.Options{}, keyConfig())
	name := fmt.Sprintf("name = %q", env.Name("k"))
	setKeyLimit(t, env, onlyLiveKey(t, env), "7")
	cli.Write("main.tf", block("envai_api_key", "new", name))
	cli.Run("plan").Expect(t, 1, "would drop its spend limit", `amount_eur = "7"`, "`moved` block")

	cli.Write("main.tf", block("envai_api_key", "new", name, limitBlock("amount_eur = 7")))
	cli.Apply()
	expectSame(t, "7", keyLimit(t, env, onlyLiveKey(t, env)))
}
