package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"terraform-provider-envai/internal/pull"
)

func newPullCommand() *cobra.Command {
	options := pull.Options{WithClient: withClient}
	cmd := &cobra.Command{
		Use:   "pull [ADDRESS...] [flags] [-- PLAN ARGUMENTS]",
		Short: "Write changes made outside Terraform into the configuration",
		Long: `Pull writes the changes that were made on the server into the files that the values
came from, and merges them with your unapplied edits. Run it in an initialised root
module. It writes nothing to the server or to the state.

An address is a resource, an instance or a module. Without one, everything is pulled.
What cannot be pulled is listed, and the server's value is saved under ` + pull.SaveDir + `/.

The exit code is 0 when everything was pulled or there was nothing to pull, 2 when
something is left for a person, and 1 on an error.`,
		Example: `  envai-tf pull
  envai-tf pull --dry-run envai_agent.analyst -- -var-file=production.tfvars`,
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Addresses, options.CLI.PlanArgs = splitAtDash(cmd, args)
			report, err := pull.Run(cmd.Context(), options)
			if err != nil {
				return err
			}
			if _, err := fmt.Fprint(cmd.OutOrStdout(), report); err != nil || len(report.Left) == 0 {
				return err
			}
			return errFindings
		},
	}
	addTerraformFlag(cmd, &options.CLI)
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "print the diff and change no file")
	cmd.Flags().BoolVar(&options.Unmanaged, "unmanaged", false, "also add the tools, agents, teams and skills that the state lacks")
	return cmd
}
