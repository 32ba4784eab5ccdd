package actions_test

import (
	"fmt"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/sandbox"
)

// wikiFixture is a workspace whose sources, one for each name, are uploaded and not yet indexed.
type wikiFixture struct {
	*acctest.CLI
	env       *acctest.Env
	workspace string
}

func newWikiFixture(t *testing.T, env *acctest.Env, names ...string) wikiFixture {
	t.Helper()
	workspace, err := env.API.CreateWorkspace(t.Context(), envaiclient.WorkspaceFields{Name: new("wiki")})
	if err != nil {
		t.Fatal(err)
	}
	f := wikiFixture{env.Terraform(t), env, workspace.ID}
	var config strings.Builder
	for i, name := range names {
		f.Write(name, "# "+name)
		fmt.Fprintf(&config, "resource \"envai_wiki_source\" \"s%d\" {\nworkspace_id = %q\nsource = %q\n}\n", i, f.workspace, name)
	}
	for name, argument := range map[string]string{"sync": "", "inbox": `kind = "inbox"`, "outbox": `kind = "outbox"`, "brief": `timeout = "2s"`} {
		fmt.Fprintf(&config, `action "envai_wiki_sync" %q {
			config {
			  workspace_id = %q
			  webhook_url  = "https://hooks.example.com/envai?token=hook-secret"
			  %s
			}
		}
		`, name, f.workspace, argument)
	}
	f.Write("main.tf", config.String())
	f.Apply()
	return f
}

func wikiInvocation(name string) []string {
	return []string{"apply", "-auto-approve", "-invoke=action.envai_wiki_sync." + name}
}

func (f wikiFixture) expectLifecycles(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, source := range f.env.Sandbox.WikiSources(f.workspace) {
		got = append(got, source.Name+" "+source.Lifecycle)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("the server holds %q, want %q", got, want)
	}
}

func TestAccWikiSyncNamesWhatFailedAndRunsAfresh(t *testing.T) {
	t.Parallel()
	for _, options := range []sandbox.Options{{Quirks: sandbox.AllQuirks()}, {Generation: sandbox.Older}} {
		t.Run(options.Generation.String(), func(t *testing.T) {
			t.Parallel()
			env := acctest.New(t, options)
			f := newWikiFixture(t, env, "bad.md", "good.md")

			env.Sandbox.InjectWiki(sandbox.WikiFault{Stage: sandbox.Indexing, Name: "bad.md", Code: "too_vague"})
			result := f.Run(wikiInvocation("inbox")...).Expect(t, 1, "inbox: 1 of 2 done, 1 failed", "bad.md (wsrc_", "failed in the inbox: too_vague")
			if result.Contains("good.md (wsrc_") || result.Contains("hook-secret") {
				t.Errorf("blames good.md or prints the webhook's token:\n%s", result.Output)
			}
			f.expectLifecycles(t, "bad.md inbox", "good.md raw")

			env.Sandbox.ClearFaults()
			f.Run(wikiInvocation("inbox")...).Expect(t, 0, "completed; inbox: 1 of 1 done")
			f.expectLifecycles(t, "bad.md raw", "good.md raw")

			f.Must("destroy", "-auto-approve", "-target=envai_wiki_source.s0")
			f.Run(wikiInvocation("outbox")...).Expect(t, 0, "completed; outbox: 1 of 1 done")
			f.expectLifecycles(t, "bad.md deleted", "good.md raw")
		})
	}
}

func TestAccWikiSyncRidesOutALostReplyAndAnOutage(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	f := newWikiFixture(t, env, "a.md")
	f.Write("provider.tf", env.Provider("max_retries = 1"))
	env.Sandbox.Inject(
		sandbox.Fault{Path: "/workspaces/*/wiki/syncs", Times: 1, AfterWrite: true, Effect: sandbox.Drop},
		sandbox.Fault{Path: "/workspaces/*/wiki/operations/*", Effect: sandbox.ProxyPage},
	)
	env.Sandbox.InjectWiki(sandbox.WikiFault{Stage: sandbox.Indexing, Stall: true})

	process := f.Start(wikiInvocation("sync")...)
	process.Await("will ask again")
	env.Sandbox.ClearFaults()
	process.Wait().Expect(t, 0, "completed; inbox: 1 of 1 done; outbox: nothing to do")
	starts := env.Sandbox.RequestsTo(http.MethodPost, "/workspaces/*/wiki/syncs")
	if len(starts) != 2 || starts[0].Header.Get("Idempotency-Key") != starts[1].Header.Get("Idempotency-Key") {
		t.Errorf("want the start sent twice under one key, got %+v", starts)
	}
}

func TestAccWikiSyncStopsWaiting(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	f := newWikiFixture(t, env, "a.md")
	env.Sandbox.InjectWiki(sandbox.WikiFault{Stage: sandbox.Indexing, Stall: true})
	f.Run(wikiInvocation("brief")...).Expect(t, 1, "timed out after 2s", "goes on at the server")

	if runtime.GOOS == "windows" {
		return // one process cannot send another an interrupt
	}
	process := f.Start(wikiInvocation("sync")...)
	process.Await("Run wop_")
	process.Signal(os.Interrupt)
	if result := process.Wait(); result.Contains("completed;") || result.Contains("Action complete") {
		t.Errorf("an interrupted run is reported as a success:\n%s", result.Output)
	}
}

func TestAccWikiSyncValidation(t *testing.T) {
	t.Parallel()
	cli := acctest.New(t, sandbox.Options{}).Terraform(t)
	cli.Write("main.tf", `action "envai_wiki_sync" "wrong" {
		config {
		  workspace_id = "main"
		  webhook_url  = "http://hooks.example.com"
		  kind         = "everything"
		  timeout      = "0s"
		}
	}`)
	cli.Run("validate").Expect(t, 1, "not the id of an envai_workspace", "starts with https://", `got: "everything"`, "not a positive duration")
}

func TestAccWikiSyncExample(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	cli.CopyExample("examples/actions/envai_wiki_sync")
	env.Sandbox.InjectWiki(sandbox.WikiFault{Stage: sandbox.Indexing, Times: 1})
	cli.Run("apply", "-auto-approve").Expect(t, 1, "handbook.md (wsrc_")
	cli.Apply().Expect(t, 0, "completed; inbox: 1 of 1 done")
	cli.Must("plan", "-detailed-exitcode")

	cli.Write("handbook.md", "# Handbook, second edition")
	cli.Apply().Expect(t, 0, "completed; inbox: 1 of 1 done; outbox: 1 of 1 done")
}
