package filesync

import (
	"context"
	"errors"
	"path"
	"slices"
	"sync"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/filetree"
	"terraform-provider-envai/internal/rules"
)

var (
	errOtherText = errors.New("a file with other text is there")
	errDirectory = errors.New("a directory with other files is there")
)

// Occupants is what the server has at the paths that a directory wants and does not own.
type Occupants struct {
	// Foreign lists what belongs to somebody else, and must not be touched.
	Foreign []filetree.Problem

	// same has the files that can be adopted without a write.
	same map[string]File
	// blankMemory is the server's own empty /MEMORY.md, which may be overwritten.
	blankMemory map[string]File
	// emptyDirs lists the directories that are in the way, and hold only files that are to be removed.
	emptyDirs []string
}

// FindOccupants looks at the paths of the added files. isRemoved tells which
// files, by their path in the workspace, the same apply deletes.
func (s Server) FindOccupants(ctx context.Context, dir Directory, added map[string]filetree.LocalFile, isRemoved func(remotePath string) bool) (Occupants, error) {
	w := s.workspace(ctx, dir.WorkspaceID)
	found := Occupants{same: map[string]File{}, blankMemory: map[string]File{}}
	candidates, err := w.mayExist(ctx, dir, sortedNames(added))
	if err != nil {
		return found, err
	}

	var mu sync.Mutex
	err = w.forEach(ctx, candidates, func(name string) error {
		remotePath := dir.RemotePath(name)
		file, err := s.Client.GetFile(ctx, dir.WorkspaceID, remotePath)
		var below filetree.Listing
		if err == nil && file.IsDir() {
			below, err = filetree.Walk(ctx, s.Client, dir.WorkspaceID, remotePath, nil)
		}
		if envaiclient.IsNotFound(err) {
			return nil
		} else if err != nil {
			return err
		}
		stays := func(file envaiclient.FileInfo) bool { return !isRemoved(string(file.Path)) }

		mu.Lock()
		defer mu.Unlock()
		switch {
		case file.IsDir() && slices.ContainsFunc(below.Files, stays):
			found.Foreign = append(found.Foreign, filetree.Problem{Name: name, Err: errDirectory})
		case file.IsDir():
			found.emptyDirs = append(append(found.emptyDirs, remotePath), below.Directories...)
		case filetree.TrimmedHash(file.Content) == added[name].TrimmedHash:
			found.same[name] = written(remotePath, added[name].Hash, file.Content)
		case remotePath == rules.MemoryPath && s.IsBlankMemory(file.Content):
			found.blankMemory[name] = File{Hash: filetree.Hash(file.Content)}
		default:
			found.Foreign = append(found.Foreign, filetree.Problem{Name: name, Err: errOtherText})
		}
		return nil
	})
	filetree.SortProblems(found.Foreign)
	return found, err
}

// mayExist returns those of the names that a listing does not show to be free,
// so that a new directory costs one request and not one for each file.
func (w workspace) mayExist(ctx context.Context, dir Directory, names []string) ([]string, error) {
	if len(names) <= 1 {
		return names, nil
	}
	top, err := w.Client.GetFile(ctx, w.id, dir.Path)
	if envaiclient.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	byParent := map[string][]string{}
	for _, name := range names {
		byParent[path.Dir(name)] = append(byParent[path.Dir(name)], name)
	}

	var mu sync.Mutex
	var candidates []string
	err = w.forEach(ctx, sortedNames(byParent), func(parent string) (err error) {
		listing := top
		if parent != "." {
			listing, err = w.Client.GetFile(ctx, w.id, dir.RemotePath(parent))
		}
		if err != nil && !envaiclient.IsNotFound(err) {
			return err
		}
		listed := map[string]bool{}
		for _, entry := range listing.Entries {
			listed[entry.Name] = true
		}
		mu.Lock()
		defer mu.Unlock()
		for _, name := range byParent[parent] {
			// A full listing may have left the file out.
			if listed[path.Base(name)] || len(listing.Entries) >= rules.MaxDirectoryEntries {
				candidates = append(candidates, name)
			}
		}
		return nil
	})
	return candidates, err
}
