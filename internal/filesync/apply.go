package filesync

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"sync"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/filetree"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/rules"
)

// Job is one apply of one directory.
type Job struct {
	// Owned is the directory as the plan saw it.
	Owned Directory
	// Wanted is empty for a destroy.
	Wanted   map[string]filetree.LocalFile
	Handover *Handover
	// GuardMemory may refuse to replace the current text of /MEMORY.md with next, which is "" for a delete.
	GuardMemory func(file File, current, next string) error
}

// Result tells how far a job got.
type Result struct {
	// Owned is what the directory owns now, also after a failure.
	Owned Directory
	// Adopted counts the files that were already there with the wanted text.
	Adopted int
	// Inherited counts the files that an earlier half of a replacement released.
	Inherited int
	// MemoryLeft is set if the server does not let /MEMORY.md be deleted.
	MemoryLeft bool
}

// ForeignFilesError lists the wanted paths at which somebody else has something.
type ForeignFilesError []filetree.Problem

func (ForeignFilesError) Error() string { return "somebody else has files at these paths" }

// StalePlanError lists the owned files that have changed on the server since the plan.
type StalePlanError []filetree.Problem

func (StalePlanError) Error() string { return "files changed on the server after the plan was made" }

var (
	errEdited  = errors.New("it changed on the server after this plan was made")
	errDeleted = errors.New("it was deleted on the server after this plan was made")
)

type applier struct {
	workspace
	Job

	mu     sync.Mutex // guards result
	result Result
}

// Apply first checks every file that it is going to touch, and writes nothing
// unless all pass. It deletes last, so that a failure leaves the old files in place.
func (s Server) Apply(ctx context.Context, job Job) (Result, error) {
	a := &applier{workspace: s.workspace(ctx, job.Owned.WorkspaceID), Job: job, result: Result{Owned: job.Owned}}
	a.result.Owned.Files = make(map[string]File, len(job.Wanted))
	maps.Copy(a.result.Owned.Files, job.Owned.Files)
	err := a.apply(ctx)
	for name, file := range a.result.Owned.Files {
		// An outside edit that a failed job did not reach is still drift, and not a local edit.
		if file.Previous != "" && file.Hash != job.Wanted[name].Hash {
			file.Hash = file.Previous
		}
		file.Previous = ""
		a.result.Owned.Files[name] = file
	}
	return a.result, err
}

func (a *applier) apply(ctx context.Context) error {
	added, changed, removed := a.compare()
	if err := a.checkOwned(ctx, slices.Concat(changed, removed)); err != nil {
		return err
	}
	removedPaths := map[string]bool{}
	for _, name := range removed {
		removedPaths[a.Owned.RemotePath(name)] = true
	}
	occupants, err := a.FindOccupants(ctx, a.Owned, added, func(remotePath string) bool { return removedPaths[remotePath] })
	if err != nil {
		return err
	}
	if len(occupants.Foreign) > 0 {
		return ForeignFilesError(occupants.Foreign)
	}
	a.result.Adopted = len(occupants.same)
	maps.Copy(a.result.Owned.Files, occupants.same)
	maps.Copy(a.result.Owned.Files, occupants.blankMemory)
	maps.DeleteFunc(added, func(name string, _ filetree.LocalFile) bool { return occupants.same[name] != File{} })

	remove := func(name string) error { return a.remove(ctx, name) }
	inTheWay, others := splitInTheWay(removed, added)
	if err := a.forEach(ctx, inTheWay, remove); err != nil {
		return err
	}
	if err := a.removeEmptyDirs(ctx, occupants.emptyDirs); err != nil {
		return err
	}
	if err := a.forEach(ctx, append(changed, sortedNames(added)...), func(name string) error { return a.write(ctx, name) }); err != nil {
		return err
	}
	return a.forEach(ctx, others, remove)
}

// compare takes over what the other directories of this apply have left, and sorts the files by what they need.
func (a *applier) compare() (added map[string]filetree.LocalFile, changed, removed []string) {
	added = map[string]filetree.LocalFile{}
	owned := a.result.Owned.Files
	for _, name := range sortedNames(a.Wanted) {
		if released := a.Handover.Keep(a.Owned.FileID(name)); released != nil {
			owned[name] = *released
			a.result.Inherited++
		}
		if file, isOwned := owned[name]; !isOwned {
			added[name] = a.Wanted[name]
		} else if file.Hash != a.Wanted[name].Hash {
			changed = append(changed, name)
		}
	}
	for _, name := range sortedNames(owned) {
		switch _, isWanted := a.Wanted[name]; {
		case isWanted:
		case a.Handover.IsTaken(a.Owned.FileID(name)):
			delete(owned, name)
		default:
			removed = append(removed, name)
		}
	}
	return added, changed, removed
}

// splitInTheWay picks the removed files that must go before the added ones can
// be written, because a file becomes a directory or a directory becomes a file.
func splitInTheWay(removed []string, added map[string]filetree.LocalFile) (inTheWay, others []string) {
	addedDirs := map[string]bool{}
	for name := range added {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			addedDirs[dir] = true
		}
	}
	for _, name := range removed {
		blocks := addedDirs[name]
		for dir := path.Dir(name); dir != "." && !blocks; dir = path.Dir(dir) {
			_, blocks = added[dir]
		}
		if blocks {
			inTheWay = append(inTheWay, name)
		} else {
			others = append(others, name)
		}
	}
	return inTheWay, others
}

func (a *applier) checkOwned(ctx context.Context, names []string) error {
	var stale StalePlanError
	err := a.forEach(ctx, names, func(name string) error {
		_, _, err := a.readUnchanged(ctx, name)
		if errors.Is(err, errEdited) || errors.Is(err, errDeleted) {
			a.mu.Lock()
			defer a.mu.Unlock()
			stale, err = append(stale, filetree.Problem{Name: name, Err: err}), nil
		}
		return err
	})
	if err == nil && len(stale) > 0 {
		filetree.SortProblems(stale)
		return stale
	}
	return err
}

// readUnchanged reads an owned file, and fails unless it may be overwritten or
// deleted. It is done when the server already has what the job wants.
func (a *applier) readUnchanged(ctx context.Context, name string) (text string, done bool, err error) {
	remotePath := a.Owned.RemotePath(name)
	local, isWanted := a.Wanted[name]
	file, _ := a.owned(name)
	text, exists, err := a.readOwned(ctx, remotePath)
	switch {
	case err != nil:
		return "", false, err
	case !exists && isWanted:
		return "", false, errDeleted
	case !exists, isWanted && filetree.Hash(text) == local.Hash:
		return text, true, nil
	case !file.matches(text):
		return "", false, errEdited
	case remotePath != rules.MemoryPath:
		return text, false, nil
	}
	var next string
	if isWanted {
		if next, err = local.Text(); err != nil {
			return "", false, err
		}
	}
	return text, false, a.GuardMemory(file, text, next)
}

// write reads an owned file once more, because the first check of a large directory can be minutes ago.
func (a *applier) write(ctx context.Context, name string) error {
	local := a.Wanted[name]
	text, err := local.Text()
	if err != nil {
		return err
	}
	file := inventory.File{WorkspaceID: a.id, Path: a.Owned.RemotePath(name), Content: text}
	send, before, done := a.Inventory.CreateFile, "", false
	if _, isOwned := a.owned(name); isOwned {
		send = a.Inventory.UpdateFile
		if before, done, err = a.readUnchanged(ctx, name); err != nil {
			return err
		}
	}
	if !done {
		// Update suits a new file too. Its path was checked already, and the server refuses a taken one.
		file, err = a.Inventory.Files(a.id).Update(ctx, file.Path, inventory.Write[inventory.File]{
			Send: func(ctx context.Context) (inventory.File, error) { return send(ctx, file) },
			MatchesStored: func(after inventory.File) bool {
				return after.Content != before && filetree.TrimmedHash(after.Content) == local.TrimmedHash
			},
		})
		if err != nil {
			return err
		}
	}
	result := written(file.Path, local.Hash, file.Content)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.result.Owned.Files[name] = result
	return nil
}

func (a *applier) remove(ctx context.Context, name string) error {
	remotePath := a.Owned.RemotePath(name)
	err := a.Handover.UnlessKept(a.Owned.FileID(name), func() error {
		if _, done, err := a.readUnchanged(ctx, name); done || err != nil {
			return err
		}
		return a.Inventory.Files(a.id).Delete(ctx, remotePath, func(ctx context.Context) error {
			return a.Client.DeleteFile(ctx, a.id, remotePath, false)
		})
	})
	a.mu.Lock()
	defer a.mu.Unlock()
	if remotePath == rules.MemoryPath && (envaiclient.IsConflict(err) || envaiclient.IsValidation(err)) {
		a.result.MemoryLeft, err = true, nil
	}
	if err == nil {
		delete(a.result.Owned.Files, name)
	}
	return err
}

func (a *applier) owned(name string) (File, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	file, ok := a.result.Owned.Files[name]
	return file, ok
}
