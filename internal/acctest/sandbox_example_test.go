package acctest_test

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/sandbox"
)

// The example starts its own sandbox. The one that the harness points the CLI
// at stands for the user's real account, which must hear nothing.
func TestAccSandboxExample(t *testing.T) {
	t.Parallel()
	acctest.Program(t, "sh")
	bin := t.TempDir()
	build := sync.OnceValues(exec.CommandContext(t.Context(), "go", "build", "-o", bin, acctest.Path("cmd/envai-sandbox")).CombinedOutput)

	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, account *acctest.Env, cli *acctest.CLI) {
		if output, err := build(); err != nil {
			t.Fatalf("building the sandbox: %v\n%s", err, output)
		}
		cli.Env["PATH"] = bin + string(os.PathListSeparator) + cli.Env["PATH"]
		cli.CopyExample("examples/sandbox-test")
		cli.Write("provider.tf", account.Provider())
		cli.Script("./test.sh", cli.Program).Expect(t, 0, "2 passed, 0 failed")

		cli.Write("main.tf", strings.Replace(cli.Read("main.tf"), "[envai_tool.find_order.name]", "[]", 1))
		cli.Script("./test.sh", cli.Program).Expect(t, 1, "find_order", "1 passed, 1 failed")

		cli.Write("turns.yaml", "turns: [{steps: [{sya: hello}]}]")
		cli.Script("./test.sh", cli.Program).Expect(t, 1, "turns.yaml", "field sya not found")

		if requests := account.Sandbox.Requests(); len(requests) > 0 {
			t.Errorf("the account was sent %s %s", requests[0].Method, requests[0].Path)
		}
	})
}
