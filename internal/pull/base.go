package pull

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"terraform-provider-envai/internal/filetree"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/tfconfig"
	"terraform-provider-envai/internal/tfplan"
)

// The state's value is the base of a merge only if the configuration once had it.
// A value that a refresh put there may never have been in the files, as after
// `apply -refresh-only`. But a plain apply after a pull refreshes it in the same
// way, and the provider cannot tell the two apart. So pull looks for evidence:
// its own record of what it pulled, or the last Git commit.

// baseChecker loads each piece of evidence when it is first needed.
type baseChecker struct {
	*puller
	refreshed func() (map[string]map[string]string, error)
	pulled    func() map[string][]pulledChange
	committed func() (*tfconfig.Config, error)
}

func (p *puller) newBaseChecker(ctx context.Context) baseChecker {
	return baseChecker{
		puller:    p,
		refreshed: sync.OnceValues(func() (map[string]map[string]string, error) { return p.CLI.Refreshed(ctx) }),
		pulled:    sync.OnceValue(p.loadPulled),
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
	replaced, isRefreshed := byID[fmt.Sprint(resource.Server["id"])][cmp.Or(at.file, at.attribute)]
	if !isRefreshed {
		return nil, err
	}
	if err := b.loadConfig(ctx); err != nil || b.wasPulled(resource, at, replaced) || b.isCommitted(resource, at) {
		return nil, err
	}
	return errRefreshed, nil
}

// wasPulled reports whether pull wrote into these files the very change that the
// refresh took in, and they have not lost it since. The same value alone is no
// proof: a colleague may have put it back after a later apply.
func (b baseChecker) wasPulled(resource *tfplan.Resource, at slot, replacedHash string) bool {
	kind := resource.Kind(at.attribute)
	ours := kind.Normalize(at.in(resource.Planned))
	return slices.ContainsFunc(b.pulled()[pulledKey(resource, at)], func(pulled pulledChange) bool {
		if rules.HashJSON(pulled.From) != replacedHash || !kind.Same(pulled.To, at.in(resource.State)) {
			return false
		}
		merged, ok := mergeValues(kind, kind.Normalize(pulled.From), ours, kind.Normalize(pulled.To))
		return !ok || rules.SameJSON(merged, ours) // an overlap is a later edit of what was pulled
	})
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

// A pulledChange has a value as it was in the state, and on the server.
type pulledChange struct{ From, To any }

func pulledKey(resource *tfplan.Resource, at slot) string {
	return fmt.Sprintf("%v %s %s", resource.Server["id"], at.attribute, at.file)
}

func (p *puller) pulledFile() string { return filepath.Join(p.config.DataDir, "envai-pulled.json") }

// loadPulled returns no evidence if the file is missing or damaged, which only makes pull more careful.
func (p *puller) loadPulled() map[string][]pulledChange {
	content, _ := os.ReadFile(p.pulledFile())
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	var pulled map[string][]pulledChange
	if decoder.Decode(&pulled) != nil || pulled == nil {
		return map[string][]pulledChange{}
	}
	return pulled
}

func (p *puller) recordPulled(edits []*edit) error {
	if len(edits) == 0 {
		return nil
	}
	pulled := p.loadPulled()
	for _, e := range edits {
		for _, c := range e.changes {
			if c.added != nil {
				continue
			}
			// Until the next apply, the change that gave the state its value is still needed.
			key, state := pulledKey(c.resource, c.slot), c.in(c.resource.State)
			earlier := slices.DeleteFunc(pulled[key], func(earlier pulledChange) bool { return !c.kind.Same(earlier.To, state) })
			pulled[key] = append(earlier, pulledChange{state, c.in(c.resource.Server)})
		}
	}
	content, err := json.Marshal(pulled)
	if err = errors.Join(err, os.MkdirAll(p.config.DataDir, 0o750), os.WriteFile(p.pulledFile(), content, 0o600)); err != nil {
		return fmt.Errorf("cannot record what was pulled: %w", err)
	}
	return nil
}
