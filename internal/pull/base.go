package pull

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"terraform-provider-envai/internal/filetree"
	"terraform-provider-envai/internal/tfconfig"
	"terraform-provider-envai/internal/tfplan"
)

// The state's value is the base of a merge only if the configuration once had it.
// A value that a refresh put there may never have been in the files, as after
// `apply -refresh-only`. But a plain apply after a pull refreshes it in the same
// way, and the provider cannot tell the two apart. So pull looks for evidence:
// the last Git commit.

// baseChecker loads each piece of evidence when it is first needed.
type baseChecker struct {
	*puller
	refreshed func() (map[string][]string, error)
	committed func() (*tfconfig.Config, error)
}

func (p *puller) newBaseChecker(ctx context.Context) baseChecker {
	return baseChecker{
		puller:    p,
		refreshed: sync.OnceValues(func() (map[string][]string, error) { return p.CLI.Refreshed(ctx) }),
		committed: sync.OnceValues(func() (*tfconfig.Config, error) {
			return p.config.Reload(func(path string) ([]byte, error) { return readCommitted(ctx, path) })
		}),
	}
}

// lacksBase returns a reason if the configuration differs from the state, and that may not be the user's edit.
func (b baseChecker) lacksBase(ctx context.Context, resource *tfplan.Resource, at slot) (reason, err error) {
	if !slices.Contains(resource.Stored(), at.attribute) || resource.IsUnknown(at.attribute) || at.file != "" && resource.Importing ||
		resource.Kind(at.attribute).Same(at.in(resource.State), at.in(resource.Planned)) {
		return nil, nil
	}
	if resource.Importing {
		return errNotImported, nil
	}
	byID, err := b.refreshed()
	if err != nil || !slices.Contains(byID[fmt.Sprint(resource.Server["id"])], cmp.Or(at.file, at.attribute)) {
		return nil, err
	}
	if err := b.loadConfig(ctx); err != nil || b.isCommitted(resource, at) {
		return nil, err
	}
	return errRefreshed, nil
}

// isCommitted reports whether the last commit gives the state's value.
func (b baseChecker) isCommitted(resource *tfplan.Resource, at slot) bool {
	committed, err := b.committed()
	if err != nil {
		return false
	}
	if at.file == "" {
		text, ok := committed.Text(resource, at.attribute)
		return ok && resource.Kind(at.attribute).Same(text, at.in(resource.State))
	}
	source, err := b.findInDirectory(resource, at)
	if err != nil {
		return false
	}
	text, err := committed.ReadFile(source.File)
	return err == nil && filetree.Hash(text) == at.in(resource.State)
}

// readCommitted returns a file as it is in Git's last commit, or as it is now if it is not there.
func readCommitted(ctx context.Context, path string) ([]byte, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	git := exec.CommandContext(ctx, "git", "cat-file", "blob", "HEAD:./"+filepath.Base(path))
	git.Dir = filepath.Dir(path)
	git.Env = slices.DeleteFunc(git.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "ENVAI_") })
	if content, err := git.Output(); err == nil {
		return content, nil
	}
	return os.ReadFile(path)
}
