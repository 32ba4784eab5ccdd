package pull

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-envai/internal/filetree"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/tfconfig"
	"terraform-provider-envai/internal/tfplan"
)

// An edit gives one source a new value. It is kept or undone as a whole.
type edit struct {
	// changes all have this source and want the same value.
	changes []*change
	source  tfconfig.Source
	kind    tfplan.Kind
	// old is the value that the source gives now, and value is the new one. Both are normalised.
	old, value any

	// appended is set instead of a source in the edit that adds objects. It has
	// the text for the end of each file, which need not exist.
	appended map[string]string
}

func (e *edit) leave(reason error) {
	for _, c := range e.changes {
		c.left = reason
	}
}

// A reader is a value in the plan that is read from some source.
type reader struct {
	slot
	want any
}

// planEdits finds the source of each selected change, and makes one edit for each source.
func (p *puller) planEdits() []*edit {
	var edits []*edit
	bySource := map[string]*edit{}
	for _, c := range p.changes {
		if !c.selected || c.left != nil {
			continue
		}
		if c.source, c.left = p.findSource(c.resource, c.slot); c.left != nil {
			continue
		}
		id := sourceID(c.source, c.slot)
		if bySource[id] == nil {
			var e *edit
			if e, c.left = p.newEdit(c); c.left != nil {
				continue
			}
			bySource[id], edits = e, append(edits, e)
		}
		bySource[id].changes = append(bySource[id].changes, c)
	}

	readers := p.findReaders(edits)
	return slices.DeleteFunc(edits, func(e *edit) bool {
		first := e.changes[0]
		for _, other := range readers[sourceID(e.source, first.slot)] {
			if !rules.SameJSON(other.want, first.want) {
				e.leave(fmt.Errorf("%s gives the value to several objects, and they now differ (%s and %s)",
					p.relative(e.source.File), first.address, other.address))
				return true
			}
		}
		return false
	})
}

// sourceID keeps the files of directories apart, because their values are hashes.
func sourceID(source tfconfig.Source, at slot) string { return fmt.Sprint(source.ID(), at.file != "") }

// findSource returns a source that may be written. Its file is never a link, so each file has one name.
func (p *puller) findSource(resource *tfplan.Resource, at slot) (source tfconfig.Source, err error) {
	if at.file == "" {
		source, err = p.config.Find(resource, at.attribute)
	} else {
		source, err = p.findInDirectory(resource, at)
	}
	if err != nil {
		return source, err
	}
	if _, known := p.resolved[source.File]; !known {
		target, err := p.resolveWritable(source.File)
		if err != nil {
			return source, err
		}
		p.resolved[source.File] = target
	}
	source.File = p.resolved[source.File]
	return source, nil
}

func (p *puller) findInDirectory(resource *tfplan.Resource, at slot) (tfconfig.Source, error) {
	// While no file changes, the plan keeps the directory of the last apply.
	dir, ok := p.config.Text(resource, "source_dir")
	if !ok {
		dir, _ = resource.Planned["source_dir"].(string)
	}
	if !filepath.IsLocal(at.file) {
		return tfconfig.Source{}, errors.New("its path leads out of source_dir")
	}
	return tfconfig.Source{File: filetree.Locate(p.config.Abs(dir), at.file)}, nil
}

func (p *puller) newEdit(c *change) (*edit, error) {
	e := &edit{source: c.source, kind: c.kind, old: c.kind.Normalize(c.in(c.resource.Planned)), value: c.want}
	saved, err := p.config.ReadFile(c.source.File)
	switch {
	case err != nil:
	case c.file != "" && filetree.Hash(saved) != e.old:
		err = errNoFileBase
	case c.file != "":
		e.kind, e.old, e.value = tfplan.FileText, tfplan.FileText.Normalize(saved), tfplan.FileText.Normalize(c.fileText)
	case c.source.Format == tfconfig.Manifest:
		e.value, err = p.withAgentKeys(c)
	}
	return e, err
}

// withAgentKeys returns the wanted value with agents named as a manifest names them.
func (p *puller) withAgentKeys(c *change) (value any, err error) {
	keyOf := func(id any) any {
		for _, agent := range p.plan.Resources {
			if key, ok := agent.Key.(string); ok && agent.Module == c.resource.Module && agent.Server["id"] == id {
				return key
			}
		}
		err = fmt.Errorf("it names the agent %s, which the definitions do not have", id)
		return nil
	}
	value = c.want
	if c.attribute == "orchestrator_id" {
		value = keyOf(c.want)
	} else if members, ok := c.want.([]any); ok && c.kind == tfplan.Members {
		renamed := make([]any, len(members))
		for i, item := range members {
			member := item.(map[string]any)
			renamed[i] = map[string]any{"agent_id": keyOf(member["agent_id"]), "role": member["role"]}
		}
		value = renamed
	}
	return value, err
}

// findReaders returns, by source, what each existing object that reads it should get from it.
func (p *puller) findReaders(edits []*edit) map[string][]reader {
	changes := map[slot]*change{}
	for _, c := range p.changes {
		changes[c.slot] = c
	}
	readers := map[string][]reader{}
	for _, resource := range p.plan.Resources {
		if resource.Server == nil || resource.Planned == nil || len(edits) == 0 {
			continue
		}
		for _, at := range storedSlots(resource) {
			source, err := p.findSource(resource, at)
			if err != nil {
				continue // the second plan finds out whether it reads an edited file
			}
			want := resource.Kind(at.attribute).Normalize(at.in(resource.Planned))
			if c := changes[at]; c != nil && c.want != nil {
				want = c.want
			}
			readers[sourceID(source, at)] = append(readers[sourceID(source, at)], reader{at, want})
		}
	}
	return readers
}

func storedSlots(resource *tfplan.Resource) []slot {
	var slots []slot
	for _, name := range resource.Stored() {
		if resource.Kind(name) != tfplan.FileHashes {
			slots = append(slots, slot{address: resource.Address, attribute: name})
		}
		files, _ := resource.Planned[name].(map[string]any)
		for path := range files {
			slots = append(slots, slot{resource.Address, name, path})
		}
	}
	return slots
}

// resolveWritable follows links to a file, which must be under the root module
// or in the directory that the configuration reads it from.
func (p *puller) resolveWritable(file string) (string, error) {
	target, err := filepath.EvalSymlinks(file)
	if err != nil {
		return "", err
	}
	isUnder := func(dir string) bool {
		resolved, err := filepath.EvalSymlinks(dir)
		return err == nil && isInside(target, resolved)
	}
	switch {
	case isInside(file, p.config.DataDir) || isUnder(p.config.DataDir):
		return "", fmt.Errorf("%s is in a downloaded module", p.relative(file))
	case !isUnder(p.config.Dir) && !isUnder(filepath.Dir(file)):
		return "", fmt.Errorf("%s is a link to a file outside the directories that the configuration reads", p.relative(file))
	}
	return target, nil
}

func isInside(path, dir string) bool {
	return strings.HasPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator))+string(filepath.Separator))
}

func (p *puller) relative(file string) string { return relativeTo(p.config.Dir, file) }

func relativeTo(dir, file string) string {
	if relative, err := filepath.Rel(dir, file); err == nil {
		return filepath.ToSlash(relative)
	}
	return file
}
