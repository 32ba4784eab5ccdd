package actions

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/action"
)

const (
	progressQueueLines = 1024
	// Terraform takes far longer over a message than over a line, so a backlog of this many
	// lines goes out in messages of up to progressBatchBytes.
	progressBacklogLines = 100
	progressBatchBytes   = 256 << 10
)

// progress prints an action's lines in order, from any goroutine. It sends nothing once the
// action is cancelled, because the first such message ends the call.
type progress struct {
	cancelled <-chan struct{}
	lines     chan string
	drained   chan struct{}
}

func startProgress(ctx context.Context, resp *action.InvokeResponse) *progress {
	p := &progress{ctx.Done(), make(chan string, progressQueueLines), make(chan struct{})}
	go func() {
		defer close(p.drained)
		for line := range p.lines {
			if ctx.Err() == nil {
				resp.SendProgress(action.InvokeProgressEvent{Message: p.withBacklog(line)})
			}
		}
	}()
	return p
}

func (p *progress) withBacklog(line string) string {
	if len(p.lines) < progressBacklogLines {
		return line
	}
	var batch strings.Builder
	batch.WriteString(line)
	for len(p.lines) > 0 && batch.Len() < progressBatchBytes {
		batch.WriteString("\n" + <-p.lines)
	}
	return batch.String()
}

func (p *progress) print(line string) {
	select {
	case p.lines <- line:
	case <-p.cancelled:
	}
}

func (p *progress) finish() {
	close(p.lines)
	select {
	case <-p.drained:
	case <-p.cancelled:
	}
}
