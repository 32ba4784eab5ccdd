package inventory

import "context"

// Directory is a path in a workspace, under which one resource manages files.
// The server makes and removes directories by itself, so this one exists for as
// long as its workspace does.
type Directory struct {
	WorkspaceID, Path string
}

// Directories returns a workspace's directories, by path.
func (i *Inventory) Directories(workspaceID string) *Collection[Directory] {
	path := func(d Directory) string { return d.Path }
	return newCollection(endpoints[Directory]{
		key: path, name: path,
		get: func(ctx context.Context, path string) (Directory, error) {
			_, err := i.Workspaces.Get(ctx, workspaceID)
			return Directory{WorkspaceID: workspaceID, Path: path}, err
		},
	})
}
