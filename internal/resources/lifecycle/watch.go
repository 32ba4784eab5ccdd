package lifecycle

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

// Watcher is notified of a change to an object. It may add warnings to that object's
// diagnostics.
type Watcher[M any] func(change PlannedOperation[M], diags *diag.Diagnostics)

// Watch calls watcher for each later change to an object with the model M: once when the
// change is planned, and once after it is written. Terraform does not plan a delete again
// during the apply, so in an apply a delete is reported only after it is done.
func Watch[M any](plan *Plan, watcher Watcher[M]) {
	withKind(plan, func(kind *kindPlan[M]) { kind.watchers = append(kind.watchers, watcher) })
}

func notifyWatchers[M any](plan *Plan, change PlannedOperation[M], diags *diag.Diagnostics) {
	if change.Operation == Keep || diags.HasError() {
		return
	}
	var watchers []Watcher[M]
	withKind(plan, func(kind *kindPlan[M]) { watchers = slices.Clip(kind.watchers) })
	for _, watcher := range watchers {
		watcher(change, diags)
	}
}
