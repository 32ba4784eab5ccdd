package lifecycle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

const (
	keepEditAdvice = "To keep the outside change, put it in the configuration. `envai-tf pull` writes the changes that it can into your files, and lists the others."
	driftFailIntro = `on_drift = "fail" stops here, and running again will not get past it. `
)

// ReportDrift adds a warning about outside changes that the plan would undo, or
// an error under on_drift = "fail". Summary and detail must not show values.
func ReportDrift(s *session.Session, diags *diag.Diagnostics, summary, detail string, destroying bool) {
	if !s.FailOnDrift {
		diags.AddWarning(summary, detail+"\n\nApplying this plan discards the outside change. "+keepEditAdvice)
		return
	}
	advice := driftFailIntro + keepEditAdvice +
		"\n\nTo discard it, run `terraform apply -refresh-only`. The next apply or destroy then goes ahead, and the outside change is lost."
	if destroying {
		// Terraform plans the destroy of a removed block even under -refresh-only.
		advice += ` If that stops too, because the block has been removed, run it once with on_drift = "overwrite".`
	}
	diags.AddError(summary, detail+"\n\n"+advice)
}

// checkDrift reports the outside changes to existing that the plan would undo.
func (r *managed[M, O]) checkDrift(s *session.Session, refresh refreshResult[M], existing *M, change *Change[M]) {
	if refresh.gone {
		if change.Planned != nil {
			change.Diagnostics.AddError(r.goneSummary(existing), "It is no longer on the server.\n\n"+driftFailIntro+
				"Run `terraform apply -refresh-only` to accept that. The next apply then creates it again.")
		}
		return
	}

	drift, conflicts := refresh.drifted, []string(nil)
	if change.Planned != nil {
		drift, conflicts = classifyChanges(refresh, existing, change.Planned, r.managedArguments(change.Planned))
	}
	if len(drift)+len(conflicts) == 0 || r.kindReportsDrift(s, change) {
		return
	}
	heading, details := "Drift", []string{}
	if len(conflicts) > 0 {
		heading = "Conflict"
		details = append(details, "Changed both outside Terraform and in the configuration: "+strings.Join(conflicts, ", ")+".")
	}
	if len(drift) > 0 {
		details = append(details, "Changed outside Terraform: "+strings.Join(drift, ", ")+".")
	}
	summary := fmt.Sprintf("%s in %s: %s", heading, r.label(existing), strings.Join(slices.Concat(conflicts, drift), ", "))
	ReportDrift(s, change.Diagnostics, summary, strings.Join(details, "\n"), change.Planned == nil)
}

func (r *managed[M, O]) kindReportsDrift(s *session.Session, change *Change[M]) bool {
	reporter, ok := r.kind.(DriftReporter[M])
	return ok && reporter.ReportsOwnDrift(s, change)
}

// classifyChanges compares the desired, last applied and remote values. An argument that changed only
// on the server is drift. One that also changed in the configuration is a conflict.
func classifyChanges[M any](refresh refreshResult[M], remote, desired *M, managed []string) (drift, conflicts []string) {
	for _, name := range refresh.drifted {
		switch want := values.Get(desired, name); {
		case !slices.Contains(managed, name), values.Same(want, values.Get(remote, name)): // The plan keeps the outside change.
		case !values.IsWhollyKnown(want) || values.Same(want, values.Get(refresh.lastApplied, name)):
			drift = append(drift, name)
		default:
			conflicts = append(conflicts, name)
		}
	}
	return drift, conflicts
}

// checkImportDrift reports an import block whose plan would also change the object. It ignores
// differences that come only from the server's normalization, such as trimming.
func (r *managed[M, O]) checkImportDrift(s *session.Session, change *Change[M]) {
	overwritten := slices.DeleteFunc(r.managedArguments(change.Planned), func(name string) bool {
		return values.MayBeNormalizedTo(values.Get(change.Planned, name), values.Get(change.Prior, name))
	})
	overwritten = append(overwritten, without(change.replacing, overwritten)...)
	if len(overwritten) == 0 || r.kindReportsDrift(s, change) {
		return
	}
	summary := fmt.Sprintf("Drift in %s: %s", r.label(change.Prior), strings.Join(overwritten, ", "))
	detail := "It is being imported, and differs from the configuration in: " + strings.Join(overwritten, ", ") + ".\n\n"
	const keep = "To keep what is on the server, make the configuration match it."
	if s.FailOnDrift {
		change.Diagnostics.AddError(summary, detail+driftFailIntro+keep+` To discard it, run once with on_drift = "overwrite".`)
	} else {
		change.Diagnostics.AddWarning(summary, detail+"Applying this plan overwrites it. "+keep)
	}
}

func (r *managed[M, O]) goneSummary(prior *M) string {
	return fmt.Sprintf("Drift in %s: deleted outside Terraform", r.label(prior))
}

func (r *managed[M, O]) warnGone(prior *M, diags *diag.Diagnostics) {
	diags.AddWarning(r.goneSummary(prior), "It is no longer on the server. If it is still configured, it will be created again.")
}
