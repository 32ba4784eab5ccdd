package resilience

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccRunGivesUpTogetherInAnOutage(t *testing.T) {
	t.Parallel()
	const files = 200
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	cli.Write("main.tf", fmt.Sprintf(`
provider "envai" { max_retries = 1 } # a shorter wait than the default
resource "envai_workspace" "main" { name = "main" }
resource "envai_workspace_file" "many" {
  count        = %d
  workspace_id = envai_workspace.main.id
  path         = "/${count.index}.md"
  content      = "Text."
}`, files))

	expectGivenUp := func(method string, args ...string) {
		t.Helper()
		env.Sandbox.Inject(sandbox.Fault{Method: method, Path: "/workspaces/*/files", Status: http.StatusServiceUnavailable})
		defer env.Sandbox.ClearFaults()
		env.Sandbox.ResetRequests()
		output := strings.Join(strings.Fields(cli.Run(args...).Expect(t, 1).Output), " ")
		requests, explained, short := len(env.Sandbox.Requests()), strings.Count(output, "Run again when the server is back"), strings.Count(output, "gave up, because")
		t.Logf("%s: %d requests, %d short errors", args[0], requests, short)
		// The writes that were in flight each say that they may have run.
		if requests > 100 || explained != 1 || short < files-20 {
			t.Errorf("%s: %d requests, %d explanations and %d short errors:\n%.4000s", args[0], requests, explained, short, output)
		}
	}
	expectGivenUp(http.MethodPost, "apply", "-auto-approve")
	expectGivenUp("", "apply", "-auto-approve")
	cli.Apply()
	expectGivenUp("", "plan")
}
