// Package filesync keeps a set of files in a workspace equal to local ones. It
// touches only the files that it wrote or adopted, and knows nothing of Terraform.
package filesync

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/filetree"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/rules"
)

// File is what is known of a file that a directory owns. It has no text.
type File struct {
	// Hash is the filetree.Hash of the text that was last written, or that a refresh found.
	Hash string `json:"hash"`
	// Stored is the hash of what the server made of that text, if it altered it.
	Stored string `json:"stored,omitempty"`
	// Memory is set for /MEMORY.md only. It is the filetree.TrimmedHash of the
	// text that was last written, and a refresh never changes it.
	Memory string `json:"memory,omitempty"`
	// Previous is the hash that a refresh has replaced, until the next apply.
	Previous string `json:"previous,omitempty"`
}

// written describes a file that the server holds as stored, after text was sent or adopted.
func written(remotePath, hash, stored string) File {
	file := File{Hash: hash}
	if storedHash := filetree.Hash(stored); storedHash != hash {
		file.Stored = storedHash
	}
	if remotePath == rules.MemoryPath {
		file.Memory = filetree.TrimmedHash(stored)
	}
	return file
}

func (f File) matches(text string) bool {
	hash := filetree.Hash(text)
	return hash == f.Hash || hash == f.Stored
}

// Directory is the files that one resource owns in a directory of a workspace.
type Directory struct {
	WorkspaceID, Path string
	// Files is keyed by the path relative to Path.
	Files map[string]File
}

// RemotePath returns the path in the workspace of the file with this relative name.
func (d Directory) RemotePath(name string) string { return path.Join(d.Path, name) }

// FileID identifies a file among all workspaces. It is also the id of an envai_workspace_file.
func (d Directory) FileID(name string) string { return d.WorkspaceID + ":" + d.RemotePath(name) }

// Server is the project that a directory's workspace is in.
type Server struct {
	Client    *envaiclient.Client
	Inventory *inventory.Inventory
	// IsBlankMemory recognizes the /MEMORY.md that a server puts in a new workspace.
	IsBlankMemory func(text string) bool
}

// workspace reads the files of one workspace, during one refresh or apply.
type workspace struct {
	Server
	id string
	// confirmExists returns inventory.ErrGone if the credential sees no such workspace.
	confirmExists func() error
}

func (s Server) workspace(ctx context.Context, id string) workspace {
	return workspace{s, id, sync.OnceValue(func() error {
		_, err := s.Inventory.Workspaces.Fetch(ctx, id)
		return err
	})}
}

// readOwned returns the text of a file that should exist. It reports the file
// as missing only on proof, because the caller then forgets it.
func (w workspace) readOwned(ctx context.Context, remotePath string) (text string, exists bool, err error) {
	file, err := w.Client.GetFile(ctx, w.id, remotePath)
	if envaiclient.IsNotFound(err) {
		if err = w.confirmExists(); err == nil {
			err = w.Inventory.ConfirmFilesReachable(ctx, w.id)
		}
		return "", false, err
	}
	return file.Content, err == nil && !file.IsDir(), err
}

// forEach calls do for each name, as many at once as the client allows. After
// the first failure it starts no more, but lets the running calls finish.
func (w workspace) forEach(ctx context.Context, names []string, do func(name string) error) error {
	var group errgroup.Group
	var failed atomic.Bool
	group.SetLimit(w.Client.MaxConcurrentRequests())
	for _, name := range names {
		if failed.Load() {
			break
		}
		group.Go(func() error {
			if failed.Load() {
				return nil
			}
			err := context.Cause(ctx)
			if errors.Is(err, context.Canceled) {
				err = errors.New("the run was interrupted")
			} else if err == nil {
				if err = do(name); err != nil {
					err = fmt.Errorf("%q: %w", name, err)
				}
			}
			if err != nil {
				failed.Store(true)
			}
			return err
		})
	}
	return group.Wait()
}

func sortedNames[T any](files map[string]T) []string { return slices.Sorted(maps.Keys(files)) }
