package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-envai/internal/session"
)

// These are the optional interfaces of a Kind. Resource.Check refuses a kind
// with an exported method that belongs to none, so a misspelt one is noticed.

// Creator creates an object with one request, which the engine sends at most once.
type Creator[M, O any] interface {
	Create(ctx context.Context, s *session.Session, write Write[M, O]) (O, error)
}

// CustomCreator takes the place of Creator in a kind that deals with lost replies itself.
type CustomCreator[M, O any] interface {
	CreateOnce(ctx context.Context, s *session.Session, write Write[M, O]) (O, error)
}

// Updater changes an object with one request, which the engine sends at most once.
type Updater[M, O any] interface {
	Update(ctx context.Context, s *session.Session, write Write[M, O]) (O, error)
}

// ConfigValidator checks the rules that involve more than one attribute.
type ConfigValidator[M any] interface {
	ValidateConfig(config *M, diags *diag.Diagnostics)
}

// PlanModifier changes a planned create or update. It has no server to ask.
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
// -replace or a taint. The session is that of the old object. Under -replace,
// Terraform shows only the errors.
type ReplacementChecker[M any] interface {
	CheckReplacement(ctx context.Context, s *session.Session, old *M, change *Change[M])
}

// ExtraReader is a kind with an argument that the API serves apart from the
// object. ReadMore adds it to an object that was just read.
type ExtraReader[M, O any] interface {
	ReadMore(ctx context.Context, s *session.Session, object O, prior *M) (O, error)
}

// EndObserver sees each object that a refresh drops because it was revoked or withdrawn.
type EndObserver[M any] interface {
	AfterEnded(ctx context.Context, s *session.Session, prior *M, diags *diag.Diagnostics)
}

// Prefetcher starts, during a refresh, a request that CheckPlan will need.
type Prefetcher[M any] interface {
	Prefetch(ctx context.Context, s *session.Session, prior *M)
}

// RefreshObserver sees each object that a refresh has found. It may change
// current, which goes into the state.
type RefreshObserver[M any] interface {
	AfterRefresh(ctx context.Context, s *session.Session, prior, current *M, diags *diag.Diagnostics)
}

// KeyOnlyChecker checks an object that only a login can read, in a plan that has
// no login. It returns inventory.ErrEnded if the object has ended.
type KeyOnlyChecker[M any] interface {
	CheckWithoutLogin(ctx context.Context, s *session.Session, prior *M) error
}

// CreateFinisher runs once a new object is in state, so a failure taints it.
// The note is kept in private state, and comes back in Deletion.
type CreateFinisher[M any] interface {
	AfterCreate(ctx context.Context, s *session.Session, created *M) (note string, err error)
}

// DeleteGuard may refuse a delete.
type DeleteGuard[M, O any] interface {
	BeforeDelete(ctx context.Context, s *session.Session, deletion Deletion[M, O]) error
}

// Protector may refuse every plan that would destroy an object: a destroy, a
// replacement, -replace or a taint. It is asked in each plan, so it must be cheap.
// The session is nil if the provider is not configured yet.
type Protector[M any] interface {
	// RefuseDestroy returns the reason, or "" to allow it.
	RefuseDestroy(ctx context.Context, s *session.Session, existing *M) string
}

// SuccessorDescriber tells the delete of a replaced object about its successor.
// Terraform deletes the old object before it looks at the new one again.
type SuccessorDescriber[M any] interface {
	DescribeSuccessor(planned *M) string
}

// SideEffectFilter removes from a model what this run's other writes may have
// removed on the server. Such a difference does not make a plan stale.
type SideEffectFilter[M any] interface {
	WithoutSideEffects(s *session.Session, model M) M
}

// PartlyManaged is a kind whose objects may leave some arguments to others.
// Those are not refreshed, compared or written.
type PartlyManaged[M any] interface {
	UnmanagedArguments(model *M) []string
}

// TakeoverChecker is a PartlyManaged kind that can tell whether an update may
// overwrite an argument that was unmanaged until now, and so was not in the plan.
type TakeoverChecker[M, O any] interface {
	MayOverwriteUnseen(prior, planned *M, current O) bool
}

// DriftReporter is a kind whose plan checks report some outside changes
// themselves. The engine then says nothing about that object's drift.
type DriftReporter[M any] interface {
	ReportsOwnDrift(s *session.Session, change *Change[M]) bool
}

// Referable is a kind whose objects others refer to. RemainingReferrers describes
// those that refer to one on the server, apart from those that the plan deletes.
type Referable[M any] interface {
	RemainingReferrers(ctx context.Context, s *session.Session, plan *Plan, model *M) []string
}

// Expiring is a kind whose objects are meant to end by themselves.
type Expiring[M any] interface {
	AbsenceIsNotDrift(prior *M) bool
}

// Outliving is a kind whose objects may stay on the server after a destroy, so
// that a new one may share its name with older ones.
type Outliving[M any] interface {
	OutlivesState(model *M) bool
}

// ImportFiller sets the NotReturned attributes of an imported object.
type ImportFiller[M, O any] interface {
	FillImported(object O, model *M)
}

// Lister offers a kind to terraform query.
type Lister[O any] interface {
	IsListed(object O) bool
}

// ListsAll is embedded in a kind that offers every object to terraform query.
type ListsAll[O any] struct{}

// IsListed implements Lister.
func (ListsAll[O]) IsListed(O) bool { return true }
