package lifecycle

import "slices"

// noteCreated remembers a new object for the delete of the one that it may replace.
func (r *managed[M, O]) noteCreated(created *M) {
	if _, ok := r.kind.(SuccessorDescriber[M]); ok {
		withKind(r.engine.Plan(), func(kind *kindPlan[M]) { kind.created = append(kind.created, created) })
	}
}

// createdBefore returns what this apply has made, if old is an object that create_before_destroy
// has replaced. That is the only delete that Terraform plans again during an apply.
func (r *managed[M, O]) createdBefore(old *M) (created []*M) {
	if plan := r.engine.Plan(); IsDestroyed[M](plan, idOf(old)) {
		withKind(plan, func(kind *kindPlan[M]) { created = slices.Clone(kind.created) })
	}
	return created
}
