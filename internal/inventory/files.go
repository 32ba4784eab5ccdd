package inventory

import (
	"context"
	"errors"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
)

// ErrIsDirectory means that a directory is at the path of a file.
var ErrIsDirectory = errors.New("is a directory on the server")

// CreateFile makes a file, and returns it as the server holds it.
func (i *Inventory) CreateFile(ctx context.Context, file File) (File, error) {
	info, err := i.client.CreateFile(ctx, file.WorkspaceID, file.Path, file.Content)
	return i.storedFile(ctx, file, info, err)
}

// UpdateFile replaces a file's text, and returns the file as the server holds it.
func (i *Inventory) UpdateFile(ctx context.Context, file File) (File, error) {
	info, err := i.client.UpdateFile(ctx, file.WorkspaceID, file.Path, file.Content)
	return i.storedFile(ctx, file, info, err)
}

// storedFile finds out what a write has stored. The reply has no text, but its
// size shows whether the server trimmed it, and only then is the file read back.
func (i *Inventory) storedFile(ctx context.Context, sent File, reply envaiclient.FileInfo, err error) (File, error) {
	if err != nil || reply.Size == int64(len(sent.Content)) {
		return sent, err
	}
	stored, err := i.Files(sent.WorkspaceID).get(ctx, sent.Path)
	// An agent may have written to it already. The next plan reports that as drift.
	if err != nil || int64(len(stored.Content)) != reply.Size && rules.CleanText(stored.Content) != rules.CleanText(sent.Content) {
		return sent, nil //nolint:nilerr // the write itself succeeded
	}
	return stored, nil
}
