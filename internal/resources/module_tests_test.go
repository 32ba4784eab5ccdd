package resources_test

import (
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/sandbox"
)

// With a provider block in the test file, Terraform keeps one provider process for every plan and apply.
func TestAccTerraformTestTearsDownWhatItsRunsMade(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		cli.Write("pages/a.md", "A")
		cli.Write("pages/b.md", "B")
		cli.Write("main.tf", `variable "include" { default = "*" }`+"\n"+
			agentBlock("a", env.Name("a"), "primary")+
			block("envai_workspace", "w", `name = "`+env.Name("w")+`"`)+
			block("envai_workspace_directory", "d", "workspace_id = envai_workspace.w.id", `path = "/pages"`, `source_dir = "pages"`, "include = [var.include]"))
		cli.Write("main.tftest.hcl", `
			provider "envai" {}
			run "create" {}
			run "drop_a_file" {
			  variables { include = "a.md" }
			}
			run "no_change" {
			  variables { include = "a.md" }
			}`)
		cli.Must("test").Expect(t, 0, "3 passed")
		expectNothingLeft(t, env)
	})
}
