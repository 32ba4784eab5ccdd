//go:build !unix

package acctest

import "os/exec"

// cancelWithChildren does nothing where there are no process groups: cancelling kills the command alone.
func cancelWithChildren(*exec.Cmd) {}
