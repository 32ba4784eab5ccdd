package resources_test

import (
	"strings"
	"testing"
	"time"

	"terraform-provider-envai/internal/sandbox"
)

const directoryAddress = "envai_workspace_directory.docs"

func TestAccDirectoryLeavesAFileToAgents(t *testing.T) {
	t.Parallel()
	site := directorySiteOn(t, sandbox.Options{})
	site.Apply()
	site.putFile("/docs/a.md", "what an agent learned")

	site.Write("main.tf", directoryBlock("docs", `exclude = ["a.md"]`)+`
resource "envai_workspace_file" "notes" {
  workspace_id    = local.workspace
  path            = "/docs/a.md"
  initial_content = "text of a"
}`)
	site.tryApply().Expect(t, 1, "both keeps and destroys", "/docs/a.md", "terraform state rm")

	site.Must("state", "rm", directoryAddress)
	site.Sandbox.ResetRequests()
	site.Apply()
	site.wantWrites("")
	site.wantFiles(map[string]string{"/docs/a.md": "what an agent learned"})
}

func TestAccDirectoryReplacementThatEndsHalfway(t *testing.T) {
	t.Parallel()
	site := directorySiteOn(t, sandbox.Options{})
	site.Apply()

	// A file changes after the plan. The old half stops, and still owns its files.
	site.Write("docs/a.md", "edited\n")
	site.Remove("docs/b.md")
	site.Must("plan", "-replace="+directoryAddress, "-out=saved")
	site.Write("docs/sub/c.md", "edited too\n")
	site.Sandbox.ResetRequests()
	site.Run("apply", "saved").Expect(t, 1, "changed after this plan was made")
	site.wantWrites("")

	// A dependency is created between the two halves, and fails.
	site.Write("main.tf", directoryBlock("docs", "depends_on = [terraform_data.between]")+`
resource "terraform_data" "between" {
  provisioner "local-exec" { command = "exit 1" }
}`)
	site.Run("apply", "-auto-approve", "-replace="+directoryAddress).Expect(t, 1, "Destruction complete", "local-exec")

	site.Write("main.tf", directoryBlock("docs"))
	site.Apply()
	site.wantWrites("DELETE PUT PUT")
	site.wantFiles(map[string]string{"/docs/a.md": "edited\n", "/docs/b.md": "", "/docs/sub/c.md": "edited too\n"})
}

func TestAccDirectoryNeverDropsASharedFileUnseen(t *testing.T) {
	t.Parallel()
	site := directorySiteOn(t, sandbox.Options{})
	sub := directoryBlock("sub", `include = ["sub/**"]`, "depends_on = ["+directoryAddress+"]")
	site.Write("main.tf", directoryBlock("docs")+sub)
	site.Apply()
	site.Sandbox.ResetRequests()

	// The apply would not see the other resource, which has no change.
	site.Write("main.tf", directoryBlock("docs", "exclude = [terraform_data.later.output]")+strings.Replace(sub, directoryAddress, "", 1)+`
resource "terraform_data" "later" { input = "sub" }`)
	site.tryApply().Expect(t, 1, "both keeps and destroys", "/docs/sub/c.md")

	site.Must("taint", directoryAddress)
	site.Write("main.tf", directoryBlock("docs", `exclude = ["sub"]`)+sub)
	site.tryApply().Expect(t, 1, "both keeps and destroys", "/docs/sub/c.md")

	// Neither of two tainted directories is taken for the other.
	site.Must("taint", "envai_workspace_directory.sub")
	site.Write("main.tf", directoryBlock("docs")+strings.Replace(sub, directoryAddress, "", 1))
	site.Apply()
	site.wantWrites("")
}

// The plan cannot see the conflict, because the directory's workspace is not known yet.
func TestAccSingleFileIsNotDeletedUnderADirectory(t *testing.T) {
	t.Parallel()
	site := directorySiteOn(t, sandbox.Options{})
	site.Write("main.tf", `
resource "envai_workspace_file" "a" {
  workspace_id = local.workspace
  path         = "/docs/a.md"
  content      = file("docs/a.md")
}`)
	site.Apply()

	site.Write("main.tf", strings.Replace(directoryBlock("docs"), "local.workspace", "terraform_data.later.output", 1)+`
resource "terraform_data" "later" { input = local.workspace }`)
	site.Sandbox.Inject(sandbox.Fault{Method: "DELETE", Path: workspaceFilesRoute, Delay: 2 * time.Second})
	site.Apply()
	site.wantFiles(map[string]string{"/docs/a.md": "text of a\n"})
}
