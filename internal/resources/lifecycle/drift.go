package lifecycle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

// A finding is what a refresh saw of changes made outside Terraform. It lives
// in memory: one process refreshes and plans an object, and the next must
// compare afresh.
type finding[M any] struct {
	gone        bool
	lastApplied *M
	drifted     []string
}

const wayPast = `on_drift = "fail" stops here, and running again will not get past it. ` +
	"Run `terraform apply -refresh-only` to accept what is on the server; the next plan, or destroy, then goes ahead."

// takeFinding is not ok if this process has not refreshed the object.
func (r *managed[M, O]) takeFinding(prior *M) (found finding[M], ok bool) {
	stored, _ := r.findings.LoadAndDelete(values.GetString(prior, "id"))
	found, ok = stored.(finding[M])
	return found, ok
}

// raiseDrift reports the outside changes that the plan would undo. A nil
// planned is a destroy. Messages name attributes and never values.
func (r *managed[M, O]) raiseDrift(s *session.Session, found finding[M], prior, planned *M, diags *diag.Diagnostics) {
	if found.gone {
		if planned != nil {
			diags.AddError(r.goneSummary(prior), "It is no longer on the server.\n\n"+wayPast)
		}
		return
	}

	drift, conflicts := found.classify(prior, planned)
	if len(drift)+len(conflicts) == 0 {
		return
	}
	kind, details := "Drift", []string{}
	if len(conflicts) > 0 {
		kind = "Conflict"
		details = append(details, "Changed both outside Terraform and in the configuration: "+strings.Join(conflicts, ", ")+".")
	}
	if len(drift) > 0 {
		details = append(details, "Changed outside Terraform: "+strings.Join(drift, ", ")+".")
	}
	summary := fmt.Sprintf("%s in %s: %s", kind, r.label(prior), strings.Join(slices.Concat(conflicts, drift), ", "))
	detail := strings.Join(details, "\n") + "\n\n"
	switch {
	case s.FailOnDrift && planned == nil:
		// Terraform plans the destroy of a removed block even under -refresh-only.
		diags.AddError(summary, detail+wayPast+` If that stops too, because the block has been removed, run it once with on_drift = "overwrite".`)
	case s.FailOnDrift:
		diags.AddError(summary, detail+wayPast)
	default:
		diags.AddWarning(summary, detail+"Applying this plan discards the outside change. To keep it, put it in the configuration.")
	}
}

// classify is the three-way comparison of desired, last applied and remote.
func (f finding[M]) classify(remote, desired *M) (drift, conflicts []string) {
	if desired == nil {
		return f.drifted, nil
	}
	for _, name := range f.drifted {
		switch want := values.Get(desired, name); {
		case values.Holds(want, values.Get(remote, name)): // the configuration agrees with the change
		case !values.IsWhollyKnown(want) || values.Holds(want, values.Get(f.lastApplied, name)):
			drift = append(drift, name)
		default:
			conflicts = append(conflicts, name)
		}
	}
	return drift, conflicts
}

func (r *managed[M, O]) goneSummary(prior *M) string {
	return fmt.Sprintf("Drift in %s: deleted outside Terraform", r.label(prior))
}

func (r *managed[M, O]) warnGone(prior *M, diags *diag.Diagnostics) {
	diags.AddWarning(r.goneSummary(prior), "It is no longer on the server. If it is still configured, it will be created again.")
}
