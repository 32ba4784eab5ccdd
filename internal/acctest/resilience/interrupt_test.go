//go:build unix

package resilience

import (
	"fmt"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccInterruptKeepsAllThatWasMade(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		apply, release := startWave(t, env, cli)
		apply.Signal(os.Interrupt)
		apply.Await("Interrupt received")
		// Nothing shows when the provider has been told. If this is too soon, the test only proves less.
		time.AfterFunc(time.Second, release)
		result := apply.Wait()

		made := waveOnServer(t, env)
		if diff := cmp.Diff(made, waveInState(t, cli)); diff != "" || len(made) != len(createPaths) {
			t.Fatalf("%d types were made (-on the server +in state):\n%s\n%s", len(made), diff, result.Output)
		}

		cli.Apply()
		cli.Settled()
		if diff := cmp.Diff(waveOnServer(t, env), waveInState(t, cli)); diff != "" {
			t.Errorf("after the next apply (-on the server +in state):\n%s", diff)
		}
	})
}

var importAdvice = regexp.MustCompile(`import \{\s+to = (\w+)\..*\s+id = (".*")`)

// advisedImports turns the advice in a command's output into import blocks, by address.
func advisedImports(result acctest.Result) map[string]string {
	blocks := map[string]string{}
	for _, advice := range importAdvice.FindAllStringSubmatch(result.Output, -1) {
		address := advice[1] + ".wave"
		blocks[address] = fmt.Sprintf("import {\n  to = %s\n  id = %s\n}\n", address, advice[2])
	}
	return blocks
}

func TestAccKillDuplicatesNoNamedObject(t *testing.T) {
	t.Parallel()
	uniquelyNamed := []string{"envai_tool.wave", "envai_agent.wave", "envai_team.wave", "envai_skill.wave", "envai_workspace_file.wave"}
	freelyNamed := []string{"envai_workspace.wave", "envai_api_key.wave", "envai_chat.wave"}

	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		apply, release := startWave(t, env, cli)
		apply.Kill()
		apply.Wait()
		release()
		orphans := waveOnServer(t, env)
		paste := func(result acctest.Result, addresses []string) {
			t.Helper()
			for _, address := range addresses {
				block, advised := advisedImports(result)[address]
				if !advised {
					t.Fatalf("nothing says how to import %s:\n%s", address, result.Output)
				}
				cli.Write(address+".tf", block)
			}
		}

		// Where a second object of a name is allowed, only the plan can warn. Elsewhere the apply refuses too.
		paste(cli.Must("plan"), freelyNamed)
		paste(cli.Run("apply", "-auto-approve").Expect(t, 1, "is taken"), uniquelyNamed)
		cli.Apply()
		cli.Settled()

		onServer, inState := waveOnServer(t, env), waveInState(t, cli)
		for _, address := range append(uniquelyNamed, freelyNamed...) {
			if want := orphans[address]; len(want) != 1 || !cmp.Equal(onServer[address], want) || !cmp.Equal(inState[address], want) {
				t.Errorf("%s: the killed run made %s, the server has %s and the state %s", address, want, onServer[address], inState[address])
			}
		}
	})
}
