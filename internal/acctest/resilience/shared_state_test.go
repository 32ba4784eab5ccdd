//go:build unix

package resilience

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/postgres"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccTwoAppliesAtOnceDoubleNothing(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(*acctest.Env, testing.TB) *acctest.CLI{
		"terraform": (*acctest.Env).Terraform, "opentofu": (*acctest.Env).OpenTofu,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			env := acctest.New(t, sandbox.Options{})
			database := require.OK(postgres.Start(t.Context(), acctest.Program(t, "initdb")))(t)
			defer database.Close()
			first, second := open(env, t), open(env, t)
			writeWave(second)
			for _, node := range []*acctest.CLI{first, second} {
				node.Write("backend.tf", "terraform {\n  backend \"pg\" {}\n}\n")
				node.Env["PG_CONN_STR"] = database.URL
				node.Must("init")
			}

			running, release := startWave(t, env, first)
			env.Sandbox.ResetRequests()
			second.Run("apply", "-auto-approve").Expect(t, 1, "Error acquiring the state lock")
			waiting := second.Start("apply", "-auto-approve", "-lock-timeout=10m")
			waiting.Await("Acquiring state lock")
			if sent := env.Sandbox.Requests(); len(sent) > 0 {
				t.Errorf("%s %s was sent without the lock", sent[0].Method, sent[0].Path)
			}

			release()
			running.Wait().Expect(t, 0, "9 added")
			waiting.Wait().Expect(t, 0, "0 added, 0 changed, 0 destroyed")
			if diff := cmp.Diff(waveOnServer(t, env), waveInState(t, second)); diff != "" {
				t.Errorf("(-on the server +in state):\n%s", diff)
			}
		})
	}
}
