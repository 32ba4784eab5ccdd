package resources_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/sandbox"
)

// BenchmarkLargeWikiSource has Terraform plan and apply a 500 MB source, and
// reports the peak resident memory of the provider that hashed and sent it.
func BenchmarkLargeWikiSource(b *testing.B) {
	const megabyte, size, limit = 1_000_000, 500_000_000, 100_000_000
	env := acctest.New(b, sandbox.Options{})
	cli := env.Terraform(b)
	cli.Write("main.tf", block("envai_workspace", "this", `name = "large"`)+
		block("envai_wiki_source", "this", "workspace_id = envai_workspace.this.id", `source = "large.mp4"`)+
		"output \"workspace\" { value = envai_workspace.this.id }\n")
	cli.Write("large.mp4", "")
	if err := os.Truncate(filepath.Join(cli.Dir, "large.mp4"), size); err != nil {
		b.Fatal(err)
	}
	cli.Must("init")

	// The provider asks about the conversion once the upload is over.
	var peak atomic.Int64
	env.Sandbox.Inject(sandbox.Fault{Method: "GET", Path: wikiUploads + "/*", Hook: func(sandbox.Request) {
		peak.Store(max(peak.Load(), providerPeakMemory(cli.Dir)))
	}})
	b.SetBytes(size)
	for b.Loop() {
		cli.Remove("terraform.tfstate")
		cli.Apply()
	}

	b.ReportMetric(float64(peak.Load())/megabyte, "peak-MB")
	if sources := env.Sandbox.WikiSources(cli.Output("workspace")); len(sources) != 1 || sources[0].Size != size {
		b.Errorf("the server holds %+v", sources)
	}
	if peak.Load() == 0 || peak.Load() > limit {
		b.Errorf("the provider's peak is %d bytes, want under %d", peak.Load(), limit)
	}
}

// providerPeakMemory gives the peak, in bytes, of the provider that is running in dir, or 0.
func providerPeakMemory(dir string) int64 {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		program, _ := os.Readlink(process + "/exe")
		workdir, _ := os.Readlink(process + "/cwd")
		if workdir == dir && strings.HasPrefix(filepath.Base(program), "terraform-provider-envai") {
			status, _ := os.ReadFile(process + "/status")
			_, peak, _ := strings.Cut(string(status), "VmHWM:")
			var kibibytes int64
			_, _ = fmt.Sscan(peak, &kibibytes)
			return kibibytes << 10
		}
	}
	return 0
}
