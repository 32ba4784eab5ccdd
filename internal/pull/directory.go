package pull

import (
	"context"
	"fmt"
	"path"
	"slices"

	"golang.org/x/sync/errgroup"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/filetree"
	"terraform-provider-envai/internal/tfplan"
)

// fetchFiles reads the text of the changed files of directories, because a plan has only their hashes.
func (p *puller) fetchFiles(ctx context.Context) error {
	changes := slices.DeleteFunc(slices.Clone(p.changes), func(c *change) bool { return !c.selected || c.file == "" || c.server == nil })
	if len(changes) == 0 {
		return nil
	}
	return p.WithClient(ctx, func(client *envaiclient.Client) error {
		// A directory is in the project of its workspace.
		for _, resource := range slices.Concat(p.plan.Resources, p.plan.DataSources) {
			holdsChange := func(c *change) bool { return c.resource.Server["workspace_id"] == resource.Server["id"] }
			if resource.Type == "envai_workspace" && slices.ContainsFunc(changes, holdsChange) {
				if err := tfplan.CheckProject(ctx, client, []*tfplan.Resource{resource}); err != nil {
					return err
				}
			}
		}
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(client.MaxConcurrentRequests())
		for _, c := range changes {
			group.Go(func() error { return c.fetchFile(ctx, client) })
		}
		return group.Wait()
	})
}

func (c *change) fetchFile(ctx context.Context, client *envaiclient.Client) error {
	workspaceID, _ := c.resource.Server["workspace_id"].(string)
	dir, _ := c.resource.Server["path"].(string)
	file, err := client.GetFile(ctx, workspaceID, path.Join(dir, c.file))
	switch {
	case envaiclient.IsNotFound(err):
		return fmt.Errorf("%s: the plan has just read this file, so the ENVAI_* variables are probably for another project than the state's: %w", c.slot, err)
	case err != nil:
		return fmt.Errorf("%s: %w", c.slot, err)
	}
	c.fileText = file.Content
	if c.left == nil && filetree.Hash(file.Content) != c.server {
		c.left = errChangedAgain
	}
	return nil
}
