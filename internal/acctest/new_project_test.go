package acctest_test

import (
	"slices"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/sandbox"
)

// newProjectSandbox plays the example's turns.
func newProjectSandbox(t *testing.T) sandbox.Options {
	t.Helper()
	turns, err := sandbox.LoadTurns(acctest.Path("examples/new-project/turns.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return sandbox.Options{Turns: turns}
}

func useLoginAlone(env *acctest.Env, cli *acctest.CLI) {
	delete(cli.Env, "ENVAI_API_KEY")
	cli.Env["TF_VAR_company_id"] = env.Sandbox.Credentials.CompanyID
}

// madeProjects checks what each new project holds, and returns their names and limits.
func madeProjects(t *testing.T, env *acctest.Env) (made []string) {
	t.Helper()
	ctx, fatal := t.Context(), func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	projects, err := env.API.ListProjects(ctx, env.Sandbox.Credentials.CompanyID)
	fatal(err)
	for _, project := range projects {
		if project.ID == env.Sandbox.Credentials.ProjectID {
			continue
		}
		limit, err := env.API.GetProjectSpendLimit(ctx, project.ID)
		fatal(err)
		made = append(made, project.Name+" "+rules.CanonicalAmount(*limit.Amount))

		api, err := env.API.ForProject(ctx, project.ID)
		fatal(err)
		agents, err := api.ListAgents(ctx)
		fatal(err)
		keys, err := api.ListAPIKeys(ctx)
		fatal(err)
		usage, err := api.Usage(ctx, envaiclient.UsageFilter{})
		fatal(err)
		keys = slices.DeleteFunc(keys, func(key envaiclient.APIKey) bool { return key.RevokedAt != nil })
		evaluated := slices.ContainsFunc(usage, func(day envaiclient.UsageDay) bool { return day.CompletionCount > 0 })
		if len(agents) != 2 || len(keys) != 1 || keys[0].Name != "application" || !evaluated {
			t.Errorf("%s has %d agents, the live keys %+v and the usage %+v", project.Name, len(agents), keys, usage)
		}
	}
	slices.Sort(made)
	return made
}

func TestAccNewProjectExample(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, newProjectSandbox(t), func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		useLoginAlone(env, cli)
		cli.CopyExample("examples/new-project")
		cli.Apply().Expect(t, 0, "10 added")
		if made := madeProjects(t, env); !slices.Equal(made, []string{"Support 50"}) {
			t.Errorf("made %q", made)
		}
		cli.Settled()

		// The new key is enough for a drift check.
		email, password := cli.Env["ENVAI_EMAIL"], cli.Env["ENVAI_PASSWORD"]
		cli.Env["ENVAI_API_KEY"], cli.Env["ENVAI_EMAIL"], cli.Env["ENVAI_PASSWORD"] = cli.Output("api_key"), "", ""
		cli.Must("plan", "-detailed-exitcode").Expect(t, 0, "cannot be checked without a login")
		cli.Env["ENVAI_API_KEY"], cli.Env["ENVAI_EMAIL"], cli.Env["ENVAI_PASSWORD"] = "", email, password

		cli.Run("destroy", "-auto-approve").Expect(t, 1, "deletion_protection")
		cli.Apply("-var=deletion_protection=false").Expect(t, 0, "0 added, 1 changed")
		cli.Must("destroy", "-auto-approve").Expect(t, 0, "10 destroyed")
		if left := madeProjects(t, env); len(left) > 0 {
			t.Errorf("the destroy left %q", left)
		}
	})
}

func TestAccNewProjectForThreeCustomers(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, newProjectSandbox(t), func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		useLoginAlone(env, cli)
		cli.Env["TF_VAR_deletion_protection"] = "false"
		cli.CopyExample("examples/new-project/customers")
		if result := cli.Apply().Expect(t, 0, "30 added"); result.Contains("Warning") {
			t.Errorf("equal names in three projects give a warning:\n%s", result.Output)
		}
		if made := madeProjects(t, env); !slices.Equal(made, []string{"Acme 50", "Globex 120", "Initech 12.5"}) {
			t.Errorf("made %q", made)
		}
		cli.Must("plan", "-detailed-exitcode")
		cli.Must("destroy", "-auto-approve")
		if left := madeProjects(t, env); len(left) > 0 {
			t.Errorf("the destroy left %q", left)
		}
	})
}
