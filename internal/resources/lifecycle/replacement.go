package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-envai/internal/session"
)

// replaceable is an object that is planned without a replacement, but that -replace may still
// replace.
type replaceable[M any] struct {
	prior   *M
	session *session.Session
}

// checkReplacement calls a ReplacementChecker. Under -replace, Terraform first
// plans the object as usual, and then plans a create with no prior state. Only
// the private state passes from the first call to the second, so it carries the id.
func (r *managed[M, O]) checkReplacement(ctx context.Context, change *Change[M], resp *resource.ModifyPlanResponse) {
	checker, ok := r.kind.(ReplacementChecker[M])
	if !ok || change.Planned == nil {
		return
	}
	rec := loadRecord(ctx, resp.Private, change.Diagnostics)
	old := replaceable[M]{change.Prior, change.PriorSession}
	switch {
	case change.Replaces():
	case change.Tainted != nil:
		old.prior = change.Tainted
	case change.Prior != nil:
		rec.PlannedID = idOf(change.Prior)
		rec.save(ctx, resp.Private, change.Diagnostics)
		withKind(change.Plan, func(kind *kindPlan[M]) { kind.replaceable[rec.PlannedID] = old })
		return
	default:
		withKind(change.Plan, func(kind *kindPlan[M]) { old = kind.replaceable[rec.PlannedID] })
	}
	if old.prior != nil {
		checker.CheckReplacement(ctx, old.session, old.prior, change)
	}
}
