package resources

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
)

// AfterCreate hashes the memory file that a server may create in a new workspace. A destroy
// uses the hash to tell whether agents have written to it.
func (workspaceKind) AfterCreate(ctx context.Context, s *session.Session, workspace *workspaceModel) (string, error) {
	if isOlderAPI(ctx, s) {
		return "", nil
	}
	memory, err := s.Client.GetFile(ctx, workspace.ID.ValueString(), rules.MemoryPath)
	if err != nil {
		return "", nil //nolint:nilerr // Without the hash, a destroy is only more careful.
	}
	return fingerprint(memory.Content), nil
}

func fingerprint(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// mayDiscardContent reports whether the user allows deleting the workspace with everything in
// it.
func mayDiscardContent(workspace *workspaceModel) bool {
	return workspace.ForceDestroy.ValueBool() || isForced(workspace.ID.ValueString())
}

func forceDestroyAdvice(workspaceID string) string {
	return "To delete the workspace with all that it holds, " + forceInstruction(workspaceID) + ". " +
		"While the block still describes this workspace, you can instead set force_destroy = true and apply that first. " + forgetAdvice
}

// CheckDelete warns of the crons, chats and memory that will block the delete. It leaves
// other files to BeforeDelete, because a plan cannot tell which of them will be gone by then.
func (workspaceKind) CheckDelete(ctx context.Context, s *session.Session, change *lifecycle.Change[workspaceModel]) {
	if isOlderAPI(ctx, s) {
		return
	}
	id, label := change.Prior.ID.ValueString(), fmt.Sprintf("workspace %q", change.Prior.Name.Clean())
	warnDeleteBlocked(change.Diagnostics, label, activeCrons(ctx, s, id, ""), cronAdvice(id))
	if !mayDiscardContent(change.Prior) {
		chats, _ := s.Inventory.Chats(id).All(ctx)
		blockers := describeChats(ctx, s, survivingChats(ctx, change.Plan, chats))
		if memorySurvives(ctx, s, change.Plan, id) {
			blockers = append(blockers, "what agents wrote to "+rules.MemoryPath)
		}
		warnDeleteBlocked(change.Diagnostics, label, blockers, forceDestroyAdvice(id))
	}
}

// memorySurvives reports whether the workspace has a memory that the plan does not delete.
func memorySurvives(ctx context.Context, s *session.Session, plan *lifecycle.Plan, workspaceID string) bool {
	memory, err := s.Client.GetFile(ctx, workspaceID, rules.MemoryPath)
	if err != nil || isBlankMemory(memory.Content) {
		return false
	}
	planned, _ := lifecycle.AwaitOperationOn[workspaceFileModel](ctx, plan, workspaceID+":"+rules.MemoryPath)
	if file := planned.Prior; file != nil && file.isInitial() && textFingerprint(memory.Content) != file.WrittenSHA256.ValueString() {
		return true
	}
	return !planned.Operation.Destroys()
}

// BeforeDelete refuses to delete a workspace that is not empty, unless the user has allowed
// that.
func (workspaceKind) BeforeDelete(ctx context.Context, s *session.Session, deletion lifecycle.Deletion[workspaceModel, envaiclient.Workspace]) error {
	workspace, initialMemory := deletion.Prior, deletion.Note
	if isOlderAPI(ctx, s) {
		return lifecycle.LeftBehindError("The older API (without projects) cannot delete a workspace.")
	}
	if mayDiscardContent(workspace) {
		return nil
	}

	search := contentSearch{client: s.Client, workspaceID: workspace.ID.ValueString(), initialMemory: initialMemory}
	found, err := search.findInWorkspace(ctx)
	if err != nil {
		if _, readErr := s.Inventory.Workspaces.Fetch(ctx, search.workspaceID); errors.Is(readErr, inventory.ErrGone) {
			return nil
		}
		return fmt.Errorf("cannot tell whether it is empty: %w\n\n%s", err, forceDestroyAdvice(search.workspaceID))
	}
	if found != "" {
		return fmt.Errorf("it holds %s, and deleting a workspace deletes all that is in it.\n\n%s", found, forceDestroyAdvice(search.workspaceID))
	}
	return nil
}

// contentSearch looks for anything that a new workspace does not contain. Its methods describe
// the first thing that they find, or return "".
type contentSearch struct {
	client        *envaiclient.Client
	workspaceID   string
	initialMemory string
}

func (c contentSearch) findInWorkspace(ctx context.Context) (string, error) {
	chats, err := c.client.ListChats(ctx, c.workspaceID)
	if err != nil {
		return "", err
	}
	if len(chats) > 0 {
		return "the chat " + chats[0].ID, nil
	}
	return c.findInDirectory(ctx, "/")
}

func (c contentSearch) findInDirectory(ctx context.Context, directory string) (string, error) {
	listing, err := c.client.GetFile(ctx, c.workspaceID, directory)
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(listing.WikiSources, func(source envaiclient.WikiSource) bool { return !source.Withdrawn() }); i >= 0 {
		return fmt.Sprintf("the wiki source %q", listing.WikiSources[i].OriginalName), nil
	}
	for _, entry := range listing.Entries {
		if found, err := c.findInEntry(ctx, entry); found != "" || err != nil {
			return found, err
		}
	}
	if len(listing.Entries) >= rules.MaxDirectoryEntries {
		return fmt.Sprintf("more entries in %q than the server will list", directory), nil
	}
	return "", nil
}

func (c contentSearch) findInEntry(ctx context.Context, entry envaiclient.FileInfo) (string, error) {
	path := string(entry.Path)
	switch {
	case path == "/wiki/outbox": // withdrawn already
		return "", nil
	case entry.IsDir(): // emptied directories may remain
		return c.findInDirectory(ctx, path)
	case path == rules.MemoryPath:
		memory, err := c.client.GetFile(ctx, c.workspaceID, path)
		// An imported workspace has no hash to compare with.
		if err != nil || fingerprint(memory.Content) == c.initialMemory || isBlankMemory(memory.Content) {
			return "", err
		}
	}
	return fmt.Sprintf("the file %q", path), nil
}
