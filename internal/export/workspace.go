package export

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/filetree"
	"terraform-provider-envai/internal/rules"
)

// Workspace is a workspace with its text files.
type Workspace struct {
	envaiclient.Workspace
	// Files maps a path, without its leading slash, to its text.
	Files map[string]string
}

// AddWorkspaces reads the workspaces with these names or ids, and their text files.
func (p *Project) AddWorkspaces(ctx context.Context, client *envaiclient.Client, namesOrIDs []string) error {
	if len(namesOrIDs) == 0 {
		p.LeftOut = append(p.LeftOut, "Workspaces, which may hold customers' data. --workspace adds one.")
		return nil
	}
	all, err := p.objects.Workspaces.All(ctx)
	if err != nil {
		return err
	}
	for _, nameOrID := range namesOrIDs {
		found, err := p.objects.FindWorkspace(ctx, nameOrID)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(p.Workspaces, func(added Workspace) bool { return added.ID == found.ID }) {
			continue
		}
		if err := p.addWorkspace(ctx, client, found); err != nil {
			return fmt.Errorf("reading the workspace %q: %w", found.Name, err)
		}
	}
	p.LeftOut = append(p.LeftOut, "Each workspace's chats, wiki and "+rules.MemoryPath+", which agents write.")
	if others := len(all) - len(p.Workspaces); others > 0 {
		p.LeftOut = append(p.LeftOut, fmt.Sprintf("The project's other workspaces (%d).", others))
	}
	return nil
}

func (p *Project) addWorkspace(ctx context.Context, client *envaiclient.Client, found envaiclient.Workspace) error {
	listing, err := filetree.Walk(ctx, client, found.ID, "/", func(dir string) bool { return dir == "/wiki" })
	if err != nil {
		return err
	}
	files := slices.DeleteFunc(listing.Files, func(file envaiclient.FileInfo) bool { return file.Path == rules.MemoryPath })
	texts, problems := make([]string, len(files)), make([]error, len(files))

	spellings := map[string]string{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(client.MaxConcurrentRequests())
	for i, file := range files {
		if problems[i] = checkLocalPath(string(file.Path), spellings); problems[i] == nil {
			group.Go(func() (err error) {
				texts[i], err = readText(ctx, client, found.ID, file)
				if unusable, ok := errors.AsType[unusableFileError](err); ok {
					problems[i], err = unusable, nil
				}
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}

	workspace := Workspace{Workspace: found, Files: map[string]string{}}
	for i, file := range files {
		if problems[i] != nil {
			p.LeftOut = append(p.LeftOut, fmt.Sprintf("%q in the workspace %q: %v.", file.Path, found.Name, problems[i]))
		} else {
			workspace.Files[string(file.Path[1:])] = texts[i]
		}
	}
	for _, dir := range listing.Full {
		p.LeftOut = append(p.LeftOut, fmt.Sprintf("Perhaps some of %q in the workspace %q: the server lists only the first %d entries of a directory.",
			dir, found.Name, rules.MaxDirectoryEntries))
	}
	p.Workspaces = append(p.Workspaces, workspace)
	return nil
}

// unusableFileError is the reason why envai_workspace_directory could not manage a file.
type unusableFileError struct{ error }

func readText(ctx context.Context, client *envaiclient.Client, workspaceID string, info envaiclient.FileInfo) (string, error) {
	if info.Size > rules.MaxFileBytes {
		return "", unusableFileError{fmt.Errorf("it has %d bytes and the limit is %d", info.Size, rules.MaxFileBytes)}
	}
	file, err := client.GetFile(ctx, workspaceID, string(info.Path))
	switch {
	case envaiclient.IsValidation(err), err == nil && rules.CleanText(file.Content) == "":
		return "", unusableFileError{errors.New("it has no text")}
	case err != nil:
		return "", err
	}
	text := filetree.Normalize(file.Content)
	if err := filetree.CheckText(string(info.Path), text); err != nil {
		return "", unusableFileError{err}
	}
	return text, nil
}

const maxFileNameBytes = 255

// checkLocalPath accepts a path that can be checked out on Linux, macOS and
// Windows. A file cannot be renamed, since its name is its path in the
// workspace. Spellings remembers the paths so far, by their case-folded form.
func checkLocalPath(remotePath string, spellings map[string]string) error {
	if err := filetree.CheckRemotePath(remotePath); err != nil {
		return err
	}
	for at := remotePath; at != "/"; at = path.Dir(at) {
		name := path.Base(at)
		switch other, seen := spellings[cases.Fold().String(at)]; {
		case filetree.IsIgnoredName(name):
			return fmt.Errorf("envai_workspace_directory leaves out names like %q", name)
		case strings.ContainsAny(name, `<>:"|?*`), strings.TrimRight(name, ". ") != name, isDeviceName(name),
			len(name) > maxFileNameBytes, !norm.NFC.IsNormalString(name):
			return fmt.Errorf("not every system can store the name %q", name)
		case seen && other != at:
			return fmt.Errorf("it differs from %q only in letter case", other)
		}
	}
	for at := remotePath; at != "/"; at = path.Dir(at) {
		spellings[cases.Fold().String(at)] = at
	}
	return nil
}
