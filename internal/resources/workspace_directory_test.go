package resources_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

const workspaceFilesRoute = "/workspaces/*/files"

// directoryBlock returns a resource for the local docs/ at /docs. Extra lines may set those arguments otherwise.
func directoryBlock(name string, extra ...string) string {
	for argument, value := range map[string]string{"path": `"/docs"`, "source_dir": `"docs"`} {
		if !slices.ContainsFunc(extra, func(line string) bool { return strings.HasPrefix(line, argument) }) {
			extra = append(extra, argument+" = "+value)
		}
	}
	return fmt.Sprintf("resource \"envai_workspace_directory\" %q {\nworkspace_id = local.workspace\n%s\n}\n", name, strings.Join(extra, "\n"))
}

// directorySite has docs/a.md, docs/b.md and docs/sub/c.md, and a directory resource for them.
func directorySite(t *testing.T, env *acctest.Env, cli *acctest.CLI, extra ...string) *contentSite {
	t.Helper()
	site := newContentSite(t, env, cli)
	for _, name := range []string{"a", "b", "sub/c"} {
		site.Write("docs/"+name+".md", "text of "+name+"\n")
	}
	site.Write("main.tf", directoryBlock("docs", extra...))
	return site
}

func directorySiteOn(t *testing.T, options sandbox.Options, extra ...string) *contentSite {
	t.Helper()
	env := acctest.New(t, options)
	return directorySite(t, env, env.Terraform(t), extra...)
}

// wantWrites checks the file writes since the last call, as in "DELETE POST POST".
func (s *contentSite) wantWrites(want string) {
	s.t.Helper()
	var methods []string
	for _, request := range s.Sandbox.RequestsTo("", workspaceFilesRoute) {
		if request.Method != http.MethodGet {
			methods = append(methods, request.Method)
		}
	}
	s.Sandbox.ResetRequests()
	slices.Sort(methods)
	require.Equal(s.t, want, strings.Join(methods, " "))
}

func wantNoPhrase(t *testing.T, result acctest.Result, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if result.Contains(phrase) {
			t.Fatalf("the output has %q:\n%s", phrase, result.Output)
		}
	}
}

func TestAccDirectoryLifecycle(t *testing.T) {
	t.Parallel()
	test := func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		site := directorySite(t, env, cli)
		site.Write("docs/.env", "SECRET=1")
		site.Apply()
		site.wantWrites("POST POST POST")
		site.wantFiles(map[string]string{"/docs/a.md": "text of a\n", "/docs/sub/c.md": "text of sub/c\n", "/docs/.env": ""})
		if state := site.Read("terraform.tfstate"); strings.Contains(state, "text of") || !strings.Contains(state, fmt.Sprintf("%x", sha256.Sum256([]byte("text of a\n")))) {
			t.Fatalf("the state must have each file's hash and no text:\n%s", state)
		}

		// An agent's file, another checkout and its line endings are no change.
		site.putFile("/docs/agent.md", "notes")
		require.NoError(t, os.Rename(filepath.Join(site.Dir, "docs"), filepath.Join(site.Dir, "moved")))
		site.Write("moved/a.md", "\ufefftext of a\r\n")
		site.Write("main.tf", directoryBlock("docs", `source_dir = abspath("moved")`))
		site.Settled()

		// A blank line at the end is a change, and a file and a directory swap places.
		site.Write("moved/a.md", "text of a\n\n")
		site.Remove("moved/b.md")
		site.Remove("moved/sub")
		site.Write("moved/b.md/inner.md", "inner")
		site.Write("moved/sub", "was a directory")
		result := site.Apply().Expect(t, 0, `~ "a.md"`, `- "b.md"`, `+ "b.md/inner.md"`, `- "sub/c.md"`, "0 added, 1 changed, 0 destroyed")
		wantNoPhrase(t, result, "Warning")
		site.wantFiles(map[string]string{"/docs/a.md": "text of a\n\n", "/docs/b.md/inner.md": "inner", "/docs/sub": "was a directory"})
		site.Must("plan", "-detailed-exitcode")

		site.tryDestroy().Expect(t, 0)
		site.wantFiles(map[string]string{"/docs/a.md": "", "/docs/sub": "", "/docs/agent.md": "notes"})
	}
	t.Run("terraform on the older API", func(t *testing.T) {
		t.Parallel()
		env := acctest.New(t, sandbox.Options{Generation: sandbox.Older})
		test(t, env, env.Terraform(t))
	})
	t.Run("opentofu with quirks", func(t *testing.T) {
		t.Parallel()
		env := acctest.New(t, sandbox.Options{Quirks: sandbox.AllQuirks()})
		test(t, env, env.OpenTofu(t))
	})
}

func TestAccDirectoryRefusesAtPlan(t *testing.T) {
	t.Parallel()
	site := directorySiteOn(t, sandbox.Options{})
	site.Apply()
	site.Write("docs/logo [1].png", "\x89PNG\x00")
	site.Write("docs/latin.md", "caf\xe9")
	site.Write("docs/long.md", strings.Repeat("line\n", 1001))
	site.Write("docs/a..b.md", "text")
	site.Write("docs/empty.md", " \n")
	site.Write("secret.md", "secret")
	require.NoError(t, os.Symlink("../secret.md", filepath.Join(site.Dir, "docs/link.md")))

	const exclude = `exclude = ["a..b.md", "latin.md", "logo ?1?.png", "long.md"]`
	result := site.Run("plan").Expect(t, 1, "it is binary", "not UTF-8", "1001 lines", "refuses its path", exclude)
	require.Equal(t, 1, strings.Count(result.Output, "Error:"))

	site.Write("main.tf", directoryBlock("docs", exclude))
	site.Apply().Expect(t, 0, "blank files: empty.md", `"link.md": it leads outside`)
	site.wantWrites("POST POST POST")

	site.Write("main.tf", directoryBlock("docs", `source_dir = "dosc"`)+directoryBlock("none", `include = ["*.mb"]`))
	site.Run("plan").Expect(t, 1, `"dosc" does not exist`, "No file is selected")
	site.Write("main.tf", directoryBlock("docs", `path = "/docs/"`, `include = ["[a"]`)+directoryBlock("wiki", `path = "/wiki/raw"`))
	site.Run("validate").Expect(t, 1, "ends with a slash", "not a valid pattern", "only the wiki writes")
}

func TestAccDirectoryDrift(t *testing.T) {
	t.Parallel()
	site := directorySiteOn(t, sandbox.Options{})
	site.Apply()
	site.putFile("/docs/a.md", "text of X\n")
	site.putFile("/docs/b.md", "text of b") // only trimmed, by somebody else
	require.NoError(t, site.API.DeleteFile(t.Context(), site.workspace, "/docs/sub", true))

	site.Write("provider.tf", site.Provider(`on_drift = "fail"`))
	site.Run("plan").Expect(t, 1, `Drift in directory "/docs": a.md, b.md, sub/c.md`, "Deleted outside Terraform: sub/c.md")
	site.Remove("provider.tf")

	// A local file that agrees with the server is no drift, and one that differs from both is a conflict.
	site.Write("docs/a.md", "text of X\n")
	site.Write("docs/b.md", "third text\n")
	site.Sandbox.ResetRequests()
	site.Apply().Expect(t, 0, `Conflict in directory "/docs": b.md, sub/c.md`)
	site.wantWrites("POST PUT")
	site.wantFiles(map[string]string{"/docs/b.md": "third text\n", "/docs/sub/c.md": "text of sub/c\n"})
}

func TestAccDirectoryStalePlans(t *testing.T) {
	t.Parallel()
	site := directorySiteOn(t, sandbox.Options{})
	site.Apply()
	site.Sandbox.ResetRequests()
	site.Must("plan", "-destroy", "-out=destroy.plan")
	site.Write("docs/a.md", "planned\n")
	site.Write("docs/new.md", "new\n")
	site.Remove("docs/b.md")
	site.Must("plan", "-out=update.plan")
	state := site.Read("terraform.tfstate")

	site.Write("docs/a.md", "not planned\n")
	site.Run("apply", "update.plan").Expect(t, 1, `"a.md"`)
	site.Write("docs/a.md", "planned\n")

	site.putFile("/docs/b.md", "a colleague's edit")
	for _, plan := range []string{"update.plan", "destroy.plan"} {
		site.Write("terraform.tfstate", state)
		site.Run("apply", plan).Expect(t, 1, `"b.md": it changed on the server after this plan was made`)
	}
	site.wantWrites("")
}

func TestAccDirectoryLeavesOtherFilesAlone(t *testing.T) {
	t.Parallel()
	site := directorySiteOn(t, sandbox.Options{})
	// These fill the listing, so that it shows neither a.md nor b.md.
	for i := range 500 {
		site.putFile(fmt.Sprintf("/docs/%03d.md", i), "an agent's")
	}
	site.putFile("/docs/a.md", "text of a\r\n\r\n")
	site.putFile("/docs/b.md", "a colleague's")

	result := site.tryApply().Expect(t, 1, "Somebody else has files", "wrote and deleted nothing", `"b.md": a file with other text`)
	wantNoPhrase(t, result, `"a.md": a file`)
	site.wantWrites("")

	site.Write("main.tf", directoryBlock("docs", `exclude = ["b.md"]`))
	site.Apply()
	site.wantWrites("POST")
	site.Settled()
	site.tryDestroy().Expect(t, 0)
	site.wantWrites("DELETE DELETE")
	site.wantFiles(map[string]string{"/docs/b.md": "a colleague's"})
}

func TestAccDirectoryGuardsTheMemory(t *testing.T) {
	t.Parallel()
	site := directorySiteOn(t, sandbox.Options{Quirks: sandbox.AllQuirks()}, `path = "/"`)
	site.Write("docs/MEMORY.md", "Be kind.\n")
	site.Apply() // The server's own blank memory is in the way of nothing.
	const remembered, stop = "Be kind.\nAda prefers tea.", "would discard the memory"
	site.putFile("/MEMORY.md", remembered)

	site.Run("plan").Expect(t, 1, stop, "it holds text that Terraform did not write", "ENVAI_FORCE_DESTROY="+site.workspace)
	site.Apply("-refresh-only")
	site.Run("apply", "-auto-approve", "-refresh=false").Expect(t, 1, "Terraform did not write")
	site.tryDestroy().Expect(t, 1, stop)
	site.Must("taint", "envai_workspace_directory.docs")
	site.Run("plan").Expect(t, 1, stop)
	site.wantFiles(map[string]string{"/MEMORY.md": remembered, "/a.md": "text of a\n"})

	site.Sandbox.ResetRequests()
	site.CLI.Env["ENVAI_REPORT_ONLY"] = "1"
	site.Must("plan").Expect(t, 0, stop)
	delete(site.CLI.Env, "ENVAI_REPORT_ONLY")
	site.CLI.Env["ENVAI_FORCE_DESTROY"] = site.workspace
	site.Apply()
	site.wantWrites("PUT")
	site.wantFiles(map[string]string{"/MEMORY.md": "Be kind.\n"})
}

func TestAccDirectoryNeedsProofOfAbsence(t *testing.T) {
	t.Parallel()
	site := directorySiteOn(t, sandbox.Options{})
	delete(site.CLI.Env, "ENVAI_EMAIL") // A login would find the workspace, whatever the key.
	delete(site.CLI.Env, "ENVAI_PASSWORD")
	site.Apply()

	site.Sandbox.Inject(sandbox.Fault{Status: 404})
	site.Run("apply", "-auto-approve", "-refresh-only").Expect(t, 1, "does not prove")
	site.tryDestroy("-refresh=false").Expect(t, 1)
	site.Sandbox.ClearFaults()
	site.Write("provider.tf", fmt.Sprintf("provider \"envai\" { api_key = %q }", site.Sandbox.NewProject().APIKey))
	site.Run("apply", "-auto-approve", "-refresh-only").Expect(t, 1, "does not prove")
	site.Remove("provider.tf")
	site.Must("plan", "-detailed-exitcode")

	require.NoError(t, site.API.DeleteWorkspace(t.Context(), site.workspace))
	site.Write("provider.tf", site.Provider(`on_drift = "fail"`))
	site.Run("plan").Expect(t, 1, "deleted outside Terraform")
	site.Remove("provider.tf")
	site.Apply("-refresh-only")
	require.Equal(t, "", site.Must("state", "list").Stdout)
}

func TestAccDirectoryAndWikiSyncFollowTheirWorkspace(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	delete(cli.Env, "ENVAI_API_KEY")
	cli.Write("docs/a.md", "text\n")
	cli.Write("main.tf", directoryBlock("docs")+fmt.Sprintf(`
		locals { workspace = envai_workspace.main.id }
		resource "envai_workspace" "main" {
		  name       = "main"
		  project_id = %q
		}
		resource "envai_wiki_sync" "main" {
		  workspace_id = local.workspace
		  webhook_url  = "https://hooks.example.com/envai"
		}`, env.Sandbox.AddProject(env.Sandbox.Credentials.CompanyID, "other").ProjectID))
	site := &contentSite{Env: env, CLI: cli, t: t}
	cli.Apply()
	site.wantWrites("POST")

	// The old workspace is deleted only if the directory has emptied it first.
	cli.Apply("-replace=envai_workspace.main").Expect(t, 0, "3 added, 0 changed, 3 destroyed")
	site.wantWrites("DELETE POST")
	cli.Must("plan", "-detailed-exitcode")
}
