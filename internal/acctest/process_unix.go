//go:build unix

package acctest

import (
	"os/exec"
	"syscall"
)

// cancelWithChildren gives the command its own process group, so that cancelling it kills its providers too.
func cancelWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
