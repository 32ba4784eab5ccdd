package filesync

import (
	"context"
	"maps"
	"sync"

	"terraform-provider-envai/internal/filetree"
	"terraform-provider-envai/internal/rules"
)

// OutsideChange is an edit or a deletion that somebody else made to an owned file.
type OutsideChange struct {
	// Before is the file's hash before the refresh.
	Before string
	// Hash and TrimmedHash describe the text on the server. They are empty if the file was deleted.
	Hash, TrimmedHash string
}

// Refresh is what the server holds of a directory's files.
type Refresh struct {
	// Current is the directory with the outside changes in it.
	Current Directory
	Changes map[string]OutsideChange
	// Memory is the text of /MEMORY.md, if the directory owns that file.
	Memory string
}

// Refresh reads every owned file. A listing would be cheaper, but it has no
// hash, its times have whole seconds, and it stops at 500 entries. The error is
// inventory.ErrGone if the credential sees no such workspace.
func (s Server) Refresh(ctx context.Context, dir Directory) (Refresh, error) {
	w := s.workspace(ctx, dir.WorkspaceID)
	result := Refresh{Current: dir, Changes: map[string]OutsideChange{}}
	result.Current.Files = maps.Clone(dir.Files)

	var mu sync.Mutex
	err := w.forEach(ctx, sortedNames(dir.Files), func(name string) error {
		text, exists, err := w.readOwned(ctx, dir.RemotePath(name))
		if err != nil {
			return err
		}
		file := dir.Files[name]
		unchanged := exists && file.matches(text)

		mu.Lock()
		defer mu.Unlock()
		if dir.RemotePath(name) == rules.MemoryPath {
			result.Memory = text
		}
		switch {
		case unchanged:
		case exists:
			change := OutsideChange{Before: file.Hash, Hash: filetree.Hash(text), TrimmedHash: filetree.TrimmedHash(text)}
			result.Changes[name], result.Current.Files[name] = change, File{Hash: change.Hash, Memory: file.Memory, Previous: file.Hash}
		default:
			result.Changes[name] = OutsideChange{Before: file.Hash}
			delete(result.Current.Files, name)
		}
		return nil
	})
	return result, err
}

// Undone lists the outside changes that an apply of wanted would discard. A
// conflict is a file that has changed locally too.
func (r Refresh) Undone(wanted map[string]filetree.LocalFile) (drift, conflicts []string) {
	for _, name := range sortedNames(r.Changes) {
		change := r.Changes[name]
		local, isWanted := wanted[name]
		switch {
		case change.Hash == "" && !isWanted:
		case change.Hash == "", !isWanted, local.Hash == change.Before:
			drift = append(drift, name)
		case local.TrimmedHash != change.TrimmedHash:
			conflicts = append(conflicts, name)
		}
	}
	return drift, conflicts
}
