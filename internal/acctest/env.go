// Package acctest is what the acceptance tests share: a server to test
// against, and real CLIs to drive. It serves the provider in-process, so use
// it from external test packages.
//
// Tests need TF_ACC=1. With ENVAI_TEST_LIVE=1 those that get their server from
// Any or EachServer run against ENVAI_BASE_URL, and the rest are skipped.
package acctest

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/provider"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// Env is one test's server.
type Env struct {
	// Sandbox is nil when the server is a live one.
	Sandbox *sandbox.Server
	// API makes outside edits and reads what the server holds. A sandbox does
	// not delay, fail or log its requests.
	API *envaiclient.Client

	prefix     string
	generation envaiclient.Generation
	// variables configure the provider in a CLI's environment.
	variables map[string]string
}

// New starts a sandbox that lasts as long as the test. A live run skips the test.
func New(t testing.TB, options sandbox.Options) *Env {
	t.Helper()
	begin(t)
	if isLive() {
		t.Skip("needs the sandbox's controls")
	}
	server, err := sandbox.Start(options)
	require.NoError(t, err)
	t.Cleanup(server.Close)

	env := connect(t, server.QuietURL, server.Credentials)
	env.Sandbox = server
	env.variables["ENVAI_BASE_URL"] = server.URL
	delete(env.variables, "ENVAI_PROJECT_ID") // as most users do, leave it to the key
	return env
}

func connect(t testing.TB, baseURL string, credentials sandbox.Credentials) *Env {
	t.Helper()
	api, err := envaiclient.New(envaiclient.Config{
		BaseURL: baseURL, APIKey: credentials.APIKey, ProjectID: credentials.ProjectID,
		Email: credentials.Email, Password: credentials.Password,
		AllowHTTP: allowsHTTP(), MaxRetries: envaiclient.DefaultMaxRetries,
	})
	require.NoError(t, err)
	t.Cleanup(func() { _ = api.Close(context.Background()) }) // a test may have ended the session itself
	generation, err := api.Generation(t.Context())
	require.NoError(t, err)
	return &Env{API: api, prefix: newPrefix(), generation: generation, variables: map[string]string{
		"ENVAI_BASE_URL":   baseURL,
		"ENVAI_API_KEY":    credentials.APIKey,
		"ENVAI_PROJECT_ID": credentials.ProjectID,
		"ENVAI_EMAIL":      credentials.Email,
		"ENVAI_PASSWORD":   credentials.Password,
	}}
}

// EachSandbox runs test on both generations, with the quirks off and on, in parallel.
func EachSandbox(t *testing.T, test func(*testing.T, *Env)) {
	t.Helper()
	for _, generation := range []sandbox.Generation{sandbox.Current, sandbox.Older} {
		for name, quirks := range map[string]sandbox.Quirks{"plain": {}, "quirks": sandbox.AllQuirks()} {
			t.Run(generation.String()+"_"+name, func(t *testing.T) {
				t.Parallel()
				test(t, New(t, sandbox.Options{Generation: generation, Quirks: quirks}))
			})
		}
	}
}

// Current reports whether the server is of the current generation.
func (e *Env) Current() bool { return e.generation == envaiclient.Current }

// ManagesKeys is false on a current live server for which no login was given.
func (e *Env) ManagesKeys() bool { return !e.Current() || e.variables["ENVAI_EMAIL"] != "" }

// Name prefixes a name so that no other test has it and the sweeper knows it.
// The prefix is valid in a tool's name.
func (e *Env) Name(name string) string { return e.prefix + name }

// Provider returns a provider block for this server, with extra lines of HCL.
// An argument among them replaces the block's own.
func (e *Env) Provider(extra ...string) string {
	lines := slices.Clone(extra)
	add := func(argument, value string) {
		if !regexp.MustCompile(`(?m)^\s*` + argument + `\s*=`).MatchString(strings.Join(extra, "\n")) {
			lines = append(lines, argument+" = "+value)
		}
	}
	// Live credentials stay in the environment, out of files and failure messages.
	if e.Sandbox != nil {
		credentials := e.Sandbox.Credentials
		add("base_url", fmt.Sprintf("%q", e.Sandbox.URL))
		add("api_key", fmt.Sprintf("%q", credentials.APIKey))
		if credentials.Email != "" {
			add("login", fmt.Sprintf("{ email = %q, password = %q }", credentials.Email, credentials.Password))
		}
	}
	return "provider \"envai\" {\n  " + strings.Join(lines, "\n  ") + "\n}\n"
}

// Test runs a terraform-plugin-testing case on Terraform. A step's
// configuration gets the default provider block unless it has one.
func (e *Env) Test(t *testing.T, c resource.TestCase) {
	t.Helper()
	need(t, findTerraform)
	c.ProtoV6ProviderFactories = map[string]func() (tfprotov6.ProviderServer, error){
		// Each command gets a new provider, as it would get a new process.
		"envai": func() (tfprotov6.ProviderServer, error) { //nolint:unparam // the library fixes the signature
			p := provider.New("test")
			t.Cleanup(func() { p.Close(context.Background()) })
			return p.Server(), nil
		},
	}
	c.Steps = slices.Clone(c.Steps)
	for i, step := range c.Steps {
		if step.Config != "" && !step.Query && !strings.Contains(step.Config, `provider "envai"`) {
			c.Steps[i].Config = e.Provider() + step.Config
		}
	}
	resource.Test(t, c)
}

// Check adapts a check of the server, which needs no state, to a test step.
func Check(check func() error) resource.TestCheckFunc {
	return func(*terraform.State) error { return check() }
}
