package inventory

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/sandbox"
)

// agentWriter writes agents to a sandbox through the inventory.
type agentWriter struct {
	*Inventory
	server *sandbox.Server
	// outside bypasses the sandbox's faults.
	outside *envaiclient.Client
}

func newAgentWriter(t *testing.T) agentWriter {
	t.Helper()
	server, err := sandbox.Start(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	client, clientErr := envaiclient.New(envaiclient.Config{BaseURL: server.URL, APIKey: server.Credentials.APIKey})
	outside, outsideErr := envaiclient.New(envaiclient.Config{BaseURL: server.QuietURL, APIKey: server.Credentials.APIKey})
	if err := errors.Join(clientErr, outsideErr); err != nil {
		t.Fatal(err)
	}
	return agentWriter{New(client), server, outside}
}

func agentFields(prompt string) envaiclient.AgentFields {
	return envaiclient.AgentFields{Name: new("a"), Mode: new("primary"), SystemPrompt: &prompt}
}

func (w agentWriter) create(ctx context.Context, prompt string) (envaiclient.Agent, error) {
	return w.Agents.Create(ctx, Write[envaiclient.Agent]{
		Name: "a",
		Send: func(ctx context.Context) (envaiclient.Agent, error) {
			return w.client.CreateAgent(ctx, agentFields(prompt))
		},
		MatchesStored: func(agent envaiclient.Agent) bool { return agent.SystemPrompt == prompt },
	})
}

func TestALostCreateDoesNotAdoptAnObjectWithOtherContent(t *testing.T) {
	t.Parallel()
	w := newAgentWriter(t)
	theirs := make(chan string, 1)
	w.server.Inject(sandbox.Fault{Method: "POST", Effect: sandbox.Drop, Hook: func(sandbox.Request) {
		agent, _ := w.outside.CreateAgent(t.Context(), agentFields("Theirs."))
		theirs <- agent.ID
	}})
	_, err := w.create(t.Context(), "Ours.")
	if unproven, ok := errors.AsType[*UnconfirmedWriteError](err); !ok || !slices.Equal(unproven.Candidates, []string{<-theirs}) {
		t.Errorf("got %v, want an error that names their agent", err)
	}
}

func TestTwoCreatesOfOneNameNeverShareAnObject(t *testing.T) {
	t.Parallel()
	w := newAgentWriter(t)
	// The first request never lands. It is held until the second has had time to overtake it.
	w.server.Inject(sandbox.Fault{Method: "POST", Effect: sandbox.Drop, Times: 1, Delay: 200 * time.Millisecond})
	var group sync.WaitGroup
	errs := make([]error, 2)
	for i := range errs {
		group.Go(func() { _, errs[i] = w.create(t.Context(), "The same.") })
	}
	group.Wait()
	if (errs[0] == nil) == (errs[1] == nil) {
		t.Errorf("exactly one create may own the agent, and they gave %v", errs)
	}
}

func TestALostUpdateMustBeSeenToHaveLanded(t *testing.T) {
	t.Parallel()
	for _, landed := range []bool{false, true} {
		w := newAgentWriter(t)
		agent, err := w.create(t.Context(), "Old.")
		if err != nil {
			t.Fatal(err)
		}
		w.server.Inject(sandbox.Fault{Method: "PUT", Effect: sandbox.Drop, AfterWrite: landed})
		_, err = w.Agents.Update(t.Context(), agent.ID, Write[envaiclient.Agent]{
			Send: func(ctx context.Context) (envaiclient.Agent, error) {
				return w.client.UpdateAgent(ctx, agent.ID, agentFields("New."))
			},
			MatchesStored: func(agent envaiclient.Agent) bool { return agent.SystemPrompt == "New." },
		})
		if (err == nil) != landed {
			t.Errorf("landed is %t, and the update gave %v", landed, err)
		}
	}
}
