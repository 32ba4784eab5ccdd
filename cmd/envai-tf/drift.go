package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"terraform-provider-envai/internal/drift"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/tfplan"
)

type driftOptions struct {
	cli             tfplan.CLI
	format          string
	diff, unmanaged bool
}

func newDriftCommand() *cobra.Command {
	var options driftOptions
	cmd := &cobra.Command{
		Use:   "drift [flags] [-- PLAN ARGUMENTS]",
		Short: "List the differences between Envai and the configuration",
		Long: `Drift compares Envai with the initialised root module in the current directory, and
prints a line for each difference. It writes nothing to the server or to the state.

The exit code is 0 when there is no difference, 2 when there are some, and 1 when the
check could not be made.`,
		Example: `  envai-tf drift
  envai-tf drift --diff --format markdown -- -var-file=production.tfvars`,
		RunE: func(cmd *cobra.Command, args []string) error {
			args, options.cli.PlanArgs = splitAtDash(cmd, args)
			if len(args) > 0 {
				return usageError(cmd, fmt.Errorf("unexpected argument %q: arguments for plan go after --", args[0]))
			}
			format, known := drift.Formats[options.format]
			if !known {
				return usageError(cmd, fmt.Errorf("--format must be text, json or markdown, not %q", options.format))
			}
			differences, err := options.findDifferences(cmd.Context(), cmd.ErrOrStderr())
			if err != nil {
				return fmt.Errorf("could not check for drift: %w", err)
			}
			if _, err := fmt.Fprint(cmd.OutOrStdout(), format(differences)); err != nil || len(differences) == 0 {
				return err
			}
			return errFindings
		},
	}
	addTerraformFlag(cmd, &options.cli)
	cmd.Flags().StringVar(&options.format, "format", "text", "the output's `format`: text, json or markdown")
	cmd.Flags().BoolVar(&options.diff, "diff", false, "show what changed in each value that is not sensitive")
	cmd.Flags().BoolVar(&options.unmanaged, "unmanaged", false, "also list the tools, agents, teams and skills that the state lacks")
	return cmd
}

func (o driftOptions) findDifferences(ctx context.Context, stderr io.Writer) (differences []drift.Difference, err error) {
	if !o.unmanaged {
		plan, err := o.cli.PlanChanges(ctx)
		if err != nil {
			return nil, err
		}
		return drift.Find(plan, o.diff), nil
	}
	err = withClient(ctx, func(client *envaiclient.Client) error {
		plan, err := o.cli.Plan(ctx)
		if err != nil {
			return err
		}
		unmanaged, unchecked, err := drift.FindUnmanaged(ctx, client, plan)
		for _, project := range unchecked {
			fmt.Fprintf(stderr, "Warning: %s was not searched for unmanaged objects. Run again with its key, or set ENVAI_EMAIL and ENVAI_PASSWORD.\n", project)
		}
		differences = append(drift.Find(plan, o.diff), unmanaged...)
		return err
	})
	return differences, err
}
