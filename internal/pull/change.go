package pull

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-envai/internal/drift"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/tfconfig"
	"terraform-provider-envai/internal/tfplan"
)

// A slot is one value in a plan: an attribute, or one file of a directory.
type slot struct {
	address, attribute string
	// file is a path in an envai_workspace_directory.
	file string
}

func (s slot) String() string {
	switch {
	case s.file != "":
		return fmt.Sprintf("%s: %s[%q]", s.address, s.attribute, s.file)
	case s.attribute != "":
		return s.address + ": " + s.attribute
	}
	return s.address
}

// in returns the slot's value among a resource's attributes.
func (s slot) in(attributes map[string]any) any {
	if files, ok := attributes[s.attribute].(map[string]any); ok && s.file != "" {
		return files[s.file]
	}
	return attributes[s.attribute]
}

// writtenSlots returns the values that an apply would write in an existing object.
func writtenSlots(resource *tfplan.Resource) []slot {
	var slots []slot
	for _, name := range resource.Written() {
		if resource.Kind(name) != tfplan.FileHashes || resource.IsUnknown(name) || resource.IsSensitive(name) {
			slots = append(slots, slot{address: resource.Address, attribute: name})
			continue
		}
		for _, file := range resource.WrittenFiles(name) {
			slots = append(slots, slot{resource.Address, name, file.Path})
		}
	}
	return slots
}

// A change is a value on the server that the next apply would overwrite.
type change struct {
	slot
	resource *tfplan.Resource
	kind     tfplan.Kind
	selected bool

	// server is the server's value, and want is what the configuration should
	// give. They differ if an unapplied edit was merged in. Both are normalised.
	// For a file of a directory they are hashes, and fileText is the server's text.
	server, want any
	fileText     string

	// added is set, in place of resource, for an unmanaged object that is added at the address.
	added *drift.Object

	source tfconfig.Source
	// left says why the change is left for a person. It is nil if it is pulled.
	left error
	// savedAs is the file that has the server's value of a change that is left.
	savedAs string
}

// Reasons for leaving a change.
var (
	errDeleted      = errors.New("it was deleted outside; remove its block, or apply to create it again")
	errFileDeleted  = errors.New("it was deleted outside; delete the file, or apply to create it again")
	errBlockRemoved = errors.New("it was changed outside, and the next apply destroys it because its block was removed")
	errSensitive    = errors.New("the value is sensitive, so it is not shown or saved")
	errNotEditable  = errors.New("it is not a value that pull can edit")
	errUnknown      = errors.New("the configured value is not known until the next apply")
	errOverlap      = errors.New("the configuration has an unapplied edit that overlaps the outside change")
	errNoFileBase   = errors.New("the file has an unapplied edit too, and the state has no text to merge from")
	errRefreshed    = errors.New("the state has an outside change that your files may lack, as after `apply -refresh-only`; if only your own edits differ, apply them")
	errNotImported  = errors.New("the object is not imported yet, so there is no base to tell an outside change from your own edits")
)

func (p *puller) findChanges(ctx context.Context) error {
	bases := p.newBaseChecker(ctx)
	for _, resource := range p.plan.Resources {
		add := func(at slot, left error) *change {
			c := &change{slot: at, resource: resource, kind: resource.Kind(at.attribute), selected: p.isSelected(resource), left: left}
			if at.attribute != "" {
				c.server = c.kind.Normalize(at.in(resource.Server))
			}
			p.changes = append(p.changes, c)
			return c
		}
		switch {
		case !resource.IsEnvai():
		case resource.DeletedOutside():
			add(slot{address: resource.Address}, errDeleted)
		case resource.Actions.Delete():
			for _, at := range writtenSlots(resource) {
				if !rules.SameJSON(at.in(resource.State), at.in(resource.Server)) {
					add(at, errBlockRemoved)
				}
			}
		default:
			for _, at := range writtenSlots(resource) {
				noBase, err := bases.lacksBase(ctx, resource, at)
				if err != nil {
					return err
				}
				if noBase != nil {
					add(at, noBase)
				} else if !rules.SameJSON(at.in(resource.State), at.in(resource.Server)) {
					c := add(at, nil)
					c.want, c.left = c.merge()
					// An earlier pull has merged it, so the apply would write only the user's own edit.
					if c.left == nil && c.merged() && rules.SameJSON(c.want, c.kind.Normalize(at.in(resource.Planned))) {
						c.selected = false
					}
				}
			}
		}
	}
	return nil
}

// merge returns the value that has both the outside change and any unapplied edit.
func (c *change) merge() (any, error) {
	base, ours := c.kind.Normalize(c.in(c.resource.State)), c.kind.Normalize(c.in(c.resource.Planned))
	switch {
	case c.resource.IsSensitive(c.attribute):
		return nil, errSensitive
	case !slices.Contains(c.resource.Stored(), c.attribute):
		return nil, errNotEditable
	case c.resource.IsUnknown(c.attribute):
		return nil, errUnknown
	case c.file != "" && c.server == nil:
		return nil, errFileDeleted
	case c.file != "" && base != ours:
		return nil, errNoFileBase
	}
	if merged, ok := mergeValues(c.kind, base, ours, c.server); ok {
		return merged, nil
	}
	return nil, errOverlap
}

// merged reports whether the wanted value includes an unapplied edit.
func (c *change) merged() bool { return !rules.SameJSON(c.want, c.server) }
