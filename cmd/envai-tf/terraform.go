package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"terraform-provider-envai/internal/tfplan"
)

// addTerraformFlag adds the flag that chooses the CLI.
func addTerraformFlag(cmd *cobra.Command, cli *tfplan.CLI) {
	cmd.Flags().StringVar(&cli.Program, "terraform", cmp.Or(os.Getenv("TERRAFORM"), "terraform"),
		"the `path` or name of Terraform or OpenTofu (or set TERRAFORM)")
}

// splitAtDash separates a command's own arguments from those after "--", which go to plan.
func splitAtDash(cmd *cobra.Command, args []string) (own, planArgs []string) {
	if at := cmd.ArgsLenAtDash(); at >= 0 {
		return args[:at], args[at:]
	}
	return args, nil
}
