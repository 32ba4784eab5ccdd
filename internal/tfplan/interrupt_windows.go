package tfplan

import "os/exec"

// interruptOnCancel lets the CLI stop by itself, because the console has sent
// Ctrl-C to it too. Killing it would leave its state lock behind.
func interruptOnCancel(cmd *exec.Cmd) {
	cmd.Cancel = func() error { return nil }
}
