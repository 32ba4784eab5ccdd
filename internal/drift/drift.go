// Package drift turns a plan into a list of the differences between Envai and
// the configuration, and prints that list.
package drift

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-envai/internal/linediff"
	"terraform-provider-envai/internal/tfplan"
)

// Category says where a difference came from.
type Category string

// The categories. With spaces for underscores, each starts a line of the text report.
const (
	ChangedOutside Category = "changed_outside"
	DeletedOutside Category = "deleted_outside"
	NotApplied     Category = "not_applied"
	OutputDiffers  Category = "output_differs"
	Unmanaged      Category = "unmanaged"
)

// Difference is one line of the report. Its JSON form is documented for users.
type Difference struct {
	Category Category `json:"category"`
	// Address is a resource's address or an output's name.
	Address string `json:"address,omitempty"`
	// Action is set when an apply would do something other than update the object.
	Action     string      `json:"action,omitempty"`
	Attributes []Attribute `json:"attributes,omitempty"`
	Object     *Object     `json:"object,omitempty"`
}

// Attribute is an attribute that differs.
type Attribute struct {
	Name      string `json:"name"`
	Sensitive bool   `json:"sensitive,omitempty"`
	// Diff is a unified diff. It is only set on request, and never for a sensitive value.
	Diff string `json:"diff,omitempty"`
}

// Find lists the differences in a plan. With withValues, attributes get a diff.
func Find(plan *tfplan.Plan, withValues bool) []Difference {
	var differences, pendingBlocks []Difference
	for _, resource := range plan.Resources {
		differences = append(differences, finder{resource, withValues}.differences()...)
		if resource.Importing {
			pendingBlocks = append(pendingBlocks, Difference{Category: NotApplied, Address: resource.Address, Action: "import"})
		} else if resource.Moving {
			pendingBlocks = append(pendingBlocks, Difference{Category: NotApplied, Address: resource.Address, Action: "move"})
		}
	}
	differences = append(differences, pendingBlocks...)
	for _, name := range plan.ChangedOutputs {
		differences = append(differences, Difference{Category: OutputDiffers, Address: name})
	}
	return differences
}

type finder struct {
	*tfplan.Resource
	withValues bool
}

func (f finder) differences() []Difference {
	switch {
	case f.DeletedOutside():
		return []Difference{{Category: DeletedOutside, Address: f.Address}}
	case f.Actions.NoOp():
		return nil
	}

	var found []Difference
	outside, unapplied := f.attributes()
	if len(outside) > 0 {
		found = append(found, Difference{Category: ChangedOutside, Address: f.Address, Attributes: outside})
	}
	switch {
	case f.Actions.Update() && len(unapplied) > 0:
		found = append(found, Difference{Category: NotApplied, Address: f.Address, Attributes: unapplied})
	case len(outside) > 0 && (f.Actions.Update() || f.replacedForDrift()):
	default:
		var actions []string
		for _, action := range f.Actions {
			actions = append(actions, string(action))
		}
		found = append(found, Difference{Category: NotApplied, Address: f.Address, Action: strings.Join(actions, ", then ")})
	}
	return found
}

func (f finder) replacedForDrift() bool {
	return len(f.ReplacedFor) > 0 && !slices.ContainsFunc(f.ReplacedFor, func(name string) bool { return !f.Drifted(name) })
}

// attributes sorts what an apply would write by its cause. An attribute that
// was edited on both sides is in both lists.
func (f finder) attributes() (outside, unapplied []Attribute) {
	written := f.Written()
	for _, name := range written {
		switch {
		case f.Kind(name) == tfplan.FileHashes && !f.IsUnknown(name) && !f.IsSensitive(name):
			for _, file := range f.WrittenFiles(name) {
				attribute := Attribute{Name: fmt.Sprintf("%s[%q]", name, file.Path)}
				if file.Server != file.State {
					outside = append(outside, attribute)
				}
				if file.Planned != file.State {
					unapplied = append(unapplied, attribute)
				}
			}
		case f.Drifted(name):
			outside = append(outside, f.attribute(name, "server", f.Server[name]))
			if f.Edited(name) {
				unapplied = append(unapplied, f.attribute(name, "configuration", f.Planned[name]))
			}
		case f.IsUnknown(name):
			// Other providers recompute attributes on every update, also on one that only undoes drift.
			if f.IsEnvai() || !slices.ContainsFunc(written, f.Drifted) {
				unapplied = append(unapplied, Attribute{Name: name, Sensitive: f.IsSensitive(name)})
			}
		default:
			unapplied = append(unapplied, f.attribute(name, "configuration", f.Planned[name]))
		}
	}
	return outside, unapplied
}

// attribute describes the change from the value in state to the one on another side.
func (f finder) attribute(name, side string, value any) Attribute {
	attribute := Attribute{Name: name, Sensitive: f.IsSensitive(name)}
	if f.withValues && !attribute.Sensitive {
		attribute.Diff = linediff.Unified("state", side, f.Kind(name).Lines(f.State[name]), f.Kind(name).Lines(value), linediff.DefaultContext)
	}
	return attribute
}
