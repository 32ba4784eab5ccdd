package pull

import (
	"context"
	"fmt"
	"path"
	"slices"

	"golang.org/x/sync/errgroup"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/filetree"
)

// fetchFiles reads the text of the changed files of directories, because a plan has only their hashes.
func (p *puller) fetchFiles(ctx context.Context) error {
	changes := slices.DeleteFunc(slices.Clone(p.changes), func(c *change) bool { return !c.selected || c.file == "" || c.server == nil })
	if len(changes) == 0 {
		return nil
	}
	return p.WithClient(ctx, func(client *envaiclient.Client) error {
		clients := map[string]*envaiclient.Client{}
		for _, c := range changes {
			if id := c.workspaceID(); clients[id] == nil {
				var err error
				if clients[id], err = p.clientForWorkspace(ctx, client, id); err != nil {
					return err
				}
			}
		}
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(client.MaxConcurrentRequests())
		for _, c := range changes {
			group.Go(func() error { return c.fetchFile(ctx, clients[c.workspaceID()]) })
		}
		return group.Wait()
	})
}

// clientForWorkspace returns a client for the workspace's project.
func (p *puller) clientForWorkspace(ctx context.Context, client *envaiclient.Client, id string) (*envaiclient.Client, error) {
	for _, resource := range slices.Concat(p.plan.Resources, p.plan.DataSources) {
		if resource.Type == "envai_workspace" && resource.Server["id"] == id {
			project, _ := resource.Server["project_id"].(string)
			return p.plan.ClientFor(ctx, client, project)
		}
	}
	if client.HasAPIKey() {
		return client, nil
	}
	project, err := client.ProjectOfWorkspace(ctx, id)
	if err != nil {
		return nil, err
	}
	return client.ForProject(ctx, project)
}

func (c *change) workspaceID() string {
	id, _ := c.resource.Server["workspace_id"].(string)
	return id
}

func (c *change) fetchFile(ctx context.Context, client *envaiclient.Client) error {
	dir, _ := c.resource.Server["path"].(string)
	file, err := client.GetFile(ctx, c.workspaceID(), path.Join(dir, c.file))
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
