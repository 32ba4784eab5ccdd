package resources

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
)

// AfterCreate fingerprints the memory file that a server may put in a new
// workspace, to tell it later from one that agents have written.
func (workspaceKind) AfterCreate(ctx context.Context, s *session.Session, workspace *workspaceModel) (string, error) {
	if isOperations65(ctx, s) {
		return "", nil
	}
	memory, err := s.Client.GetFile(ctx, workspace.ID.ValueString(), rules.MemoryPath)
	if err != nil {
		return "", nil //nolint:nilerr // without the note, a destroy is only more careful
	}
	return fingerprint(memory.Content), nil
}

func fingerprint(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

const forceAdvice = "To delete it with whatever it holds, set force_destroy = true, apply, and destroy again"

// BeforeDelete refuses to lose what the workspace holds.
func (workspaceKind) BeforeDelete(ctx context.Context, s *session.Session, deletion lifecycle.Deletion[workspaceModel, envaiclient.Workspace]) error {
	workspace, initialMemory := deletion.Prior, deletion.Note
	if isOperations65(ctx, s) {
		return lifecycle.LeftBehindError("The 65-operation API cannot delete a workspace.")
	}
	if workspace.ForceDestroy.ValueBool() {
		return nil
	}

	search := contentSearch{client: s.Client, workspaceID: workspace.ID.ValueString(), initialMemory: initialMemory}
	found, err := search.anywhere(ctx)
	if err != nil {
		if _, readErr := s.Inventory.Workspaces.Fetch(ctx, search.workspaceID); errors.Is(readErr, inventory.ErrGone) {
			return nil
		}
		return fmt.Errorf("cannot tell whether it is empty: %w\n\n%s", err, forceAdvice)
	}
	if found != "" {
		return fmt.Errorf("it holds %s, and deleting a workspace deletes all that is in it.\n\n%s", found, forceAdvice)
	}
	return nil
}

// contentSearch looks for anything that a new workspace does not start with.
// Its methods describe the first thing found, or give "".
type contentSearch struct {
	client        *envaiclient.Client
	workspaceID   string
	initialMemory string
}

func (c contentSearch) anywhere(ctx context.Context) (string, error) {
	chats, err := c.client.ListChats(ctx, c.workspaceID)
	if err != nil {
		return "", err
	}
	if len(chats) > 0 {
		return "the chat " + chats[0].ID, nil
	}
	return c.under(ctx, "/")
}

func (c contentSearch) under(ctx context.Context, directory string) (string, error) {
	listing, err := c.client.GetFile(ctx, c.workspaceID, directory)
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(listing.WikiSources, func(source envaiclient.WikiSource) bool { return !source.Withdrawn() }); i >= 0 {
		return fmt.Sprintf("the wiki source %q", listing.WikiSources[i].OriginalName), nil
	}
	for _, entry := range listing.Entries {
		if found, err := c.in(ctx, entry); found != "" || err != nil {
			return found, err
		}
	}
	if len(listing.Entries) >= rules.MaxDirectoryEntries {
		return fmt.Sprintf("more entries in %q than the server will list", directory), nil
	}
	return "", nil
}

// emptyMemory has nothing but its title. Any other heading may be a note.
var emptyMemory = regexp.MustCompile(`(?i)\A(#+ *(workspace )?memory(\.md)?)?\z`)

func (c contentSearch) in(ctx context.Context, entry envaiclient.FileInfo) (string, error) {
	path := string(entry.Path)
	switch {
	case path == "/wiki/outbox": // withdrawn already
		return "", nil
	case entry.IsDir(): // emptied directories may remain
		return c.under(ctx, path)
	case path == rules.MemoryPath:
		memory, err := c.client.GetFile(ctx, c.workspaceID, path)
		// An imported workspace has no fingerprint to go by.
		if err != nil || fingerprint(memory.Content) == c.initialMemory || emptyMemory.MatchString(rules.CleanText(memory.Content)) {
			return "", err
		}
	}
	return fmt.Sprintf("the file %q", path), nil
}
