package resources

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-envai/internal/filetree"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/values"
)

// This file stops a plan in which two resources keep one file and disagree about its text.
// Both record their claim, so it does not matter which Terraform plans first.

const disputeAdvice = "They want different text, or one of them leaves the text to agents with initial_content. " +
	"So every apply would overwrite what the other wants.\n\n" +
	"Leave each file to one resource: add it to a directory's exclude, or remove a block. If the resource that gives it up " +
	"has it in the state, first run `terraform state rm` on that resource, so that the file is not deleted. " +
	"The next apply adopts a directory's other files again."

// fileClaim is what one resource wants a file to hold.
type fileClaim struct {
	// hash is the filetree.TrimmedHash of the text. It is empty for initial_content.
	hash                 string
	isDirectory, inState bool
}

// disputes needs both resources in the state, unless a directory meets initial_content. Any other
// create fails if it finds other text, and may be the second half of the same resource's replacement.
func (c fileClaim) disputes(other fileClaim) bool {
	isTakeover := c.isDirectory != other.isDirectory && (c.hash == "" || other.hash == "")
	return c.hash != other.hash && (c.inState && other.inState || isTakeover)
}

func recordClaim(plan *lifecycle.Plan, id string, claim fileClaim) (isDisputed bool) {
	others := lifecycle.Record(plan, id, lifecycle.PlannedOperation[fileClaim]{Operation: lifecycle.Update, Planned: &claim})
	return slices.ContainsFunc(others, func(other lifecycle.PlannedOperation[fileClaim]) bool { return claim.disputes(*other.Planned) })
}

func (r *directoryResource) rejectDisputedFiles(change directoryChange, wanted map[string]filetree.LocalFile, inState bool, diags *diag.Diagnostics) {
	var disputed []string
	for id, file := range wanted {
		if recordClaim(r.engine.Plan(), id, fileClaim{hash: file.TrimmedHash, isDirectory: true, inState: inState}) {
			disputed = append(disputed, id)
		}
	}
	if len(disputed) > 0 {
		diags.AddError("Two resources manage files of "+change.label, "Both have "+listPaths(disputed)+". "+disputeAdvice)
	}
}

func rejectDisputedFile(change *lifecycle.Change[workspaceFileModel]) {
	file, claim := change.Planned, fileClaim{inState: change.Prior != nil}
	if !values.IsKnown(file.WorkspaceID) || !values.IsKnown(file.Path) || file.Content.IsUnknown() {
		return
	}
	if !file.isInitial() {
		claim.hash = filetree.TrimmedHash(file.Content.ValueString())
	}
	if recordClaim(change.Plan, file.address(), claim) {
		change.Diagnostics.AddError("Two resources manage file "+file.Path.String(), disputeAdvice)
	}
}
