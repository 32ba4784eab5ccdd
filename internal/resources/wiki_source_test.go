package resources_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/sandbox"
)

const wikiUploads = "/workspaces/*/files/sources"

func wikiSourceBlock(label, source string, more ...string) string {
	return block("envai_wiki_source", label, append(more, "workspace_id = local.workspace", fmt.Sprintf("source = %q", source))...)
}

// newWikiSite has applied one source, a.md, which holds "one".
func newWikiSite(t *testing.T, env *acctest.Env, cli *acctest.CLI, more ...string) *contentSite {
	t.Helper()
	site := newContentSite(t, env, cli)
	site.Write("a.md", "one")
	site.Write("main.tf", wikiSourceBlock("a", "a.md", more...))
	site.Apply()
	site.wantSources("inbox: one")
	return site
}

func TestAccWikiSourceLifecycle(t *testing.T) {
	t.Parallel()
	acctest.EachSandbox(t, func(t *testing.T, env *acctest.Env) {
		site := newWikiSite(t, env, env.Terraform(t))
		site.Settled()

		const moved = `moved/Perché "100%" #1.MD`
		site.Remove("a.md")
		site.Write(moved, "one")
		site.Write("main.tf", wikiSourceBlock("a", moved, `timeouts = { create = "1m" }`))
		env.Sandbox.ResetRequests()
		site.Apply().Expect(t, 0, "0 added, 1 changed, 0 destroyed")
		require.Equal(t, 0, len(writes(env)))

		site.Write(moved, "two")
		site.Apply().Expect(t, 0, "1 added, 0 changed, 1 destroyed")
		require.Equal(t, filepath.Base(moved), site.wantSources("outbox: one", "inbox: two")[1].Name)

		site.Apply("-replace=envai_wiki_source.a") // the same bytes, after a withdrawal
		site.wantSources("outbox: one", "outbox: two", "inbox: two")

		site.Write("main.tf", wikiSourceBlock("a", moved, `processing = "original"`))
		if env.Current() {
			site.Apply()
			require.Equal(t, "original", site.wantSources("outbox: one", "outbox: two", "outbox: two", "inbox: two")[3].Processing)
		} else {
			site.tryApply().Expect(t, 1, "This server converts every wiki source", "wiki_original_sources")
			site.wantSources("outbox: one", "outbox: two", "inbox: two")
		}
	})
}

func TestAccWikiSourceImport(t *testing.T) {
	t.Parallel()
	acctest.EachSandbox(t, func(t *testing.T, env *acctest.Env) {
		site := newContentSite(t, env, env.Terraform(t))
		site.Write("a.md", "one")
		site.Write("b.md", "longer than two")
		site.Write("main.tf", wikiSourceBlock("a", "a.md", `processing = "original"`)+wikiSourceBlock("b", "b.md")+
			wikiSourceBlock("c", "not-here.md", "lifecycle { ignore_changes = [source] }"))
		ids := []any{site.upload("a.md", "one"), site.upload("b.md", "two"), site.upload("c.md", "three")}
		site.reimport(fmt.Sprintf(`
import {
  to = envai_wiki_source.a
  id = "${local.workspace}:%s"
}
import {
  to       = envai_wiki_source.b
  identity = { workspace_id = local.workspace, id = %q }
}
import {
  to = envai_wiki_source.c
  id = "${local.workspace}:%s"
}`, ids...)).Expect(t, 0, "3 imported, 0 added, 3 changed, 0 destroyed", "It has 3 bytes and the file has 15")
		require.Equal(t, 0, len(writes(env)))
		site.Settled()

		site.tryDestroy().Expect(t, 0)
		site.wantSources("outbox: one", "outbox: two", "outbox: three")
	})
}

func TestAccWikiSourceConversion(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{Quirks: sandbox.AllQuirks()})
	site.Write("a.mp4", "one")
	site.Write("main.tf", wikiSourceBlock("a", "a.mp4"))
	site.Sandbox.InjectWiki(sandbox.WikiFault{Code: "audio_track_missing"})
	site.tryApply().Expect(t, 1, `could not convert "a.mp4": audio_track_missing`)
	site.wantSources("uploaded: one")

	site.Sandbox.ClearFaults()
	site.Sandbox.InjectWiki(sandbox.WikiFault{Stall: true})
	site.Write("main.tf", wikiSourceBlock("a", "a.mp4", `timeouts = { create = "1s" }`))
	site.tryApply().Expect(t, 1, "is tainted", "not converted after timeouts.create (1s)", "terraform untaint")
	site.wantSources("outbox: one", "uploaded: one")

	site.Write("main.tf", wikiSourceBlock("a", "a.mp4"))
	var interrupt sync.Once
	applying := site.Start("apply", "-auto-approve")
	site.Sandbox.Inject(sandbox.Fault{Method: "GET", Path: wikiUploads + "/*", Hook: func(sandbox.Request) {
		if len(site.Sandbox.WikiSources(site.workspace)) == 3 {
			interrupt.Do(func() { applying.Signal(os.Interrupt) })
		}
	}})
	applying.Wait().Expect(t, 1, "stopped waiting")
	site.wantSources("outbox: one", "outbox: one", "uploaded: one")

	// What the server will try again is waited for, through an outage too.
	site.Sandbox.ClearFaults()
	site.Sandbox.InjectWiki(sandbox.WikiFault{Name: "b.pdf", Recoverable: true, Times: 2})
	site.Sandbox.Inject(sandbox.Fault{Method: "GET", Path: wikiUploads + "/*", Skip: 2, Times: 2, Effect: sandbox.ProxyPage})
	site.Write("b.pdf", "two")
	site.Write("main.tf", site.Provider("max_retries = 0")+wikiSourceBlock("a", "b.pdf"))
	site.Apply()
	site.wantSources("outbox: one", "outbox: one", "outbox: one", "inbox: two")
}

func TestAccWikiSourceChangedAfterThePlan(t *testing.T) {
	t.Parallel()
	const noticedByTerraform = "invalid new value for .source_sha256"
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		site := newWikiSite(t, env, cli)
		applyAfter := func(edit func(), planArgs ...string) acctest.Result {
			site.Write("a.md", "planned")
			site.Must(append([]string{"plan", "-out=plan"}, planArgs...)...)
			edit()
			defer site.wantSources("inbox: one")
			return site.Run("apply", "plan")
		}
		edit := func() { site.Write("a.md", "unseen!") }

		applyAfter(edit).Expect(t, 1, `"a.md": the file changed after this plan was made`, "the old source stays")
		applyAfter(func() { site.Remove("a.md") }, "-replace=envai_wiki_source.a").Expect(t, 1, "a.md", "the old source stays")

		site.Write("main.tf", wikiSourceBlock("a", "a.md")+wikiSourceBlock("new", "a.md"))
		applyAfter(edit, "-target=envai_wiki_source.new").Expect(t, 1, noticedByTerraform)

		// The refusals above leave nothing behind that holds up a plain destroy.
		site.tryDestroy().Expect(t, 0)
		site.wantSources("outbox: one")
	})

	t.Run("create_before_destroy", func(t *testing.T) {
		t.Parallel()
		env := acctest.New(t, sandbox.Options{})
		site := newWikiSite(t, env, env.Terraform(t), "lifecycle { create_before_destroy = true }")
		site.Write("a.md", "planned")
		site.Must("plan", "-out=plan")
		site.Write("a.md", "two")
		site.Run("apply", "plan").Expect(t, 1, noticedByTerraform)
		site.wantSources("inbox: one")

		site.Sandbox.InjectWiki(sandbox.WikiFault{Times: 1})
		site.tryApply().Expect(t, 1, "could not convert")
		site.wantSources("inbox: one", "uploaded: two")
		site.Apply()
		site.wantSources("outbox: one", "outbox: two", "inbox: two")
	})

	t.Run("during the apply", func(t *testing.T) {
		t.Parallel()
		site := contentSiteOn(t, sandbox.Options{})
		site.Write("a.md", "planned")
		site.Write("main.tf", wikiSourceBlock("a", "a.md"))
		site.Sandbox.Inject(sandbox.Fault{Path: wikiUploads, Times: 1, Status: 429, Hook: func(sandbox.Request) { site.Write("a.md", "unseen!") }})
		site.tryApply().Expect(t, 1, "the file changed after this plan was made", "nothing is stored")
		site.wantSources()
	})
}

func TestAccWikiSourceLocalFiles(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	site := newWikiSite(t, env, env.Terraform(t))
	site.Write("bad.tf", wikiSourceBlock("image", "a.png")+wikiSourceBlock("slow", "a.md", `timeouts = { create = "soon" }`))
	site.Run("validate").Expect(t, 1, "accepts only .md", `"soon"`)

	site.Write("empty.txt", "")
	site.Write("folder.md/file", "x")
	site.Write("huge.mp4", "")
	require.NoError(t, os.Truncate(filepath.Join(site.Dir, "huge.mp4"), rules.MaxWikiSourceBytes+1))
	site.Write("bad.tf", wikiSourceBlock("empty", "empty.txt")+wikiSourceBlock("folder", "folder.md")+
		wikiSourceBlock("huge", "huge.mp4")+wikiSourceBlock("missing", "missing.pdf"))
	site.Run("plan").Expect(t, 1, `"empty.txt" is empty`, `"folder.md" is not a regular file`, "has 1000000001 bytes", "missing.pdf")

	// A file that the apply itself makes.
	site.Write("bad.tf", `
resource "terraform_data" "export" {
  input = "made.txt"
  provisioner "local-exec" {
    command = "cp a.md made.txt"
  }
}
resource "envai_wiki_source" "made" {
  workspace_id = local.workspace
  source       = terraform_data.export.output
}`)
	site.Sandbox.Inject(sandbox.Fault{Path: wikiUploads, Times: 1, Effect: sandbox.RawReply, Status: 422,
		Body: `{"error":{"type":"validation_error","message":"Invalid.","details":{"file":["It is not text."]}}}`})
	site.tryApply().Expect(t, 1, "source = terraform_data.export.output", "It is not text.")
	site.Apply("-replace=terraform_data.export")
	site.wantSources("inbox: one", "inbox: one")

	site.Remove("a.md")
	site.tryDestroy().Expect(t, 1, "Cannot read the wiki source", "-refresh=false")
	site.tryDestroy("-refresh=false").Expect(t, 0)
	site.wantSources("outbox: one", "outbox: one")
}

func TestAccWikiSourceUploadWithNoReply(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{})
	site.Write("a.md", "one")
	site.Write("main.tf", site.Provider("max_retries = 1")+wikiSourceBlock("a", "a.md"))
	site.Sandbox.Inject(sandbox.Fault{Path: wikiUploads, AfterWrite: true, Effect: sandbox.Drop})
	site.tryApply().Expect(t, 1, `The upload may have been stored. Look for a source named "a.md"`)
	require.Equal(t, 1, len(site.Sandbox.WikiSources(site.workspace)))
}

func TestAccWikiSourceInterrupted(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{})
	site.Write("main.tf", wikiSourceBlock("a", "a.mp4"))
	interruptAt := func(fault sandbox.Fault, awaited string) {
		arrived, release := make(chan struct{}), make(chan struct{})
		fault.Path, fault.Times = wikiUploads, 1
		fault.Hook = func(sandbox.Request) {
			close(arrived)
			<-release
		}
		site.Sandbox.Inject(fault)
		applying := site.Start("apply", "-auto-approve")
		applying.Await("Creating...")
		<-arrived
		func() {
			defer close(release)
			applying.Signal(os.Interrupt)
			applying.Await(awaited)
		}()
		applying.Wait().Expect(t, 1)
	}

	// The server reads nothing, and the file is more than the connection buffers.
	site.Write("a.mp4", "")
	require.NoError(t, os.Truncate(filepath.Join(site.Dir, "a.mp4"), 64<<20))
	interruptAt(sandbox.Fault{}, "the upload was interrupted, and nothing is stored")
	site.wantSources()

	site.Write("a.mp4", "one")
	interruptAt(sandbox.Fault{AfterWrite: true}, "Stopping operation")
	site.tryDestroy().Expect(t, 0, "1 destroyed")
	site.wantSources("outbox: one")

	// An upload that was refused is not sent again after the interrupt.
	interruptAt(sandbox.Fault{Status: 429, RetryAfter: "2"}, "Stopping operation")
	site.wantSources("outbox: one")
}

func TestAccWikiSourceTaintedAndWithdrawnAfterThePlan(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	site := newWikiSite(t, env, env.Terraform(t))
	site.Must("taint", "envai_wiki_source.a")
	site.Must("plan", "-out=plan")
	require.OK(env.API.WithdrawWikiSource(t.Context(), site.workspace, site.wantSources("inbox: one")[0].ID))(t)
	site.Must("apply", "plan")
	site.wantSources("outbox: one", "inbox: one")
}
