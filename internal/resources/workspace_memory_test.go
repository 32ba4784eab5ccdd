package resources_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

const (
	memoryAddress = "envai_workspace_file.memory"
	discardsNotes = "This plan would discard the memory"
	remembered    = "Be brief.\nThey prefer tea."
)

func fileBlock(label, path string, arguments ...string) string {
	return block("envai_workspace_file", label, append(arguments, "workspace_id = local.workspace", fmt.Sprintf("path = %q", path))...)
}

func (s *contentSite) configureMemory(arguments ...string) {
	s.Write("main.tf", fileBlock("memory", "/MEMORY.md", arguments...))
}

func TestAccMemoryStopsEveryPlanThatDiscardsIt(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{Quirks: sandbox.Quirks{TrimFileContent: true}}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		site := newContentSite(t, env, cli)
		advice := "ENVAI_FORCE_DESTROY=" + site.workspace
		site.configureMemory(`content = "Be brief.\n"`)
		site.Apply()
		site.putFile("/MEMORY.md", remembered)
		site.tryApply().Expect(t, 1, discardsNotes, "change content to initial_content", advice)

		// This apply puts the agent's text in the state, where it must not pass for Terraform's own.
		site.configureMemory(`content = "Be brief.\n"`, "lifecycle { ignore_changes = [content] }")
		site.Apply()
		site.tryDestroy().Expect(t, 1, discardsNotes, "terraform state rm", advice)
		site.Run("plan", "-replace="+memoryAddress, "-refresh=false").Expect(t, 1, discardsNotes)
		site.Must("taint", memoryAddress)
		site.Run("plan").Expect(t, 1, discardsNotes, "terraform untaint")
		site.Must("untaint", memoryAddress)
		site.wantFiles(map[string]string{"/MEMORY.md": remembered})

		site.putFile("/MEMORY.md", remembered+" No milk.")
		site.configureMemory(`content = "Be brief.\n"`)
		site.CLI.Env["ENVAI_ON_DRIFT"], site.CLI.Env["ENVAI_FORCE_DESTROY"] = "fail", site.workspace
		site.Apply().Expect(t, 0, "the apply discards it")
		site.wantFiles(map[string]string{"/MEMORY.md": "Be brief."})

		delete(site.CLI.Env, "ENVAI_FORCE_DESTROY")
		site.tryDestroy().Expect(t, 0)
		site.wantFiles(map[string]string{"/MEMORY.md": ""})
	})
}

func TestAccMemoryWrittenAfterThePlan(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{})
	site.configureMemory(`content = "Be brief."`)
	site.Apply()
	site.Must("taint", memoryAddress)
	site.Must("plan", "-out=plan")
	site.putFile("/MEMORY.md", remembered)
	site.Run("apply", "plan").Expect(t, 1, `Cannot delete file "/MEMORY.md"`)

	// A new path hides from the plan which file the tainted resource had.
	site.Write("main.tf", fileBlock("memory", "/other.md", `content = "Be brief."`))
	site.tryApply().Expect(t, 1, "text that Terraform did not write", "ENVAI_FORCE_DESTROY="+site.workspace)
	site.wantFiles(map[string]string{"/MEMORY.md": remembered})
}

func TestAccMemoryInOldStateAndAfterImport(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{})
	site.configureMemory(`content = "Be brief."`)
	site.Apply()

	var state map[string]any
	require.NoError(t, json.Unmarshal([]byte(site.Read("terraform.tfstate")), &state))
	instance := state["resources"].([]any)[0].(map[string]any)["instances"].([]any)[0].(map[string]any)
	instance["schema_version"] = 0
	delete(instance["attributes"].(map[string]any), "written_sha256")
	delete(instance["attributes"].(map[string]any), "initial_content")
	site.Write("terraform.tfstate", string(require.OK(json.Marshal(state))(t)))
	site.Settled()
	// Under ignore_changes, that state's text may be the agents'.
	site.Run("plan", "-destroy").Expect(t, 1, discardsNotes, "no record of having written")
	site.configureMemory(`initial_content = "Be brief."`)
	site.Apply()
	site.Must("plan", "-destroy")
	site.configureMemory(`content = "Be brief."`)
	site.putFile("/MEMORY.md", remembered)

	site.Remove("terraform.tfstate")
	site.Must("import", memoryAddress, site.workspace+":/MEMORY.md")
	site.Run("plan").Expect(t, 1, discardsNotes)

	site.CLI.Env["ENVAI_REPORT_ONLY"] = "1"
	site.Run("plan").Expect(t, 0, discardsNotes)
}

func TestAccInitialContent(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{Quirks: sandbox.AllQuirks()})
	site.CLI.Env["ENVAI_ON_DRIFT"] = "fail"
	configure := func(argument string) {
		site.Write("main.tf", fileBlock("memory", "/MEMORY.md", argument)+fileBlock("kept", "/kept.md", argument)+
			fileBlock("changed", "/changed.md", argument)+fileBlock("theirs", "/theirs.md", argument))
	}
	applyWithoutWrites := func() acctest.Result {
		t.Helper()
		site.Sandbox.ResetRequests()
		result := site.Apply()
		require.Equal(t, 0, len(writes(site.Env)))
		return result
	}

	site.putFile("/theirs.md", "Theirs.")
	configure(`initial_content = "Start.\n"`)
	site.Apply()
	site.wantFiles(map[string]string{"/MEMORY.md": "Start.", "/kept.md": "Start.", "/changed.md": "Start."})

	files := map[string]string{"/MEMORY.md": remembered, "/kept.md": "Start.", "/changed.md": "Notes.", "/theirs.md": "Theirs."}
	site.putFile("/MEMORY.md", remembered)
	site.putFile("/changed.md", "Notes.")
	site.Settled()

	// The plan cannot show what the files hold, so this apply leaves them as they are.
	configure(`content = "Start.\n"`)
	applyWithoutWrites().Expect(t, 0, "0 added, 4 changed", `"/changed.md" was not written`)
	site.Run("plan").Expect(t, 1, discardsNotes, `Drift in file "/changed.md"`)
	configure(`initial_content = "Another start."`)
	applyWithoutWrites()
	site.wantFiles(files)

	require.NoError(t, site.API.DeleteFile(t.Context(), site.workspace, "/kept.md", false))
	site.Apply().Expect(t, 0, "1 added, 0 changed")
	site.wantFiles(map[string]string{"/kept.md": "Another start."})

	site.tryDestroy().Expect(t, 0, "4 destroyed", `forgotten file "/MEMORY.md" without deleting it`)
	files["/kept.md"] = ""
	site.wantFiles(files)

	site.reimport(fmt.Sprintf("import {\nto = %s\nid = \"${local.workspace}:/MEMORY.md\"\n}\n", memoryAddress)).Expect(t, 0, "1 imported")
	site.wantFiles(map[string]string{"/MEMORY.md": remembered})
	site.Settled()

	// A renamed block deletes and creates the same file at once.
	site.Write("main.tf", fileBlock("old", "/renamed.md", `initial_content = "Start."`))
	site.Apply()
	site.Write("main.tf", fileBlock("new", "/renamed.md", `initial_content = "Start."`))
	site.Apply()
	site.wantFiles(map[string]string{"/renamed.md": "Start."})

	// A file that nobody has changed takes new text at once.
	site.Write("main.tf", fileBlock("new", "/renamed.md", `content = "Ours."`))
	site.Apply()
	site.wantFiles(map[string]string{"/renamed.md": "Ours."})

	site.Write("main.tf", fileBlock("neither", "/a.md")+fileBlock("both", "/b.md", `content = "x"`, `initial_content = "x"`))
	site.Run("validate").Expect(t, 1, "No attribute specified", "2 attributes specified")
}

// To paste the agents' text into the configuration does not make it Terraform's own.
func TestAccPastedMemoryIsStillGuarded(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{})
	pasted := fmt.Sprintf("content = %q", remembered)
	site.configureMemory(`content = "Be brief."`)
	site.Apply()
	site.putFile("/MEMORY.md", remembered)

	site.configureMemory("initial_" + pasted)
	site.Apply()
	site.configureMemory(pasted)
	site.Apply()
	site.tryDestroy().Expect(t, 1, discardsNotes)
	site.configureMemory("initial_" + pasted)
	site.Apply()
	site.tryDestroy().Expect(t, 0, `forgotten file "/MEMORY.md" without deleting it`)
	site.wantFiles(map[string]string{"/MEMORY.md": remembered})
}

func TestAccAnUnchangedMemoryIsDeletedAfterItsReplacement(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{})
	site.Write("main.tf", fileBlock("memory", "/MEMORY.md", `initial_content = "Be brief."`, createFirst))
	site.Apply()
	site.Apply("-replace=envai_workspace_file.memory")
	site.tryDestroy().Expect(t, 0)
	site.wantFiles(map[string]string{"/MEMORY.md": ""})
}
