package resources_test

import (
	"strings"
	"testing"

	"terraform-provider-envai/internal/sandbox"
)

// later returns a block whose output, terraform_data.later.output, is known only after apply.
func later(value string) string {
	return block("terraform_data", "later", `input = "`+value+`"`)
}

func TestAccTwoOwnersOfAFileMustAgree(t *testing.T) {
	t.Parallel()
	const refusal = "Two resources manage"
	site := directorySiteOn(t, sandbox.Options{})
	site.Write("more/a.md", "text of a\n")
	both := directoryBlock("docs") + directoryBlock("more", `source_dir = "more"`, "depends_on = ["+directoryAddress+"]")
	site.Write("main.tf", both)
	site.Apply()

	site.Write("main.tf", both+fileBlock("notes", "/docs/b.md", `initial_content = "text of b"`))
	site.Run("plan").Expect(t, 1, refusal, "/docs/b.md")

	site.Write("main.tf", both)
	site.Write("more/a.md", "other text\n")
	site.Run("plan").Expect(t, 1, refusal, "/docs/a.md")

	// A directory whose files are unknown may still want the file that the other one drops.
	site.Remove("more/a.md")
	site.Write("more/m.md", "more\n")
	site.Write("main.tf", later("docs")+strings.Replace(both, `source_dir = "docs"`, "source_dir = terraform_data.later.output", 1))
	site.Run("plan").Expect(t, 1, "both keeps and destroys", "/docs/a.md", "cannot show the files")
}

func TestAccReplacementChecksItsDestinationFirst(t *testing.T) {
	t.Parallel()
	const typo = `"wsp_01JZ8Q4M7T2V5X9B3D6F0H1K4N"`
	site := directorySiteOn(t, sandbox.Options{})
	delete(site.CLI.Env, "ENVAI_EMAIL") // A login would look for the workspace's project.
	delete(site.CLI.Env, "ENVAI_PASSWORD")
	others := fileBlock("one", "/one.md", `content = "One."`) + block("envai_wiki_source", "one", "workspace_id = local.workspace", `source = "docs/a.md"`)
	site.Write("others.tf", others)
	site.Apply()
	site.putFile("/taken/a.md", "theirs")
	site.putFile("/file", "theirs")
	site.Sandbox.ResetRequests()

	site.Write("main.tf", directoryBlock("docs", `path = "/taken"`))
	site.tryApply().Expect(t, 1, `Cannot replace directory "/docs"`, `"a.md": a file with other text`)
	site.Write("main.tf", directoryBlock("docs", `path = "/file/below"`))
	site.tryApply().Expect(t, 1, `"/file": a file is where a directory must be`)
	site.Write("main.tf", later("typo")+directoryBlock("docs", `path = "/new"`, "source_dir = terraform_data.later.output"))
	site.tryApply().Expect(t, 1, "while its files are not known", "-target")

	site.Write("main.tf", strings.ReplaceAll(directoryBlock("docs"), "local.workspace", typo))
	site.Write("others.tf", strings.ReplaceAll(others, "local.workspace", typo))
	if result := site.tryApply().Expect(t, 1); strings.Count(result.Output, "Error: Cannot replace") != 3 {
		t.Errorf("each of the three resources must be refused:\n%s", result.Output)
	}
	site.wantWrites("")
}

// The plan cannot see the conflict, because the file's path is not known yet.
func TestAccDirectoryDoesNotDeleteAFileThatWasTakenOver(t *testing.T) {
	t.Parallel()
	site := directorySiteOn(t, sandbox.Options{})
	// The update of this block puts the directory's delete after the file's create.
	after := func(address string) string { return block("terraform_data", "after", "input = "+address+".id") }
	site.Write("main.tf", directoryBlock("docs", "lifecycle { create_before_destroy = true }")+after(directoryAddress))
	site.Apply()

	site.Write("main.tf", later("/docs/a.md")+after("envai_workspace_file.a")+
		block("envai_workspace_file", "a", "workspace_id = local.workspace", "path = terraform_data.later.output", `initial_content = "Start."`))
	site.Apply()
	site.wantFiles(map[string]string{"/docs/a.md": "text of a\n", "/docs/b.md": ""})
}

func TestAccDirectoriesThatTradePlaces(t *testing.T) {
	t.Parallel()
	site := directorySiteOn(t, sandbox.Options{})
	site.Write("more/a.md", "more\n")
	configure := func(docsPath, morePath string) {
		site.Write("main.tf", directoryBlock("docs", `path = "`+docsPath+`"`)+directoryBlock("more", `path = "`+morePath+`"`, `source_dir = "more"`))
	}
	configure("/x", "/y")
	site.Apply()

	site.putFile("/x/b.md", "an agent's edit")
	configure("/z", "/y")
	site.Must("plan").Expect(t, 0, `Drift in directory "/x": b.md`)

	configure("/y", "/x")
	site.Run("plan").Expect(t, 1, "swap their source_dir", "for_each")
	site.Write("main.tf", directoryBlock("docs", `path = "/x"`, `source_dir = "more"`)+directoryBlock("more", `path = "/y"`))
	site.Apply()
	site.wantFiles(map[string]string{"/x/a.md": "more\n", "/x/b.md": "", "/y/a.md": "text of a\n"})
}

func TestAccRefusedApplyKeepsTheBaseOfDrift(t *testing.T) {
	t.Parallel()
	site := directorySiteOn(t, sandbox.Options{})
	site.Apply()
	site.putFile("/docs/a.md", "first edit\n")
	site.putFile("/docs/b.md", "only edit\n")
	site.Must("plan", "-out=saved")
	site.putFile("/docs/a.md", "second edit\n")
	site.Run("apply", "saved").Expect(t, 1, "changed on the server after this plan was made")
	site.Must("plan").Expect(t, 0, `Drift in directory "/docs": a.md, b.md`)
}
