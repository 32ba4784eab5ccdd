// Command envai-tf does the work around the Envai provider that Terraform has no command for.
//
// Each subcommand has a file here that reads its flags and prints its result. The work itself
// is in the packages under internal/, which the provider uses too.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/plaintext"
)

// version is set by the release build.
var version = "dev"

// The exit codes follow terraform plan -detailed-exitcode.
const (
	exitOK       = 0
	exitError    = 1
	exitFindings = 2
)

// errFindings makes the command exit with exitFindings. A subcommand returns it when it did its
// work and has printed something that needs attention, such as a failed case.
var errFindings = errors.New("the command found something that needs attention")

func main() {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT}
	if !signal.Ignored(syscall.SIGHUP) { // under nohup, a closed terminal must not stop the command
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	// The first signal lets the command clean up. A second one ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (exitCode int) {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return exitOK
	case errors.Is(err, errFindings):
		return exitFindings
	default:
		fmt.Fprintln(stderr, "Error:", plaintext.Clean(envaiclient.Explain(err)))
		return exitError
	}
}
