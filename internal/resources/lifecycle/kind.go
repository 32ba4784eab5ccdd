// Package lifecycle is what every Envai resource has in common: refresh and
// drift, planning, at-most-once writes, import, identity and listing. A
// resource describes itself as a Kind and writes none of that.
package lifecycle

import (
	"context"
	"regexp"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/session"
)

// Kind describes one resource type. M is its model, a struct of attr.Values
// with an "id", and O is the API's object.
type Kind[M, O any] struct {
	TypeName string // "envai_agent"
	Noun     string // "agent", for messages
	Schema   schema.Schema

	// Identity lists the attributes that address an object; the last is its
	// key in the collection. An import id is their values, joined by colons.
	Identity []string
	// IDPattern, if set, makes any import id that does not match it a name.
	IDPattern *regexp.Regexp
	// Name is the attribute that the collection knows as an object's name.
	Name string
	// Replacing lists the arguments that cannot change in place.
	Replacing []string
	// StateOnly lists the arguments that the server cannot give back.
	StateOnly []string
	// Expendable objects are meant to lapse, so their absence is not drift.
	Expendable bool

	Collection func(*inventory.Inventory, *M) *inventory.Collection[O]
	// Model maps an object, leaving null whatever the object does not say.
	Model func(O) M

	// Create sends one request; the lifecycle sees that it runs at most once.
	Create func(context.Context, *session.Session, *M) (O, error)
	// CreateSafely stands in for Create in a kind that sees to that itself.
	CreateSafely func(context.Context, *session.Session, *M) (O, error)
	// Update sends one request. In changes, all but what changed is null.
	Update func(ctx context.Context, s *session.Session, prior, changes *M) (O, error)
	Delete func(context.Context, *session.Session, *M) error

	// The rest is optional.

	// Validate checks what involves more than one attribute.
	Validate func(config *M, diags *diag.Diagnostics)
	// Adjust shapes a plan without the server.
	Adjust func(context.Context, *Change[M])
	// Check holds a plan against the server.
	Check func(context.Context, *session.Session, *Change[M])
	// OutlivesState reports whether destroying an object leaves it on the server,
	// so that others of its name are to be expected.
	OutlivesState func(*M) bool
	// Prefetch starts, during refresh, a request that Check will need.
	Prefetch func(context.Context, *session.Session, *M)
	// AfterCreate runs once the object is in state, so a failure taints it.
	// Its note is kept in private state for BeforeDelete.
	AfterCreate func(context.Context, *session.Session, *M) (note string, err error)
	// BeforeDelete may refuse.
	BeforeDelete func(ctx context.Context, s *session.Session, model *M, note string) error
	// WithoutOwnEffects removes from a model what this run's other writes may
	// have removed on the server, which is no sign of a stale plan.
	WithoutOwnEffects func(*inventory.Inventory, M) M
	// Imported fills the StateOnly arguments of an adopted object.
	Imported func(O, *M)
	// Listed picks the objects that terraform query offers. Without it, the
	// kind has no list resource.
	Listed func(O) bool
}

// Change is a plan for one object.
type Change[M any] struct {
	Prior       *M // nil when the object is to be created
	Planned     *M
	Diagnostics *diag.Diagnostics

	changed   []string
	replacing []string
	refreshed bool
}

// Writes reports whether applying the plan would write any of these arguments.
func (c *Change[M]) Writes(arguments ...string) bool {
	return c.Prior == nil || slices.ContainsFunc(arguments, func(name string) bool {
		return slices.Contains(c.changed, name)
	})
}

// MayBeApproved reports whether this could be an update that Terraform is
// planning again during its apply, when it must not become a replacement.
func (c *Change[M]) MayBeApproved() bool { return !c.refreshed && len(c.changed) > 0 }

// Replaces reports whether the plan is a replacement so far.
func (c *Change[M]) Replaces() bool { return len(c.replacing) > 0 }

// Replace makes the plan a replacement on account of an attribute, whose
// planned value must differ from the prior one.
func (c *Change[M]) Replace(attribute string) { c.replacing = append(c.replacing, attribute) }

// LeftBehindError lets Delete or BeforeDelete take an object out of state, with
// a warning, and leave it on the server. Its text is the reason.
type LeftBehindError string

func (e LeftBehindError) Error() string { return string(e) }
