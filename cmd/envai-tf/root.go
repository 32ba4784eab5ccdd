package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "envai-tf",
		Short: "Work with the Envai teams that Terraform manages",
		Long: `envai-tf works with the Envai teams that Terraform or OpenTofu manages.

It reads the same environment variables as the provider, such as ENVAI_BASE_URL and
ENVAI_API_KEY.

The exit code is 0 when all is well, 2 when the command found something that needs
attention, and 1 when it could not do its work.`,
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(
		newExportCommand(),
		newDriftCommand(),
		newPullCommand(),
		newTestCommand(),
		newVersionCommand(),
	)
	return root
}

// usageError points from a mistake on the command line to the command's help.
func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nRun \"%s --help\" for the arguments and flags", err, cmd.CommandPath())
}
