package resources_test

import (
	"testing"
	"time"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccKnowledgeBaseExample(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{Quirks: sandbox.AllQuirks()})
	cli := env.OpenTofu(t)
	cli.CopyExample("examples/knowledge-base")
	cli.Env["TF_VAR_webhook_url"] = "https://hooks.example.com/envai"
	wantSyncs := func(want int) {
		t.Helper()
		require.Equal(t, want, len(env.Sandbox.RequestsTo("POST", "/workspaces/*/wiki/syncs")))
		env.Sandbox.ResetRequests()
	}

	// A sync that did not wait for these would overtake them.
	slowWrites := []sandbox.Fault{
		{Path: wikiUploads, Delay: 300 * time.Millisecond},
		{Path: "/workspaces/*/wiki/outbox/files", Delay: 300 * time.Millisecond},
	}
	env.Sandbox.Inject(slowWrites...)

	cli.Apply()
	site := &contentSite{Env: env, CLI: cli, t: t, workspace: cli.Output("workspace_id")}
	pdf := cli.Read("sources/warranty.pdf")
	site.wantSources("raw: " + pdf)
	site.wantFiles(map[string]string{"/handbook/policies/shipping.md": cli.Read("handbook/policies/shipping.md")})
	require.Equal(t, cli.Read("skills/warranty-claims.md"), site.skills()["warranty-claims"].Content)
	wantSyncs(1)
	cli.Settled()

	cli.Write("handbook/tone.md", "Be brief.\n")
	cli.Remove("skills/refunds.md")
	cli.Apply().Expect(t, 0, "0 added, 1 changed, 1 destroyed")
	wantSyncs(0)

	cli.Write("sources/warranty.pdf", "revised")
	cli.Apply()
	site.wantSources("deleted: "+pdf, "raw: revised")
	wantSyncs(1)

	cli.Write("sources/prices.csv", "kettle,39")
	env.Sandbox.InjectWiki(sandbox.WikiFault{Stage: sandbox.Indexing})
	site.tryApply().Expect(t, 1, "prices.csv")
	env.Sandbox.ClearFaults()
	env.Sandbox.Inject(slowWrites...)
	cli.Apply()
	site.wantSources("deleted: "+pdf, "raw: revised", "raw: kettle,39")
	wantSyncs(2)

	cli.Remove("sources/warranty.pdf")
	cli.Apply()
	site.wantSources("deleted: "+pdf, "deleted: revised", "raw: kettle,39")
	wantSyncs(1)

	site.tryDestroy().Expect(t, 0)
	require.Equal(t, 0, len(contentWorkspaces(t, env))+len(site.skills()))
	wantSyncs(0)
}
