//go:build linux

package resilience

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"syscall"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/sandbox"
)

const (
	listAgents = `data "envai_agents" "all" {}`
	getAgent   = `data "envai_agent" "one" { id = "agt_01ARZ3NDEKTSV4RRFFQ69G5FAV" }`
	mebibyte   = 1 << 20
)

func TestAccOversizedReplyIsRefusedInBoundedMemory(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		config   string
		limitMiB int64
		// serve stands in for the sandbox, which sends JSON without end.
		serve http.HandlerFunc
	}{
		"endless object":    {getAgent, 16, nil},
		"endless list":      {listAgents, 128, nil},
		"compressed object": {getAgent, 16, serveCompressedGibibyte},
		"announced list": {listAgents, 128, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "1000000000000")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			env := acctest.New(t, sandbox.Options{})
			env.Sandbox.Inject(sandbox.Fault{Effect: sandbox.Endless})
			cli := env.Terraform(t)
			if c.serve != nil {
				server := httptest.NewServer(c.serve)
				defer server.Close()
				cli.Env["ENVAI_BASE_URL"] = server.URL
			}
			cli.Write("main.tf", c.config)
			cli.Must("init")

			plan := cli.Command(t.Context(), cli.Program, "plan")
			output, err := plan.CombinedOutput()
			if want := fmt.Sprintf("larger than the limit of %d MiB", c.limitMiB); err == nil || !acctest.Phrase(want).Match(output) {
				t.Fatalf("want an error saying %q, got %v:\n%s", want, err, output)
			}
			if sent := len(env.Sandbox.Requests()); sent > 1 {
				t.Errorf("it was asked for %d times", sent)
			}

			// The peak of the CLI or of the provider, whichever is higher. Linux counts in KiB.
			peakMiB := int64(plan.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) >> 10 //nolint:unconvert // int32 on some platforms
			t.Logf("peak memory: %d MiB", peakMiB)
			if allowed := 256 + 3*c.limitMiB; peakMiB > allowed {
				t.Errorf("peak memory is %d MiB, want at most %d", peakMiB, allowed)
			}
		})
	}
}

// serveCompressedGibibyte sends one gzip member again and again, which reads as one body.
func serveCompressedGibibyte(w http.ResponseWriter, _ *http.Request) {
	var member bytes.Buffer
	compressor := gzip.NewWriter(&member)
	_, _ = compressor.Write(bytes.Repeat([]byte(" "), mebibyte)) // a buffer takes everything
	_ = compressor.Close()
	w.Header().Set("Content-Encoding", "gzip")
	_, _ = w.Write(bytes.Repeat(member.Bytes(), 1024)) // the client is meant to hang up
}
