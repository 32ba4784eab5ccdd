package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-envai/internal/session"
)

// This file has the optional interfaces of a Kind. Resource.Check rejects a kind with an
// exported method that belongs to none of them, which catches misspelled method names.

// Creator creates an object with one request, which the engine sends at most once.
type Creator[M, O any] interface {
	Create(ctx context.Context, s *session.Session, write Write[M, O]) (O, error)
}

// CustomCreator replaces Creator in a kind that handles a lost response itself.
type CustomCreator[M, O any] interface {
	CustomCreate(ctx context.Context, s *session.Session, write Write[M, O]) (O, error)
}

// Updater changes an object with one request, which the engine sends at most once.
type Updater[M, O any] interface {
	Update(ctx context.Context, s *session.Session, write Write[M, O]) (O, error)
}

// ConfigValidator checks the rules that involve more than one attribute.
type ConfigValidator[M any] interface {
	ValidateConfig(config *M, diags *diag.Diagnostics)
}

// PlanModifier changes a planned create or update. It cannot make API calls.
type PlanModifier[M any] interface {
	ModifyPlan(ctx context.Context, change *Change[M])
}

// PlanChecker validates the plan of a configured object with API calls.
type PlanChecker[M any] interface {
	CheckPlan(ctx context.Context, s *session.Session, change *Change[M])
}

// DeleteChecker validates the plan to destroy an object. Change.Planned is nil.
type DeleteChecker[M any] interface {
	CheckDelete(ctx context.Context, s *session.Session, change *Change[M])
}

// ReplacementChecker validates every plan that replaces an object, also under
// -replace or a taint, or with one of the same name at another address. The
// session is that of the old object. Under -replace, Terraform shows only the errors.
type ReplacementChecker[M any] interface {
	CheckReplacement(ctx context.Context, s *session.Session, old *M, change *Change[M])
}

// ExtraReader is a kind with an argument that needs a separate API request. ReadExtra adds that
// argument to an object that was just read.
type ExtraReader[M, O any] interface {
	ReadExtra(ctx context.Context, s *session.Session, object O, prior *M) (O, error)
}

// RevocationObserver is called for each object that a refresh removes from the state because it was
// revoked or withdrawn.
type RevocationObserver[M any] interface {
	AfterRevoked(ctx context.Context, s *session.Session, prior *M, diags *diag.Diagnostics)
}

// Prefetcher starts, during a refresh, a request that CheckPlan will need.
type Prefetcher[M any] interface {
	Prefetch(ctx context.Context, s *session.Session, prior *M)
}

// RefreshObserver is called for each object that a refresh has found. It may change current,
// which is then saved in the state.
type RefreshObserver[M any] interface {
	AfterRefresh(ctx context.Context, s *session.Session, prior, current *M, diags *diag.Diagnostics)
}

// KeyOnlyChecker checks an object that only a login can read, when the provider has no login.
// It returns inventory.ErrEnded if the object was revoked.
type KeyOnlyChecker[M any] interface {
	CheckWithoutLogin(ctx context.Context, s *session.Session, prior *M) error
}

// CreateFinisher runs after a new object is saved in the state, so an error taints the object.
// The note is saved in private state, and is passed back in Deletion.
type CreateFinisher[M any] interface {
	AfterCreate(ctx context.Context, s *session.Session, created *M) (note string, err error)
}

// DeleteGuard may refuse a delete.
type DeleteGuard[M, O any] interface {
	BeforeDelete(ctx context.Context, s *session.Session, deletion Deletion[M, O]) error
}

// Protector can reject every plan that would destroy an object: a destroy, a replacement,
// -replace or a taint. It is called in every plan, so it must be fast. The session is nil if
// the provider is not configured yet.
type Protector[M any] interface {
	// RefuseDestroy returns the reason, or "" to allow it.
	RefuseDestroy(ctx context.Context, s *session.Session, existing *M) string
}

// SuccessorDescriber describes the new object of a replacement to the Delete of the old one.
// Terraform deletes the old object before it plans the new one again.
type SuccessorDescriber[M any] interface {
	DescribeSuccessor(planned *M) string
}

// SideEffectFilter removes from a model the references to objects that this run has deleted.
// The server may drop such references itself, and that does not make the plan stale.
type SideEffectFilter[M any] interface {
	WithoutSideEffects(s *session.Session, model M) M
}

// PartlyManaged is a kind whose objects can have arguments that Terraform does not manage.
// Those arguments are not refreshed, compared or written.
type PartlyManaged[M any] interface {
	UnmanagedArguments(model *M) []string
}

// TakeoverChecker decides whether an update may overwrite an argument of a PartlyManaged kind
// that was unmanaged until now. The plan did not show the server's value of that argument.
type TakeoverChecker[M, O any] interface {
	MayOverwriteUnseen(prior, planned *M, current O) bool
}

// DriftReporter is a kind that reports some drift in its own plan checks. If ReportsOwnDrift
// returns true, the engine reports no drift for that object.
type DriftReporter[M any] interface {
	ReportsOwnDrift(s *session.Session, change *Change[M]) bool
}

// Referable is a kind that other objects refer to. RemainingReferrers describes the objects
// that refer to this one on the server, except those that the plan deletes.
type Referable[M any] interface {
	RemainingReferrers(ctx context.Context, s *session.Session, plan *Plan, model *M) []string
}

// Expiring is a kind whose objects are expected to expire or disappear without Terraform.
type Expiring[M any] interface {
	AbsenceIsNotDrift(prior *M) bool
}

// Retainable is a kind whose objects may stay on the server after a destroy, so
// that a new one may share its name with older ones.
type Retainable[M any] interface {
	RemainsAfterDestroy(model *M) bool
}

// ImportFiller sets the NotReturned attributes of an imported object.
type ImportFiller[M, O any] interface {
	FillImported(object O, model *M)
}

// Lister makes a kind available to terraform query. IsListed filters the results.
type Lister[O any] interface {
	IsListed(object O) bool
}

// ListsAll is embedded in a kind that lists every object in terraform query.
type ListsAll[O any] struct{}

// IsListed implements Lister.
func (ListsAll[O]) IsListed(O) bool { return true }
