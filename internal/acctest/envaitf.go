package acctest

import (
	"sync"

	"terraform-provider-envai/internal/require"
)

var envaiTFExecutable = sync.OnceValues(func() (string, error) {
	return builtExecutable("ENVAI_TF", "./cmd/envai-tf", "envai-tf")
})

// StartEnvaiTF begins the built envai-tf in the root module, with the same environment as the
// CLI, and does not wait for it.
func (c *CLI) StartEnvaiTF(args ...string) *Process {
	c.t.Helper()
	executable, err := envaiTFExecutable()
	require.NoError(c.t, err)
	return start(c.t, c.Command(c.t.Context(), executable, args...))
}

// EnvaiTF runs the built envai-tf in the root module to its end, whatever its exit code.
func (c *CLI) EnvaiTF(args ...string) Result {
	c.t.Helper()
	return c.StartEnvaiTF(args...).Wait()
}
