package resources

import (
	"context"

	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
)

// This file applies the guard in memory.go to the plan of an envai_workspace_file.

const switchAdvice = "change content to initial_content and apply that before any other change"

func memoryDeletion(file *workspaceFileModel, current string) memoryChange {
	return memoryChange{
		workspaceID: file.WorkspaceID.ValueString(), current: current, written: file.WrittenSHA256.ValueString(),
		keepAdvice: "To keep it, stop managing the file with `terraform state rm`. Or, if its block is still there, " + switchAdvice + ".",
	}
}

// plannedMemoryChange returns what the plan does to a /MEMORY.md that is managed with content.
// ok is false if the plan does not touch it.
func (k *workspaceFileKind) plannedMemoryChange(change *lifecycle.Change[workspaceFileModel]) (_ memoryChange, ok bool) {
	existing := change.Prior
	if change.Tainted != nil {
		existing = change.Tainted
	} else if existing == nil {
		// Terraform plans -replace as no change, and then again as a create.
		kept, _ := k.keptMemories.Load(change.Planned.address())
		existing, _ = kept.(*workspaceFileModel)
	}
	if existing == nil || !existing.isMemory() || existing.isInitial() {
		return memoryChange{}, false
	}

	planned := memoryDeletion(existing, existing.Content.ValueString())
	switch {
	case change.Tainted != nil:
		planned.keepAdvice = "To keep it, run `terraform untaint` on this resource, and give it initial_content in place of content."
	case change.Prior == nil || change.Planned == nil || change.Replaces():
	case change.Planned.isInitial() || !change.Writes("content"):
		return memoryChange{}, false
	default:
		planned.next, planned.keepAdvice = change.Planned.Content.ValueString(), "To keep it, "+switchAdvice+"."
	}
	return planned, true
}

func (k *workspaceFileKind) CheckPlan(ctx context.Context, s *session.Session, change *lifecycle.Change[workspaceFileModel]) {
	k.CheckDelete(ctx, s, change)
	rejectTakeoverOfDeletedFile(change)
	rejectDisputedFile(change)
	if change.Prior != nil && change.Prior.isMemory() {
		k.keptMemories.Store(change.Prior.address(), change.Prior)
	}
}

func (k *workspaceFileKind) CheckDelete(_ context.Context, s *session.Session, change *lifecycle.Change[workspaceFileModel]) {
	if planned, ok := k.plannedMemoryChange(change); ok {
		planned.checkPlan(s, change.Diagnostics)
	}
}

// ReportsOwnDrift is true if the plan would discard agents' notes. The memory guard reports
// that, and the usual advice for drift would not help.
func (k *workspaceFileKind) ReportsOwnDrift(s *session.Session, change *lifecycle.Change[workspaceFileModel]) bool {
	planned, ok := k.plannedMemoryChange(change)
	return ok && planned.discardsNotes() && !s.ReportOnly
}
