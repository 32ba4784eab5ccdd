package filetree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
)

// CheckRemotePath accepts a path at which the server lets a file be written.
func CheckRemotePath(remotePath string) error {
	if !utf8.ValidString(remotePath) {
		return errors.New("it is not UTF-8; rename it")
	}
	return cmp.Or(rules.FilePath(remotePath), rules.WritablePath(remotePath))
}

// CheckDirectoryPath accepts the path of a directory in a workspace.
func CheckDirectoryPath(dir string) error {
	switch {
	case dir == "/":
		return nil
	case strings.HasSuffix(dir, "/"):
		return errors.New("it ends with a slash; remove that slash")
	}
	return rules.FilePath(dir)
}

// Listing is a directory of a workspace at every level. Each list is sorted by path.
type Listing struct {
	Files []envaiclient.FileInfo
	// Directories does not include the one that was asked for.
	Directories []string
	// Full lists the directories that have as many entries as the server will
	// list. They may hold more, so the listing does not prove a file to be absent.
	Full []string
}

// Walk lists dir and every directory under it, with one request for each. A
// directory for which skip returns true is left out; skip may be nil.
func Walk(ctx context.Context, client *envaiclient.Client, workspaceID, dir string, skip func(dir string) bool) (Listing, error) {
	var listing Listing
	for level := []string{dir}; len(level) > 0; {
		listed := make([]envaiclient.File, len(level))
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(client.MaxConcurrentRequests())
		for i, current := range level {
			group.Go(func() (err error) {
				listed[i], err = client.GetFile(ctx, workspaceID, current)
				if current != dir && envaiclient.IsNotFound(err) {
					return nil // It was deleted after its parent was listed.
				}
				if err == nil && current == dir && !listed[i].IsDir() {
					return fmt.Errorf("%q is a file, not a directory", dir)
				}
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return Listing{}, err
		}

		var next []string
		for i, current := range level {
			if len(listed[i].Entries) >= rules.MaxDirectoryEntries {
				listing.Full = append(listing.Full, current)
			}
			for _, entry := range listed[i].Entries {
				switch entryPath := string(entry.Path); {
				case entryPath == current || path.Dir(entryPath) != current || path.Clean(entryPath) != entryPath:
					// Following it could loop, and callers make local file names from these paths.
					return Listing{}, fmt.Errorf("the server lists %q in %q, where it cannot be", entryPath, current)
				case !entry.IsDir():
					listing.Files = append(listing.Files, entry)
				case skip == nil || !skip(entryPath):
					next = append(next, entryPath)
				}
			}
		}
		listing.Directories, level = append(listing.Directories, next...), next
	}
	slices.SortFunc(listing.Files, func(a, b envaiclient.FileInfo) int { return cmp.Compare(a.Path, b.Path) })
	slices.Sort(listing.Directories)
	slices.Sort(listing.Full)
	return listing, nil
}
