package resources

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-envai/internal/filetree"
	"terraform-provider-envai/internal/resources/lifecycle"
)

const sharedFilesAdvice = "Applying it would delete files that are still in use.\n\n" +
	"  - If you renamed a block, add a `moved` block from the old address to the new.\n" +
	"  - If a directory takes over from envai_workspace_file resources, add a `removed` block for them, with destroy = false.\n" +
	"  - If a file moves from one directory resource to another, remove it in one apply and add it in the next.\n" +
	"  - If a directory leaves a file to an envai_workspace_file with initial_content, or the plan destroys a deposed directory, " +
	"forget the directory with `terraform state rm`. The next apply adopts the files that it still selects.\n" +
	"  - If two resources already manage the same file, forget one in the same way."

// fileTakeover keys the record in which directories meet the files with initial_content that are to be created.
// Single files stay out of it, because they hand a file over to each other during the apply.
type fileTakeover struct{}

// recordFileUse reports whether another resource of the plan does the opposite with the file.
func recordFileUse[M any](plan *lifecycle.Plan, id string, operation lifecycle.Operation) (conflicts bool) {
	others := lifecycle.Record(plan, id, lifecycle.PlannedOperation[M]{Operation: operation, ConflictAdvice: sharedFilesAdvice})
	return slices.ContainsFunc(others, func(other lifecycle.PlannedOperation[M]) bool {
		return other.Operation.Destroys() != operation.Destroys()
	})
}

// rejectSharedFiles stops a plan that deletes a file at one address and keeps
// it at another. It shares the engine's record of single files, so it does not
// matter which of the two Terraform plans first.
func (r *directoryResource) rejectSharedFiles(change directoryChange, wanted map[string]filetree.LocalFile, diags *diag.Diagnostics) {
	plan := r.engine.Plan()
	var shared []string
	for id := range wanted {
		if recordFileUse[workspaceFileModel](plan, id, lifecycle.Keep) {
			shared = append(shared, id)
		}
	}
	// While the wanted files are unknown, all count as deleted: the apply will not see a resource that has no change.
	for name := range change.owned.Files {
		id := change.owned.FileID(name)
		// Under create_before_destroy, the apply plans the old half again after the new half has taken its files.
		if wanted[id] != (filetree.LocalFile{}) || r.run().handover.IsTaken(id) {
			continue
		}
		isKept := recordFileUse[workspaceFileModel](plan, id, lifecycle.Delete)
		if isTakenOver := recordFileUse[fileTakeover](plan, id, lifecycle.Delete); isKept || isTakenOver {
			shared = append(shared, id)
		}
	}
	if len(shared) == 0 {
		return
	}
	for i, id := range shared {
		_, shared[i], _ = strings.Cut(id, ":")
	}
	slices.Sort(shared)
	diags.AddError("This plan both keeps and destroys files of "+change.label,
		"One resource deletes what another keeps: "+listNames(shared, maxNamesInDetail)+". "+sharedFilesAdvice)
}

// rejectTakeoverOfDeletedFile stops a file with initial_content from taking over what a directory deletes in the same plan.
func rejectTakeoverOfDeletedFile(change *lifecycle.Change[workspaceFileModel]) {
	file := change.Planned
	if change.Prior == nil && file.isInitial() && recordFileUse[fileTakeover](change.Plan, file.address(), lifecycle.Keep) {
		change.Diagnostics.AddError("This plan both keeps and destroys file "+file.Path.String(), "A directory deletes it. "+sharedFilesAdvice)
	}
}
