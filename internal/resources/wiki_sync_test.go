package resources_test

import (
	"strings"
	"testing"
	"time"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

const wikiSyncConfig = `
variable "hook" { default = "hook-secret" }
variable "round" { default = "1" }
variable "timeout" { default = "1m" }

resource "envai_wiki_source" "this" {
  for_each     = fileset(path.module, "*.md")
  workspace_id = local.workspace
  source       = each.value
}

resource "envai_wiki_sync" "main" {
  workspace_id = local.workspace
  webhook_url  = "https://hooks.example.com/envai?token=${var.hook}"
  triggers     = merge({ round = var.round }, { for name, source in envai_wiki_source.this : name => source.id })
  timeouts     = { create = var.timeout }
}`

func TestAccWikiSyncResourceRunsUntilOneSucceeds(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{Quirks: sandbox.AllQuirks()}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		site := newContentSite(t, env, cli)
		wantSyncs := func(want int) {
			t.Helper()
			require.Equal(t, want, len(env.Sandbox.RequestsTo("POST", "/workspaces/*/wiki/syncs")))
			env.Sandbox.ResetRequests()
		}
		cli.Write("main.tf", wikiSyncConfig)
		cli.Write("a.md", "first")

		env.Sandbox.InjectWiki(sandbox.WikiFault{Stage: sandbox.Indexing, Times: 1, Code: "too_vague"})
		if result := site.tryApply().Expect(t, 1, "a.md (wsrc_", "too_vague"); strings.Contains(result.Output, "hook-secret") {
			t.Errorf("the webhook's token is printed:\n%s", result.Output)
		}
		cli.Apply()
		site.wantSources("raw: first")
		cli.Settled()
		wantSyncs(2)

		cli.Apply("-var=hook=rotated")
		wantSyncs(0)

		// After a run that failed, changing the triggers back does not make the plan empty.
		env.Sandbox.Inject(sandbox.Fault{Path: "/workspaces/*/wiki/operations/*", Effect: sandbox.ProxyPage})
		cli.Run("apply", "-auto-approve", "-var=round=2", "-var=timeout=300ms").Expect(t, 1, "timed out after 300ms")
		env.Sandbox.ClearFaults()
		cli.Apply()
		wantSyncs(2)

		// The run waits for the withdrawal of the last source, although nothing refers to it any more.
		env.Sandbox.Inject(sandbox.Fault{Path: "/workspaces/*/wiki/outbox/files", Delay: 300 * time.Millisecond})
		cli.Remove("a.md")
		cli.Apply()
		site.wantSources("deleted: first")
		wantSyncs(1)

		site.tryDestroy().Expect(t, 0)
		wantSyncs(0)
	})
}

// Under create_before_destroy, Terraform withdraws a source only after the sync has run.
func TestAccWikiSyncRunsAgainAfterALateWithdrawal(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{})
	site.Write("main.tf", strings.Replace(wikiSyncConfig, "each.value", "each.value\nlifecycle { create_before_destroy = true }", 1))
	site.Write("a.md", "first")
	site.Apply()

	site.Write("a.md", "second")
	site.Apply().Expect(t, 0, "withdrawn after the sync")
	site.wantSources("outbox: first", "raw: second")
	wantNoPhrase(t, site.Apply().Expect(t, 0, "0 added, 1 changed"), "withdrawn after the sync")
	site.wantSources("deleted: first", "raw: second")
	site.Settled()
}
