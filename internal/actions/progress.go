package actions

import (
	"context"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/action"
)

const (
	// progressInterval spaces out the messages. Terraform 1.15 crashes if a second message arrives
	// just after Ctrl-C, and it prints one long message much faster than many short ones.
	progressInterval = 50 * time.Millisecond
	// These limit the size of a message, and slow the action down when Terraform cannot keep up.
	progressQueueLines   = 16 << 10
	progressMessageBytes = 1 << 20
)

// progress prints an action's lines in order, from any goroutine. Lines that come together
// share a message.
type progress struct {
	lines   chan string
	closing chan struct{}
	drained chan struct{}
}

func startProgress(ctx context.Context, resp *action.InvokeResponse) *progress {
	p := &progress{make(chan string, progressQueueLines), make(chan struct{}), make(chan struct{})}
	go func() {
		defer close(p.drained)
		for line := range p.lines {
			if ctx.Err() != nil {
				continue // a message would now end the call
			}
			resp.SendProgress(action.InvokeProgressEvent{Message: p.withBacklog(line)})
			select {
			case <-time.After(progressInterval):
			case <-p.closing:
			}
		}
	}()
	return p
}

func (p *progress) withBacklog(line string) string {
	if len(p.lines) == 0 {
		return line
	}
	// Terraform puts the action's name before a message, so a block starts on a line of its own.
	var message strings.Builder
	message.WriteString("\n" + line)
	for len(p.lines) > 0 && message.Len() < progressMessageBytes {
		message.WriteString("\n" + <-p.lines)
	}
	return message.String()
}

func (p *progress) print(line string) { p.lines <- line }

func (p *progress) finish() {
	close(p.lines)
	close(p.closing)
	<-p.drained
}
