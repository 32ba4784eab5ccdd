package acctest_test

import (
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccGettingStartedExample(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	delete(cli.Env, "ENVAI_EMAIL")
	delete(cli.Env, "ENVAI_PASSWORD")
	cli.CopyExample("examples/provider")
	cli.Apply()
	if teams, err := env.API.ListTeams(t.Context()); err != nil || len(teams) != 1 {
		t.Errorf("the server holds %+v, %v", teams, err)
	}
}

func TestAccAuthenticationExamples(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})

	first := env.Terraform(t)
	delete(first.Env, "ENVAI_API_KEY")
	first.Env["ENVAI_PROJECT_ID"] = env.Sandbox.Credentials.ProjectID
	first.CopyExample("examples/authentication/first-key")
	first.Apply()

	rotation := env.Terraform(t)
	rotation.Env["ENVAI_API_KEY"] = first.Output("api_key")
	rotation.CopyExample("examples/authentication/rotation")
	rotation.Apply()
	before := rotation.Output("api_key")
	rotation.Apply("-replace=envai_api_key.application")
	after := rotation.Output("api_key")
	if before == after {
		t.Error("the key was not replaced")
	}

	for name, key := range map[string]string{"first": rotation.Env["ENVAI_API_KEY"], "replaced": before, "new": after} {
		client, err := envaiclient.New(envaiclient.Config{BaseURL: env.Sandbox.QuietURL, APIKey: key})
		if err == nil {
			_, err = client.ListAgents(t.Context())
		}
		if err != nil {
			t.Errorf("the %s key does not work: %v", name, err)
		}
	}
}
