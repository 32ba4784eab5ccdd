package acctest

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
)

// TestSweepLive is the last step of `make testacc-live`. It deletes what any
// run left behind, so only one run at a time may use a project.
func TestSweepLive(t *testing.T) {
	if !isLive() {
		t.Skip("only for a live server")
	}
	deleted, err := Any(t).sweep(t.Context(), "")
	t.Logf("swept %d objects: %q", len(deleted), deleted)
	require.NoError(t, err)
}

func TestAccSweepTakesOnlyTestObjects(t *testing.T) {
	t.Parallel()
	EachSandbox(t, func(t *testing.T, env *Env) {
		ours, anotherTests := env.Name("x"), newPrefix()+"x"
		for _, name := range []string{ours, anotherTests, "tfacc_mine", "my_" + ours} {
			createOneOfEach(t, env, name)
		}
		// The second sweep, with no prefix, finds only what the first had to leave.
		for _, sweep := range []struct{ prefix, name string }{{env.prefix, ours}, {"", anotherTests}} {
			deleted, err := env.sweep(t.Context(), sweep.prefix)
			require.NoError(t, err)
			var want []string
			for _, kind := range []string{"workspace", "team", "agent", "tool", "skill", "key"} {
				if env.Current() || kind != "workspace" && kind != "skill" {
					want = append(want, kind+" "+sweep.name)
				}
			}
			if diff := cmp.Diff(want, deleted); diff != "" {
				t.Errorf("sweep of %q (-want +got):\n%s", sweep.prefix, diff)
			}
		}

		agents, err := env.API.ListAgents(t.Context())
		require.NoError(t, err)
		var left []string
		for _, agent := range agents {
			left = append(left, agent.Name)
		}
		slices.Sort(left)
		if diff := cmp.Diff([]string{"my_" + ours, "tfacc_mine"}, left); diff != "" {
			t.Errorf("agents left (-want +got):\n%s", diff)
		}
	})
}

func createOneOfEach(t *testing.T, env *Env, name string) {
	t.Helper()
	ctx, api := t.Context(), env.API
	agent, err := api.CreateAgent(ctx, envaiclient.AgentFields{Name: &name, Mode: new("primary"), SystemPrompt: &name})
	require.NoError(t, err)
	_, err = api.CreateTeam(ctx, envaiclient.TeamFields{Name: &name, OrchestratorID: &agent.ID})
	require.NoError(t, err)
	_, err = api.CreateWorkspace(ctx, envaiclient.WorkspaceFields{Name: &name})
	require.NoError(t, err)
	_, err = api.CreateTool(ctx, envaiclient.ToolFields{Name: &name, Parameters: []byte(`{"type":"object"}`)})
	require.NoError(t, err)
	if env.Current() {
		_, err = api.CreateSkill(ctx, envaiclient.SkillFields{Name: &name, Content: &name})
		require.NoError(t, err)
	}
	_, err = api.CreateAPIKey(ctx, envaiclient.APIKeyFields{Name: &name})
	require.NoError(t, err)
}
