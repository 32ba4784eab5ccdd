//go:build unix

package acctest

import (
	"syscall"

	"terraform-provider-envai/internal/require"
)

// SignalGroup sends a signal to the CLI and its providers, as a terminal or a CI runner does.
func (p *Process) SignalGroup(signal syscall.Signal) {
	p.t.Helper()
	require.NoError(p.t, syscall.Kill(-p.cmd.Process.Pid, signal))
}
