package provider_test

import (
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"
	"time"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/sandbox"
)

const readTools = `data "envai_tools" "all" {}`

func TestAccEachBadSettingIsNamed(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	for _, c := range []struct{ argument, variable, value, want string }{
		{argument: `base_url = ""`, want: "Invalid base_url"},
		{argument: `base_url = "http://envai.invalid"`, want: "allow_http"},
		{argument: "api_key = \"\"\nlogin = { email = \"\", password = \"\" }", want: "Invalid api_key"},
		{argument: `project_id = "prj_01J5ABCDEFGHJKMNPQRSTVWXYZ"`, want: "Invalid project_id"},
		{argument: `request_timeout = "0s"`, want: "positive duration"},
		{argument: `ca_cert_pem = "not a certificate"`, want: "Invalid ca_cert_pem"},
		{argument: `headers = { Authorization = "Basic x" }`, want: "Invalid headers"},
		{argument: `jwks_url = "keys.json"`, want: "Invalid jwks_url"},
		{variable: "ENVAI_ON_DRIFT", value: "Fail", want: "ENVAI_ON_DRIFT must be"},
		{variable: "ENVAI_ALLOW_HTTP", value: "yes", want: "ENVAI_ALLOW_HTTP, which must be"},
	} {
		cli := env.Terraform(t)
		cli.Write("main.tf", env.Provider(c.argument)+readTools)
		if c.variable != "" {
			cli.Env[c.variable] = c.value
		}
		cli.Run("plan").Expect(t, 1, c.want)
	}
	if sent := env.Sandbox.Requests(); len(sent) > 0 {
		t.Errorf("sent %+v", sent)
	}
}

func TestAccTransportSettingsReachTheWire(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	target, err := url.Parse(env.Sandbox.URL)
	if err != nil {
		t.Fatal(err)
	}
	proxy := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(target))
	defer proxy.Close()
	origin := fmt.Sprintf("base_url = %q", proxy.URL+"/api/v1/")
	trust := fmt.Sprintf("ca_cert_pem = %q", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw}))

	cli := env.Terraform(t)
	cli.Write("main.tf", env.Provider(origin, "max_retries = 0")+readTools)
	cli.Run("plan").Expect(t, 1, "certificate")

	cli.Write("main.tf", env.Provider(origin, trust, `headers = { X-Gate = "open sesame" }`)+readTools)
	cli.Must("plan")
	if got := env.Sandbox.Requests()[0].Header.Get("X-Gate"); got != "open sesame" {
		t.Errorf("X-Gate = %q", got)
	}

	env.Sandbox.ResetRequests()
	env.Sandbox.Inject(sandbox.Fault{Delay: time.Minute})
	cli.Write("main.tf", env.Provider(`request_timeout = "500ms"`, "max_retries = 1")+readTools)
	cli.Run("plan").Expect(t, 1, "500ms")
	if attempts := len(env.Sandbox.Requests()); attempts != 2 {
		t.Errorf("%d attempts, want 2", attempts)
	}
}

func TestAccNothingIsSentWhileTheBlockIsUnknown(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		// The environment has a working address too, which must not stand in for the unknown one.
		cli.Write("main.tf", env.Provider("base_url = terraform_data.server.output")+fmt.Sprintf(`
			resource "terraform_data" "server" { input = %q }
			resource "envai_agent" "a" {
			  name          = "a"
			  mode          = "primary"
			  model         = %q
			  system_prompt = "Work."
			}`, env.Sandbox.URL, sandbox.OrchestratorModel))
		cli.Must("plan").Expect(t, 0, "2 to add")
		if sent := env.Sandbox.Requests(); len(sent) > 0 {
			t.Errorf("sent %+v", sent)
		}

		cli.Apply()
		env.Sandbox.ResetRequests()
		cli.Must("plan", "-replace=terraform_data.server").Expect(t, 0, "were not refreshed", "1 to add, 0 to change, 1 to destroy")
		if sent := env.Sandbox.Requests(); len(sent) > 0 {
			t.Errorf("sent %+v", sent)
		}
	})
}
