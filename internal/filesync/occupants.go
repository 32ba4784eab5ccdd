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
	errNotParent = errors.New("a file is where a directory must be")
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

// CheckDestination fails if the added files could not be written. A replacement asks before it
// deletes the old files, so it also looks at every directory on the way.
func (s Server) CheckDestination(ctx context.Context, dir Directory, added map[string]filetree.LocalFile, isRemoved func(remotePath string) bool) error {
	w := s.workspace(ctx, dir.WorkspaceID)
	if err := w.confirmExists(); err != nil {
		return err
	}
	occupants, err := s.FindOccupants(ctx, dir, added, isRemoved)
	if err != nil {
		return err
	}
	parents := map[string]bool{}
	for name := range added {
		for parent := path.Dir(dir.RemotePath(name)); parent != "/"; parent = path.Dir(parent) {
			parents[parent] = true
		}
	}
	var mu sync.Mutex
	err = w.forEach(ctx, sortedNames(parents), func(parent string) error {
		file, err := s.Client.GetFile(ctx, w.id, parent)
		if envaiclient.IsNotFound(err) {
			return nil
		} else if err == nil && !file.IsDir() && !isRemoved(parent) {
			mu.Lock()
			defer mu.Unlock()
			occupants.Foreign = append(occupants.Foreign, filetree.Problem{Name: parent, Err: errNotParent})
		}
		return err
	})
	if err == nil && len(occupants.Foreign) > 0 {
		filetree.SortProblems(occupants.Foreign)
		return ForeignFilesError(occupants.Foreign)
	}
	return err
}

// RemoveEmptyDirectory deletes a directory that holds no file at any level. Some servers keep
// one after its last file is deleted.
func (s Server) RemoveEmptyDirectory(ctx context.Context, workspaceID, remotePath string) error {
	occupants, err := s.FindOccupants(ctx, Directory{WorkspaceID: workspaceID, Path: "/"},
		map[string]filetree.LocalFile{remotePath: {}}, func(string) bool { return false })
	if err != nil {
		return err
	}
	return s.workspace(ctx, workspaceID).removeEmptyDirs(ctx, occupants.emptyDirs)
}

// removeEmptyDirs starts with the deepest. The deletes are not recursive, so the server refuses any that would lose a file.
func (w workspace) removeEmptyDirs(ctx context.Context, dirs []string) error {
	slices.Sort(dirs)
	for _, dir := range slices.Backward(dirs) {
		if err := w.Client.DeleteFile(ctx, w.id, dir, false); err != nil && !envaiclient.IsNotFound(err) {
			return err
		}
	}
	return nil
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
