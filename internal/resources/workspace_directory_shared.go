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
	"  - If the items of a count list have shifted, use for_each, and add a `moved` block from each index that stays to its key.\n" +
	"  - If two directories swap paths, keep the paths and swap their source_dir.\n" +
	"  - If a directory takes over from envai_workspace_file resources, add a `removed` block for them, with destroy = false.\n" +
	"  - If a file moves from one directory resource to another, remove it in one apply and add it in the next.\n" +
	"  - If a directory leaves a file to an envai_workspace_file with initial_content, or the plan destroys a deposed directory, " +
	"forget the directory with `terraform state rm`. The next apply adopts the files that it still selects.\n" +
	"  - If two resources already manage the same file, forget one in the same way."

// fileTakeover keys the record in which directories meet the files with initial_content that are to be created.
// Single files stay out of it, because they hand a file over to each other during the apply.
type fileTakeover struct{}

// recordFileUse reports whether another resource of the plan does the opposite with the file.
func recordFileUse[M any](plan *lifecycle.Plan, id string, operations ...lifecycle.Operation) (conflicts bool) {
	for own, operation := range operations {
		others := lifecycle.Record(plan, id, lifecycle.PlannedOperation[M]{Operation: operation, ConflictAdvice: sharedFilesAdvice})
		var opposed int
		for _, other := range others {
			if other.Operation.Destroys() != operation.Destroys() {
				opposed++
			}
		}
		conflicts = conflicts || opposed > own // A second operation is opposed to the first.
	}
	return conflicts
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
	// While the wanted files are unknown, all count as both deleted and kept: the apply will not see a resource that has no change.
	for name := range change.owned.Files {
		id := change.owned.FileID(name)
		// Under create_before_destroy, the apply plans the old half again after the new half has taken its files.
		if wanted[id] != (filetree.LocalFile{}) || r.run().handover.IsTaken(id) {
			continue
		}
		uses := []lifecycle.Operation{lifecycle.Delete}
		if change.wanted == nil && !change.destroying {
			uses = append(uses, lifecycle.Keep)
		}
		conflicts := recordFileUse[workspaceFileModel](plan, id, uses...)
		if isTakenOver := recordFileUse[fileTakeover](plan, id, lifecycle.Delete); conflicts || isTakenOver {
			shared = append(shared, id)
		}
	}
	if len(shared) > 0 {
		diags.AddError("This plan both keeps and destroys files of "+change.label,
			"One resource deletes what another keeps: "+listPaths(shared)+". "+sharedFilesAdvice)
	}
}

// listPaths shows the paths of the files with these ids.
func listPaths(ids []string) string {
	paths := make([]string, len(ids))
	for i, id := range ids {
		_, paths[i], _ = strings.Cut(id, ":")
	}
	slices.Sort(paths)
	return listNames(paths, maxNamesInDetail)
}

// rejectTakeoverOfDeletedFile stops a file with initial_content from taking over what a directory deletes in the same plan.
func rejectTakeoverOfDeletedFile(change *lifecycle.Change[workspaceFileModel]) {
	file := change.Planned
	if change.Prior == nil && file.isInitial() && recordFileUse[fileTakeover](change.Plan, file.address(), lifecycle.Keep) {
		change.Diagnostics.AddError("This plan both keeps and destroys file "+file.Path.String(), "A directory deletes it. "+sharedFilesAdvice)
	}
}
