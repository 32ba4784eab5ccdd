package resources_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

const workspaceFilesConfig = `
resource "envai_workspace_file" "this" {
  for_each     = jsondecode(file("files.json"))
  workspace_id = local.workspace
  path         = each.key
  content      = each.value
}`

func (s *contentSite) configureFiles(files map[string]string) {
	s.t.Helper()
	encoded, err := json.Marshal(files)
	require.NoError(s.t, err)
	s.Write("files.json", string(encoded))
	s.Write("files.tf", workspaceFilesConfig)
}

func TestAccWorkspaceFileLifecycle(t *testing.T) {
	t.Parallel()
	acctest.EachServer(t, func(t *testing.T, env *acctest.Env) {
		site := newContentSite(t, env, env.Terraform(t))
		files := map[string]string{
			"/a b.md": "space", "/a+b.md": "plus", "/a%20b.md": "escaped space", "/100%.md": "percent",
			"/a#b.md": "hash", "/a?path=b&recursive=true": "query", "/a:b.md": "colon", "/caffè/日本語.md": "perché",
			"/skills/heredoc.md": "  indented\n\n", "/crlf.txt": "one\r\ntwo\r\n", "/zero": "0",
		}
		site.configureFiles(files)
		site.Apply()
		site.wantFiles(files)
		site.Settled()

		delete(files, "/a?path=b&recursive=true")
		files["/a+b.md"] = "plus, edited\n"
		site.configureFiles(files)
		site.Apply().Expect(t, 0, "0 added, 1 changed, 1 destroyed")
		site.wantFiles(files)
		site.wantFiles(map[string]string{"/a?path=b&recursive=true": ""})

		site.reimport(`
import {
  for_each = setsubtract(keys(jsondecode(file("files.json"))), ["/100%.md"])
  to       = envai_workspace_file.this[each.key]
  id       = "${local.workspace}:${each.key}"
}
import {
  to       = envai_workspace_file.this["/100%.md"]
  identity = { workspace_id = local.workspace, path = "/100%.md" }
}`).Expect(t, 0, "10 imported, 0 added")
		site.Settled()

		site.putFile("/caffè/theirs.md", "not ours")
		site.tryDestroy().Expect(t, 0)
		for path := range files {
			files[path] = ""
		}
		files["/caffè/theirs.md"] = "not ours"
		site.wantFiles(files)
	})
}

func TestAccWorkspaceFileValidation(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	site := newContentSite(t, env, env.Terraform(t))
	cases := []struct{ path, content, want string }{
		{"notes.md", "x", `it must begin with a slash, as in "/notes.md"`},
		{"/", "x", "it ends with a slash"},
		{"/notes/", "x", "it ends with a slash"},
		{"/a/../b.md", "x", `does not accept ".."`},
		{"/a..b.md", "x", `does not accept ".."`},
		{"/a//b.md", "x", `does not accept ".."`},
		{"/a/./b.md", "x", `does not accept ".."`},
		{`/a\b.md`, "x", "it has a backslash"},
		{"/a\tb.md", "x", "it has a control character"},
		{"/a.md ", "x", "begins or ends with white space"},
		{"/" + strings.Repeat("é", 1024), "x", "it has 1025 characters"},
		{"/skills", "x", "one of the server's own directories"},
		{"/wiki/raw/a.md", "x", "use envai_wiki_source"},
		{"/blank.md", " \n", "it is empty or only white space"},
		{"/long.md", strings.Repeat("x\n", 1001), "it has 1001 lines"},
		{"/big.md", strings.Repeat("é", 1<<19+1), "it has 1048578 bytes"},
		{"/MEMORY.md", strings.Repeat("é", 12_001), "it has 12001 characters"},
		{"/wiki/rawhide.md", strings.Repeat("x\n", 1000), ""},
		{"/MEMORY.md", strings.Repeat("é", 12_000), ""},
	}
	for i, c := range cases {
		site.Write(fmt.Sprintf("%d.tf", i), fmt.Sprintf(
			"resource \"envai_workspace_file\" \"f%d\" {\nworkspace_id = local.workspace\npath = %q\ncontent = %q\n}\n", i, c.path, c.content))
	}

	var report struct {
		Diagnostics []struct {
			Detail string
			Range  struct{ Filename string }
		}
	}
	require.NoError(t, json.Unmarshal([]byte(site.Run("validate", "-json").Stdout), &report))
	details := map[string]string{}
	for _, diagnostic := range report.Diagnostics {
		details[diagnostic.Range.Filename] += diagnostic.Detail
	}
	for i, c := range cases {
		if got := details[fmt.Sprintf("%d.tf", i)]; !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%.40q: validate says %q, want %q", c.path, got, c.want)
		}
	}
	require.Equal(t, 0, len(env.Sandbox.Requests()))
}

func TestAccWorkspaceFileIsNeverOverwritten(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{Quirks: sandbox.AllQuirks()})
	site.putFile("/theirs.md", "theirs")
	site.putFile("/same.md", "ours")
	site.configureFiles(map[string]string{"/theirs.md": "ours", "/same.md": "ours", "/MEMORY.md": "ours", "/raced.md": "ours"})
	site.Sandbox.Inject(sandbox.Fault{Method: "POST", Times: 1, Hook: func(sandbox.Request) { site.putFile("/raced.md", "theirs") }})

	site.Must("plan", "-out=plan").Expect(t, 0, "is taken")
	var advice []string
	for _, path := range []string{"/theirs.md", "/same.md", "/MEMORY.md", "/raced.md"} {
		advice = append(advice, fmt.Sprintf(`id = "%s:%s"`, site.workspace, path))
	}
	site.Run("apply", "plan").Expect(t, 1, advice...)
	site.wantFiles(map[string]string{"/theirs.md": "theirs", "/MEMORY.md": "# Memory\n", "/raced.md": "theirs"})
	require.Equal(t, "", site.Must("state", "list").Stdout)
}

func TestAccWorkspaceFileAndDirectories(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{})
	site.configureFiles(map[string]string{"/notes": "ours"})
	site.Apply()
	site.Must("plan", "-destroy", "-out=plan")

	require.NoError(t, site.API.DeleteFile(t.Context(), site.workspace, "/notes", false))
	site.putFile("/notes/theirs.md", "theirs")
	site.Run("plan").Expect(t, 1, `"/notes" is a directory`)
	site.Run("apply", "plan").Expect(t, 1, `Cannot delete file "/notes"`)
	site.wantFiles(map[string]string{"/notes/theirs.md": "theirs"})
}

// These servers refuse what the contract does not clearly forbid.
func TestAccWorkspaceFileOnStricterServers(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{Quirks: sandbox.Quirks{
		FinalNewlineCountsAsLine: true, WikiReadOnly: true, MemoryFileUndeletable: true,
	}})
	full := strings.Repeat("x\n", 1000)
	site.configureFiles(map[string]string{"/full.md": full, "/wiki/page.md": "x", "/MEMORY.md": "Remember."})
	site.tryApply().Expect(t, 1, `Cannot create file "/full.md"`, "content = each.value", "1000 lines",
		`Cannot create file "/wiki/page.md"`, "managed_wiki_namespace")

	site.tryDestroy().Expect(t, 0, `forgotten file "/MEMORY.md" without deleting it`)
	site.wantFiles(map[string]string{"/full.md": "", "/wiki/page.md": "", "/MEMORY.md": "Remember."})
}

func TestAccWorkspaceFileTakesThePlaceOfAnEmptiedDirectory(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{Quirks: sandbox.Quirks{EmptiedParentsRemain: true}})
	configure := func(suffix string) {
		site.Write("main.tf", fileBlock("a", "/a"+suffix, `content = "A."`)+fileBlock("b", "/b"+suffix, `initial_content = "B."`))
	}
	configure("/deep/x.md")
	site.Apply()
	configure("")
	site.Apply()
	site.wantFiles(map[string]string{"/a": "A.", "/b": "B."})

	site.putFile("/c/theirs.md", "Theirs.")
	site.Write("c.tf", fileBlock("c", "/c", `content = "C."`))
	site.tryApply().Expect(t, 1, `"/c" is a directory`)
	site.wantFiles(map[string]string{"/c/theirs.md": "Theirs."})
}
