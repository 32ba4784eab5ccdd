package lifecycle

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-envai/internal/inventory"
)

// Operation is what a plan does with an object.
type Operation int

// The operations. A replacement is followed by a Create, because Terraform plans it twice.
const (
	Keep Operation = iota
	Create
	Update
	Replace
	Delete
)

// Destroys reports whether the operation deletes the existing object.
func (o Operation) Destroys() bool { return o == Replace || o == Delete }

// PlannedOperation is the plan for one resource address.
type PlannedOperation[M any] struct {
	Operation Operation
	// Prior and Planned are as in Change. Both are nil for Keep.
	Prior, Planned *M
	// ConflictAdvice, if set, is shown to the user when one address keeps the object and another
	// destroys it. A resource of another type sets it, as a directory does for its files.
	ConflictAdvice string
}

// Plan records what this process has planned so far. Terraform never shows a
// provider the whole plan. It plans an object after those that it depends on,
// and removed blocks in no fixed order.
type Plan struct {
	mu    sync.Mutex
	kinds map[reflect.Type]any // by model M, a *kindPlan[M]

	othersPlanned inventory.SharedDeadline
	newParents    sync.Map // set of argument names; see recordAsParent
	protectedIDs  sync.Map // set of the ids in the state that belong to a Protector

	isBeingApplied atomic.Bool
	// followsApply is set if this process has served an apply before. It may then serve
	// several plans in a row, and nothing shows where one ends.
	followsApply bool

	noLoginWarning, noKeyWarning sync.Once
	// taintChecks look for a protected object that a planned create may be replacing under another name.
	taintChecks []func(context.Context, *diag.Diagnostics)
}

type kindPlan[M any] struct {
	changes  []PlannedOperation[M]
	byID     map[string][]PlannedOperation[M]
	imported map[string]bool
	watchers []Watcher[M]
	// refreshed has the objects that have been read and not planned yet, by id.
	refreshed map[string]refreshResult[M]
	// unread holds, by id, the objects of a Protector that are in the state but have not been read
	// or planned yet.
	unread map[string]refreshResult[M]
	// replaceable has the objects of a ReplacementChecker that -replace may still replace, by id.
	replaceable map[string]replaceable[M]
	// removed and added have, by name, the objects that leave an address and those that arrive at one.
	removed, added map[string][]*M
	// created has the objects of a SuccessorDescriber that this apply has made.
	created []*M
}

// withKind calls use with the part of the plan for the model M, while holding the lock.
func withKind[M any](plan *Plan, use func(*kindPlan[M])) {
	plan.mu.Lock()
	defer plan.mu.Unlock()
	kind, ok := plan.kinds[reflect.TypeFor[M]()].(*kindPlan[M])
	if !ok {
		kind = &kindPlan[M]{byID: map[string][]PlannedOperation[M]{}, imported: map[string]bool{}, refreshed: map[string]refreshResult[M]{}}
		kind.unread, kind.replaceable = map[string]refreshResult[M]{}, map[string]replaceable[M]{}
		kind.removed, kind.added = map[string][]*M{}, map[string][]*M{}
		if plan.kinds == nil {
			plan.kinds = map[reflect.Type]any{}
		}
		plan.kinds[reflect.TypeFor[M]()] = kind
	}
	use(kind)
}

// Record adds an operation on the object with this id, which is "" for a
// create. It returns what other addresses have planned for the same object.
// The engine calls it for every Kind.
func Record[M any](plan *Plan, id string, planned PlannedOperation[M]) (others []PlannedOperation[M]) {
	withKind(plan, func(kind *kindPlan[M]) {
		if planned.Operation == Keep {
			planned.Prior, planned.Planned = nil, nil // Do not keep a large project's prompts in memory.
		} else {
			kind.changes = append(kind.changes, planned)
		}
		if id != "" {
			if plan.followsApply {
				delete(kind.byID, id) // what is there may belong to an earlier plan
			}
			others = slices.Clone(kind.byID[id])
			kind.byID[id] = append(kind.byID[id], planned)
		}
	})
	return others
}

// Changes returns all operations other than Keep that have been planned for objects with the
// model M.
func Changes[M any](plan *Plan) (changes []PlannedOperation[M]) {
	withKind(plan, func(kind *kindPlan[M]) { changes = slices.Clip(kind.changes) })
	return changes
}

// OperationOn returns what has been planned for the existing object with this id.
func OperationOn[M any](plan *Plan, id string) (planned PlannedOperation[M], ok bool) {
	withKind(plan, func(kind *kindPlan[M]) {
		if ok = len(kind.byID[id]) > 0; ok {
			planned = kind.byID[id][0]
		}
	})
	return planned, ok
}

// AwaitOperationOn is OperationOn for an object that Terraform may be planning in parallel.
func AwaitOperationOn[M any](ctx context.Context, plan *Plan, id string) (planned PlannedOperation[M], ok bool) {
	plan.Await(ctx, func() bool {
		planned, ok = OperationOn[M](plan, id)
		return ok
	})
	return planned, ok
}

// IsDestroyed reports whether the plan, so far, deletes or replaces the object with this id.
func IsDestroyed[M any](plan *Plan, id string) bool {
	planned, _ := OperationOn[M](plan, id)
	return planned.Operation.Destroys()
}

// planOrderWait is how long Terraform is given to reach an object that it plans in parallel.
const planOrderWait = time.Second

// Await waits until done returns true, for at most planOrderWait. Use it for a condition on
// objects that Terraform may not have planned yet.
func (p *Plan) Await(ctx context.Context, done func() bool) {
	p.othersPlanned.Await(ctx, planOrderWait, done)
}
