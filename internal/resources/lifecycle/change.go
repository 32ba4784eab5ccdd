package lifecycle

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

// Change is the plan for one object.
type Change[M any] struct {
	Config  *M // nil when the object is to be destroyed
	Prior   *M // nil when the object is to be created
	Planned *M // nil when the object is to be destroyed
	// Tainted is the tainted object of the same name that this create replaces, if there is one.
	// Terraform does not pass it as Prior.
	Tainted *M
	// LastApplied is Prior or Tainted as it was before the refresh, and Drifted
	// lists the arguments that have changed outside Terraform since. Both are
	// nil if nothing has.
	LastApplied *M
	Drifted     []string

	// Imported is true if an import block in this plan imported Prior.
	Imported bool
	// PriorSession is the session for the project of Prior or Tainted. A plan check receives the
	// session for the project of Planned, which may differ.
	PriorSession *session.Session

	// Plan holds the operations that this run has planned for other objects so far.
	Plan        *Plan
	Diagnostics *diag.Diagnostics

	changed   []string
	replacing []string
	refreshed bool
	// isSecondHalfOfReplacement marks the create that Terraform plans after it has planned to replace an object.
	isSecondHalfOfReplacement bool
}

// Writes reports whether applying the plan would write any of these arguments.
func (c *Change[M]) Writes(arguments ...string) bool {
	mustExist[M](arguments...)
	return c.Prior == nil || slices.ContainsFunc(arguments, func(name string) bool {
		return slices.Contains(c.changed, name)
	})
}

// MayBeReplanDuringApply reports whether this could be an approved update that
// Terraform is planning again during the apply. It must not become a replacement then.
func (c *Change[M]) MayBeReplanDuringApply() bool { return !c.refreshed && len(c.changed) > 0 }

// Forecast runs a check that predicts, from the plans of other objects, how the apply will go.
// Terraform plans again during the apply, when those objects are being written, so what the
// check reports is dropped once this process has begun to write.
func (c *Change[M]) Forecast(check func()) {
	if c.Plan.isBeingApplied.Load() {
		return
	}
	reported, predicted := c.Diagnostics, new(diag.Diagnostics)
	c.Diagnostics = predicted
	check()
	c.Diagnostics = reported
	if !c.Plan.isBeingApplied.Load() {
		reported.Append(*predicted...)
	}
}

// Replaces reports whether any attribute requires replacement so far.
func (c *Change[M]) Replaces() bool { return len(c.replacing) > 0 }

// Replace makes the plan a replacement because of an attribute, whose planned
// value must differ from the prior one.
func (c *Change[M]) Replace(attribute string) {
	mustExist[M](attribute)
	c.replacing = append(c.replacing, attribute)
}

func (c *Change[M]) operation() Operation {
	switch {
	case c.Planned == nil:
		return Delete
	case c.Prior == nil:
		return Create
	case c.Replaces():
		return Replace
	case len(c.changed) > 0:
		return Update
	}
	return Keep
}

// mustExist panics on a misspelled attribute name, which would otherwise silently never match.
func mustExist[M any](attributes ...string) {
	var model M
	for _, name := range attributes {
		values.Get(&model, name)
	}
}
