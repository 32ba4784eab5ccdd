package provider

import (
	"context"
	"log"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// These limit the two stages of a shutdown. Both take milliseconds unless the server is slow.
const (
	// drainTime is how long running calls get to end what they started, such as a turn.
	drainTime = 15 * time.Second
	// cleanupTime is how long the registered cleanups and the sign-out may take.
	cleanupTime = 8 * time.Second
)

// terminateDelay lets the calls in flight end before SIGTERM revokes a key
// that they may be using, in this provider or in another.
const terminateDelay = 3 * time.Second

// Close ends all that the provider has started: it cancels the running calls
// and waits for them, runs the clean-ups, and signs out.
func (p *Provider) Close(ctx context.Context) {
	// A second caller must not let the process exit while the first is at work.
	p.closing.Do(func() {
		p.stop(ctx)
		draining, cancel := context.WithTimeout(ctx, drainTime)
		defer cancel()
		p.server.awaitRunning(draining)
		p.endSession(ctx)
	})
}

// stop has the effect of Ctrl-C.
func (p *Provider) stop(ctx context.Context) {
	_, _ = p.server.StopProvider(ctx, &tfprotov6.StopProviderRequest{}) // The framework's StopProvider cannot fail.
}

func (p *Provider) endSession(ctx context.Context) { cleanUp(ctx, p.handle.Close) }

// terminate runs the clean-ups without waiting for Terraform to close the
// provider, because SIGKILL often follows SIGTERM within seconds. The provider
// goes on serving, so that what was made still reaches the state.
func (p *Provider) terminate(ctx context.Context) {
	p.stop(ctx)
	time.Sleep(terminateDelay)
	if s := p.handle.Current(); s != nil {
		cleanUp(ctx, s.Client.RunCleanups)
	}
}

// cleanUp only logs a failure, because Terraform accepts no diagnostics outside a call.
func cleanUp(ctx context.Context, run func(context.Context) error) {
	ctx, cancel := context.WithTimeout(ctx, cleanupTime)
	defer cancel()
	if err := run(ctx); err != nil {
		log.Printf("[ERROR] %v", err)
	}
}
