package resilience

import (
	"net/http"
	"testing"
	"time"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccThousandAgentsUnderARateLimit(t *testing.T) {
	t.Parallel()
	const agents, retryAfter = 1000, time.Second
	env := acctest.New(t, sandbox.Options{RateLimit: 60})
	// A machine too busy to send 60 requests a second would never meet the limit.
	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Skip: agents / 2, Times: 5, Status: http.StatusTooManyRequests, RetryAfter: "1"})
	cli := env.Terraform(t)
	cli.Write("main.tf", `
resource "envai_agent" "many" {
  count         = 1000
  name          = "agent-${count.index}"
  mode          = "subagent"
  system_prompt = "Help."
}`)
	cli.Apply().Expect(t, 0, "1000 added")

	if held := require.OK(env.API.ListAgents(t.Context()))(t); len(held) != agents {
		t.Errorf("the server holds %d agents, want %d", len(held), agents)
	}
	refusedAt, refusals := map[string]time.Time{}, 0 // by body
	creates := env.Sandbox.RequestsTo(http.MethodPost, "/agents")
	for _, create := range creates {
		if waited := create.Time.Sub(refusedAt[string(create.Body)]); waited < retryAfter {
			t.Errorf("sent again after %s, though Retry-After was %s: %s", waited, retryAfter, create.Body)
		}
		if create.Status == http.StatusTooManyRequests {
			refusedAt[string(create.Body)] = create.Time
			refusals++
		}
	}
	if refusals == 0 || len(creates) != agents+refusals {
		t.Errorf("%d creates were sent and %d refused; want some refused, and %d that were not", len(creates), refusals, agents)
	}
	t.Logf("%d refusals in %s", refusals, creates[len(creates)-1].Time.Sub(creates[0].Time).Round(time.Second))
}
