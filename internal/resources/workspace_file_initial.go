package resources

import (
	"context"
	"errors"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

// This file implements initial_content.

func (*workspaceFileKind) UnmanagedArguments(file *workspaceFileModel) []string {
	if file.isInitial() {
		return []string{"content"}
	}
	return nil
}

func (*workspaceFileKind) AbsenceIsNotDrift(file *workspaceFileModel) bool { return file.isInitial() }

func (*workspaceFileKind) RemainsAfterDestroy(file *workspaceFileModel) bool { return file.isInitial() }

// MayOverwriteUnseen lets a change from initial_content to content write new text, if no agent has changed the file.
func (*workspaceFileKind) MayOverwriteUnseen(prior, planned *workspaceFileModel, current inventory.File) bool {
	written := prior.WrittenSHA256.ValueString()
	isNewText := !values.Same(planned.Content, prior.InitialContent) || textFingerprint(planned.Content.ValueString()) != written
	return isNewText && textFingerprint(current.Content) == written
}

// createIfAbsent returns the file that is already there, if there is one. It overwrites only a blank memory.
func (k *workspaceFileKind) createIfAbsent(ctx context.Context, s *session.Session, planned *workspaceFileModel) (inventory.File, error) {
	files, file := k.Collection(s, planned), planned.toFile()
	// Renaming a block deletes the old resource and creates the new one in parallel.
	k.directories.run().handover.Keep(planned.address())
	planned.markWritten() // A file that is taken over with this very text has not been changed either.
	existing, err := files.Fetch(ctx, file.Path)
	if errors.Is(err, inventory.ErrGone) {
		existing, err = files.Create(ctx, newFileWrite(file, s.Inventory.CreateFile))
		if _, taken := errors.AsType[*inventory.NameTakenError](err); !taken {
			return existing, err
		}
		existing, err = files.Fetch(ctx, file.Path)
	}
	if err != nil || !planned.isMemory() || !isBlankMemory(existing.Content) {
		return existing, err
	}
	overwrite := newFileWrite(file, s.Inventory.UpdateFile)
	overwrite.Name = "" // it keeps its path
	return files.Update(ctx, file.Path, overwrite)
}
