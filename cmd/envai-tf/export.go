package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/export"
	"terraform-provider-envai/internal/plaintext"
)

func newExportCommand() *cobra.Command {
	var team string
	var workspaces []string
	cmd := &cobra.Command{
		Use:   "export DIR",
		Short: "Write a project's objects as a new root module",
		Long: `Export writes the project's tools, agents, teams and skills as a root module in DIR,
which must be new or empty. The module imports them, so its first plan changes nothing.
It writes nothing to the server, and needs neither Terraform nor OpenTofu.

No workspace is read unless you name it. API keys, /MEMORY.md and the wiki are never exported.`,
		Example: `  envai-tf export infra
  envai-tf export support --team "Customer support" --workspace Handbook`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return usageError(cmd, errors.New("give one argument: the directory to write"))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("team") && team == "" {
				return usageError(cmd, errors.New("--team needs a name or an id"))
			}
			project, err := exportProject(cmd.Context(), args[0], team, workspaces)
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), plaintext.Clean(exportReport(project, args[0])))
			return err
		},
	}
	cmd.Flags().StringVar(&team, "team", "", "export only the team with this `name` or id, its agents and their tools")
	cmd.Flags().StringArrayVar(&workspaces, "workspace", nil, "add the workspace with this `name` or id, with its text files; may be repeated")
	return cmd
}

func exportProject(ctx context.Context, dir, team string, workspaces []string) (project *export.Project, err error) {
	if err := export.CheckDir(dir); err != nil {
		return nil, err
	}
	err = withClient(ctx, func(client *envaiclient.Client) error {
		if project, err = export.Read(ctx, client); err != nil {
			return err
		}
		if team != "" {
			if err := project.NarrowToTeam(ctx, team); err != nil {
				return err
			}
		}
		return project.AddWorkspaces(ctx, client, workspaces)
	})
	if err != nil {
		return nil, err
	}
	module, err := export.Render(project, export.Existing{})
	if err != nil {
		return nil, err
	}
	return project, export.Write(ctx, dir, module)
}

func exportReport(project *export.Project, dir string) string {
	leftOut := append([]string{"API keys, whose tokens cannot be read."}, project.LeftOut...)
	return fmt.Sprintf(`Exported %s to %s.

Left out:
  - %s

Next, in that directory, with terraform or tofu:
  terraform init
  terraform apply   # imports the objects, and writes nothing to Envai
  rm -f %s
  terraform apply   # stores create_before_destroy, which an import leaves out
`, project.Summary(), dir, strings.Join(leftOut, "\n  - "), export.ImportsFile)
}
