//go:build unix

package tfplan

import (
	"os"
	"os/exec"
	"syscall"
)

// interruptOnCancel makes sure that the CLI gets exactly one interrupt. After a
// second one it exits without releasing its state lock, so it runs in its own
// process group, where the terminal's Ctrl-C does not reach it.
func interruptOnCancel(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
}
