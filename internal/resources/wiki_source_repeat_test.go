package resources_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccWikiSourceThatIsAlreadyUploaded(t *testing.T) {
	t.Parallel()
	const warning = "may already be in the wiki"
	for _, generation := range []sandbox.Generation{sandbox.Current, sandbox.Older} {
		t.Run(generation.String(), func(t *testing.T) {
			t.Parallel()
			site := contentSiteOn(t, sandbox.Options{Generation: generation})
			importID := fmt.Sprintf(`id = "%s:%s"`, site.workspace, site.upload("same.md", "one"))
			site.upload("longer.md", "one")
			site.syncWiki()
			site.Write("same.md", "one")
			site.Write("longer.md", "one more")
			site.Write("main.tf", wikiSourceBlock("same", "same.md")+wikiSourceBlock("longer", "longer.md"))
			plan := site.Must("plan").Expect(t, 0, `"same.md" `+warning, importID)
			require.Equal(t, false, plan.Contains(`"longer.md" `+warning))

			// The source that a replacement withdraws is no reason to warn.
			site.reimport("import {\nto = envai_wiki_source.same\n" + importID + "\n}\n")
			site.Must("taint", "envai_wiki_source.same")
			require.Equal(t, false, site.Must("plan").Contains(warning))
		})
	}
}

func TestAccWikiSourceIsUploadedOnce(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		site := newContentSite(t, env, cli)
		checkOut := func(directory, text string) {
			site.Write(directory+"/a.md", text)
			site.Write("main.tf", wikiSourceBlock("a", filepath.Join(site.Dir, directory, "a.md")))
		}
		checkOut("first", "one")
		site.Sandbox.Inject(sandbox.Fault{Method: "GET", Path: wikiUploads + "/*", Times: 2, Status: 500})
		site.Apply()

		site.Remove("first")
		checkOut("second", "one")
		site.Settled()
		site.Apply("-replace=envai_wiki_source.a") // reads the path in the configuration, not the one in the state
		site.wantSources("outbox: one", "inbox: one")
	})
}
