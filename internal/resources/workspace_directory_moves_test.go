package resources_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccDirectoryReplacementsDeleteNothingThatIsKept(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{Quirks: sandbox.AllQuirks()}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		const replace, createFirst = "-replace=envai_workspace_directory.docs", "lifecycle { create_before_destroy = true }"
		site := directorySite(t, env, cli)
		site.Apply()
		site.wantWrites("POST POST POST")

		site.Write("docs/a.md", "edited\n")
		site.Apply(replace)
		site.wantWrites("PUT")

		site.Write("main.tf", directoryBlock("renamed"))
		site.tryApply().Expect(t, 1, "both keeps and destroys", "`moved` block")
		site.wantWrites("")

		// If the new half fails, Terraform goes back to the old one.
		site.Write("main.tf", directoryBlock("docs", createFirst))
		site.Write("docs/sub/d.md", "new\n")
		site.Remove("docs/b.md")
		env.Sandbox.Inject(sandbox.Fault{Method: "POST", Path: workspaceFilesRoute, Status: 403, Times: 1})
		site.Run("apply", "-auto-approve", replace).Expect(t, 1, "sub/d.md")
		site.Apply(replace)
		site.wantWrites("DELETE POST POST")

		// The new path holds some of the old files.
		site.Write("main.tf", directoryBlock("docs", createFirst, `path = "/docs/sub"`, `source_dir = "docs/sub"`))
		site.Apply().Expect(t, 0, "1 added, 0 changed, 1 destroyed")
		site.wantWrites("DELETE")
		site.wantFiles(map[string]string{"/docs/a.md": "", "/docs/b.md": "", "/docs/sub/c.md": "text of sub/c\n", "/docs/sub/d.md": "new\n"})
		site.Must("plan", "-detailed-exitcode")
	})
}

func TestAccDirectoriesThatShareAPath(t *testing.T) {
	t.Parallel()
	site := directorySiteOn(t, sandbox.Options{})
	both := directoryBlock("all") + directoryBlock("sub", `include = ["sub/**"]`, "depends_on = [envai_workspace_directory.all]")
	site.Write("more/m.md", "more")
	site.Write("main.tf", both+directoryBlock("more", `source_dir = "more"`))
	site.Apply()

	site.Write("main.tf", both)
	site.Apply()
	site.wantFiles(map[string]string{"/docs/m.md": "", "/docs/a.md": "text of a\n"})

	site.Write("main.tf", strings.Replace(both, "\n}", "\nexclude = [\"sub\"]\n}", 1))
	site.tryApply().Expect(t, 1, "both keeps and destroys", "/docs/sub/c.md")
	site.Must("state", "rm", "envai_workspace_directory.all")
	site.Sandbox.ResetRequests()
	site.Apply()
	site.wantWrites("")
}

func TestAccDirectoryFinishesWhatAFailedApplyBegan(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{Quirks: sandbox.AllQuirks()}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		site := directorySite(t, env, cli)
		site.Write("provider.tf", site.Provider("max_concurrent_requests = 1"))
		env.Sandbox.Inject(sandbox.Fault{Method: "POST", Path: workspaceFilesRoute, Status: 403, Skip: 2, Times: 1})
		site.tryApply().Expect(t, 1, `"sub/c.md"`, "the next apply goes on")
		site.wantWrites("POST POST POST")

		// The tainted directory still knows its files: one is edited and one stays. Both replies are lost.
		site.Write("docs/a.md", "edited\n")
		lose := func(method string) sandbox.Fault {
			return sandbox.Fault{Method: method, Path: workspaceFilesRoute, AfterWrite: true, Effect: sandbox.Drop}
		}
		env.Sandbox.Inject(lose("POST"), lose("PUT"), lose("DELETE"))
		wantNoPhrase(t, site.Apply(), "Warning")
		site.wantWrites("POST PUT")

		// A failed update has deleted nothing, and its first write is not repeated.
		env.Sandbox.ClearFaults()
		env.Sandbox.Inject(sandbox.Fault{Method: "POST", Path: workspaceFilesRoute, Status: 403, Times: 1}, lose("DELETE"))
		site.Write("docs/a.md", "edited again\n")
		site.Write("docs/new.md", "new\n")
		site.Remove("docs/b.md")
		site.tryApply().Expect(t, 1, `"new.md"`)
		site.wantWrites("POST PUT")
		wantNoPhrase(t, site.Apply(), "Warning")
		site.wantWrites("DELETE POST")
		site.wantFiles(map[string]string{"/docs/a.md": "edited again\n", "/docs/b.md": "", "/docs/new.md": "new\n"})
		site.Settled()
	})
}

func TestAccDirectoryFinishesAfterAnInterrupt(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("one process cannot send another an interrupt")
	}
	for name, stop := range map[string]func(*acctest.Process){
		"Ctrl-C": func(p *acctest.Process) { p.Signal(os.Interrupt) },
		"kill":   (*acctest.Process).Kill,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const total = 100
			site := directorySiteOn(t, sandbox.Options{})
			for i := range total - 3 {
				site.Write(fmt.Sprintf("docs/%02d.md", i), "text")
			}
			site.Write("provider.tf", site.Provider("max_concurrent_requests = 2"))
			started := make(chan struct{})
			start := sync.OnceFunc(func() { close(started) })
			site.Sandbox.Inject(sandbox.Fault{
				Method: "POST", Path: workspaceFilesRoute, Skip: 5, AfterWrite: true, Delay: 300 * time.Millisecond, Hook: func(sandbox.Request) { start() },
			})
			process := site.Start("apply", "-auto-approve")
			<-started
			stop(process)
			process.Wait()
			if sent := len(site.Sandbox.RequestsTo("POST", workspaceFilesRoute)); sent >= total {
				t.Fatalf("it went on to write all %d files", sent)
			}

			site.Sandbox.ClearFaults()
			site.Apply("-lock=false")
			site.wantWrites(strings.TrimSpace(strings.Repeat("POST ", total)))
		})
	}
}

// The example that the documentation shows for the move from single files.
func TestAccMoveFromFilesToADirectory(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{Quirks: sandbox.AllQuirks()}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		cli.CopyExample("examples/files-to-directory")
		cli.Write("handbook/windows.md", "Saved\r\non Windows.\r\n")
		after, moves := cli.Read("after/main.tf"), cli.Read("after/move.tf")
		cli.Write("main.tf", cli.Read("before/main.tf"))
		cli.Apply()
		site := &contentSite{Env: env, CLI: cli, t: t}
		site.wantWrites("POST POST POST")

		cli.Write("main.tf", after)
		site.tryApply().Expect(t, 1, "both keeps and destroys", "`removed` block")

		cli.Write("move.tf", moves)
		wantNoPhrase(t, cli.Apply().Expect(t, 0, "1 imported, 0 added, 1 changed, 0 destroyed"), "Drift", "Somebody else")
		cli.Remove("move.tf")
		cli.Settled()
		site.wantWrites("")
		site.tryDestroy().Expect(t, 0)
		site.wantWrites("DELETE DELETE DELETE")
	})
}
