package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

// nameAttributes lists the attributes that together name an object.
func (r *managed[M, O]) nameAttributes() []string {
	address := append([]string{r.description.Name}, r.parentAttributes()...)
	if r.location == inProject {
		return append(address, projectID)
	}
	return address
}

// checkName warns if the planned name may be taken during the apply, and stops the plan if it
// certainly will be.
func (r *managed[M, O]) checkName(ctx context.Context, s *session.Session, change *Change[M]) {
	kind := r.description
	if kind.Name == "" {
		return
	}
	if change.Tainted != nil {
		change.Forecast(func() {
			r.rejectReplacingInUse(ctx, s, change, change.Tainted, "To keep it, run `terraform untaint` on it. "+replaceInUseAdvice+"\n\n"+DestroyAdvice)
		})
		return
	}
	address := r.nameAttributes()
	unknown := func(attribute string) bool { return values.Get(change.Planned, attribute).IsUnknown() }
	if !change.Writes(address...) || slices.ContainsFunc(address, unknown) {
		return
	}
	// Terraform plans a replacement again as a create, but drops the warnings of that second call.
	creating := change.Prior == nil || change.Replaces()
	collection := r.kind.Collection(s, change.Planned)
	retainable, isRetainable := r.kind.(Retainable[M])
	if !collection.UniqueNames() && !creating || isRetainable && retainable.RemainsAfterDestroy(change.Planned) {
		return
	}

	if collection.UniqueNames() {
		change.Forecast(func() { r.reportTakenName(ctx, s, change, creating) }) // The write checks the name itself.
	} else {
		r.reportTakenName(ctx, s, change, creating)
	}
}

func (r *managed[M, O]) reportTakenName(ctx context.Context, s *session.Session, change *Change[M], creating bool) {
	kind, collection := r.description, r.kind.Collection(s, change.Planned)
	// Other errors are ignored here, because the apply reads the list again before it writes.
	taken, ok := errors.AsType[*inventory.NameTakenError](collection.CheckName(ctx, r.nameOf(change.Planned)))
	switch {
	case ok && taken.Managed && collection.UniqueNames() && r.rejectNameClash(ctx, s, change, taken.Key):
	case ok && kind.AlreadyExists != "":
		change.Diagnostics.AddAttributeWarning(path.Root(kind.Name), "The apply will not create "+r.label(change.Planned)+": "+kind.AlreadyExists,
			r.nameTakenAdvice(change.Planned, taken, creating))
	case ok && collection.UniqueNames():
		change.Diagnostics.AddAttributeWarning(path.Root(kind.Name), "The "+kind.Name+" of "+r.label(change.Planned)+" is taken",
			"The apply will fail unless it is free by then. "+r.nameTakenAdvice(change.Planned, taken, creating))
	case ok && !taken.Managed:
		change.Diagnostics.AddAttributeWarning(path.Root(kind.Name), "The server already has one "+r.label(change.Planned),
			"That is allowed, so this makes another, as create_before_destroy does. "+
				"If the existing one was meant, as after an apply that was killed, import it instead:\n\n"+r.importBlock(change.Planned, taken.Key))
	}
}

// DestroyAdvice ends an error that can stop a plan although the configuration has not changed.
const DestroyAdvice = "Terraform makes this plan before a destroy too. To destroy in spite of this error, add -refresh=false."

const replaceInUseAdvice = "To get a new one, give it another name in the apply that replaces it, under create_before_destroy. " +
	"A second apply can give it the old name back."

// rejectNameClash stops a plan that uses the name of another object in this state, if the
// apply would fail in every possible order.
func (r *managed[M, O]) rejectNameClash(ctx context.Context, s *session.Session, change *Change[M], holderKey string) (rejected bool) {
	// Files have rules of their own for what is already there, and checkMissingMove covers members and caps.
	if r.location != inProject {
		return false
	}
	object, err := r.kind.Collection(s, change.Planned).Get(ctx, holderKey)
	if err != nil {
		return false
	}
	holder := new(r.kind.Model(object))
	planned, isPlanned := AwaitOperationOn[M](ctx, change.Plan, idOf(holder))

	summary, at := "The name of "+r.label(change.Planned)+" is taken", path.Root(r.description.Name)
	switch {
	case !isPlanned:
		return false
	case change.isSecondHalfOfReplacement:
		return r.rejectReplacingInUse(ctx, s, change, holder, replaceInUseAdvice)
	case planned.Operation == Delete && change.operation() == Update:
		return r.rejectReplacingInUse(ctx, s, change, holder, "Take two applies: remove the old one in the first, and rename this one in the second.")
	case planned.Operation == Delete:
		return r.rejectReplacingInUse(ctx, s, change, holder,
			"If you renamed its block or its key, add a `moved` block from the old address to the new. "+replaceInUseAdvice)
	case planned.Operation == Keep || planned.Operation == Update && r.nameOf(planned.Planned) == r.nameOf(holder):
		change.Diagnostics.AddAttributeError(at, summary, "Another "+r.description.Noun+" in this configuration has it and keeps it. Choose another name.")
	case r.isInRenameCycle(change):
		change.Diagnostics.AddAttributeError(at, summary, fmt.Sprintf("This plan swaps names, but two %ss cannot have one name even for a moment. "+
			"Take two applies: give one of them a temporary name in the first.", r.description.Noun))
	default:
		return false
	}
	return true
}

// isInRenameCycle reports whether the planned renames lead from this object's new name back to its old one.
func (r *managed[M, O]) isInRenameCycle(change *Change[M]) bool {
	if change.Prior == nil {
		return false
	}
	renames := map[string]string{}
	for _, other := range Changes[M](change.Plan) {
		if other.Operation == Update && r.projectOf(other.Planned).Equal(r.projectOf(change.Planned)) {
			renames[r.nameOf(other.Prior)] = r.nameOf(other.Planned)
		}
	}
	name := r.nameOf(change.Planned)
	for range len(renames) {
		if name = renames[name]; name == r.nameOf(change.Prior) {
			return true
		}
	}
	return false
}

// rejectReplacingInUse stops a plan that deletes an object that others refer to, and creates
// another with the same name. The server may refuse the delete until the references are
// updated, and it refuses the create until the delete is done.
func (r *managed[M, O]) rejectReplacingInUse(ctx context.Context, s *session.Session, change *Change[M], old *M, advice string) (rejected bool) {
	referable, ok := r.kind.(Referable[M])
	if !ok {
		return false
	}
	var referrers []string
	change.Plan.Await(ctx, func() bool {
		referrers = referable.RemainingReferrers(ctx, s, change.Plan, old)
		return len(referrers) == 0
	})
	if len(referrers) > 0 {
		change.Diagnostics.AddAttributeError(path.Root(r.description.Name), "Cannot delete "+r.label(old)+" and reuse its name in one apply",
			"Another one needs the name, and the old one is still used by:\n  "+plaintext.Diagnostic(strings.Join(referrers, "\n  "))+"\n\n"+advice)
	}
	return len(referrers) > 0
}
