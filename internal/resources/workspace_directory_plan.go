package resources

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/filesync"
	"terraform-provider-envai/internal/filetree"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

// These limit how many file names a message shows.
const (
	maxNamesInSummary = 5
	maxNamesInDetail  = 50
)

// Read puts the hash of an edited file into the state and drops a deleted one,
// so that the plan shows both. ModifyPlan reports them as drift.
func (r *directoryResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	r.Resource.Read(ctx, req, resp)
	s := r.engine.Handle.Current()
	if s == nil || resp.State.Raw.IsNull() || resp.Diagnostics.HasError() {
		return
	}
	var state directoryModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	record := loadDirectoryRecord(ctx, req.Private, &resp.Diagnostics)
	owned := state.owned(record)

	var refresh filesync.Refresh
	server, err := fileServer(ctx, s, owned.WorkspaceID)
	if err == nil {
		refresh, err = server.Refresh(ctx, owned)
	}
	switch {
	case errors.Is(err, inventory.ErrGone) && s.FailOnDrift:
		r.run().addRefresh(directoryRefresh{Refresh: filesync.Refresh{Current: owned}, gone: true})
	case err != nil:
		session.Report(&resp.Diagnostics, "Cannot read "+state.label(), err)
	default:
		r.run().addRefresh(directoryRefresh{Refresh: refresh})
		if len(refresh.Changes) > 0 {
			resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("files"), ownedHashes(refresh.Current))...)
			record.Files = recordOf(refresh.Current).Files
			record.Refreshed = maps.Collect(maps.All(record.Refreshed)) // never nil
			for name := range refresh.Changes {
				record.Refreshed[name] = rules.HashJSON(owned.Files[name].Hash)
			}
			lifecycle.SavePrivate(ctx, resp.Private, directoryRecordKey, record, &resp.Diagnostics)
		}
	}
}

// directoryChange is the plan for one directory.
type directoryChange struct {
	label string
	// owned is the directory in the state. It has no files in a create, unless that replaces a tainted directory.
	owned filesync.Directory
	// target is where the wanted files go. It has no workspace in a destroy, or if that is not known yet.
	target filesync.Directory
	// wanted is nil in a destroy, or if the files are not known yet.
	wanted     map[string]filetree.LocalFile
	destroying bool
}

// wantedByID returns the wanted files by their id, if it is known where they go.
func (c directoryChange) wantedByID() map[string]filetree.LocalFile {
	byID := map[string]filetree.LocalFile{}
	if c.target.WorkspaceID != "" {
		for name, file := range c.wanted {
			byID[c.target.FileID(name)] = file
		}
	}
	return byID
}

func (r *directoryResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	var prior, config *directoryModel
	resp.Diagnostics.Append(req.State.Get(ctx, &prior)...)
	if !req.Plan.Raw.IsNull() {
		resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	}
	record := loadDirectoryRecord(ctx, req.Private, &resp.Diagnostics)
	if resp.Diagnostics.HasError() || prior == nil && config == nil {
		return
	}

	change := directoryChange{destroying: config == nil}
	var refreshes []directoryRefresh
	if prior != nil {
		change.label, change.owned = prior.label(), prior.owned(record)
		refreshes = append(refreshes, r.run().takeRefresh(change.owned))
		if refreshes[0].gone {
			r.Resource.ModifyPlan(ctx, req, resp) // The engine reports a deleted object.
		}
	}
	if config != nil {
		workspace := config.WorkspaceID
		if prior != nil && workspace.IsUnknown() && r.engine.Plan().KeepsParent("workspace_id") {
			config.WorkspaceID = prior.WorkspaceID
		}
		planDirectoryValues(ctx, prior, config, &change, resp)
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("workspace_id"), workspace)...)
	}
	if prior == nil {
		r.planReplacement(ctx, record, config, change, resp)
		if tainted, ok := r.findTainted(ctx, change); ok {
			change.owned, refreshes = tainted.Current, []directoryRefresh{tainted}
		}
		// Only the second half of a replacement is planned with private state.
		saved, _ := req.Private.GetKey(ctx, directoryRecordKey)
		if !config.hasKnownSource() && (len(saved) > 0 || len(refreshes) > 0) {
			resp.Diagnostics.AddError("Cannot replace "+change.label+" while its files are not known",
				"The apply would delete the old files before anything could check the new ones. "+unknownSourceAdvice)
		}
	}
	s := r.engine.Handle.Current()
	if s == nil || resp.Diagnostics.HasError() {
		return
	}

	if to := change.target.WorkspaceID; prior != nil && to != "" && to != prior.WorkspaceID.ValueString() {
		lifecycle.CheckNewParent(ctx, s, prior.label(), "workspace_id", to, refreshes[0].Current.WorkspaceID != "", &resp.Diagnostics)
	}
	wanted := change.wantedByID()
	r.rejectSharedFiles(change, wanted, &resp.Diagnostics)
	r.rejectDisputedFiles(change, wanted, prior != nil, &resp.Diagnostics)
	for _, refresh := range refreshes {
		reportOutsideChanges(s, change, refresh.Refresh, wanted, &resp.Diagnostics)
	}
	r.warnOfForeignFiles(ctx, s, change, refreshes, &resp.Diagnostics)
}

const unknownSourceAdvice = "source_dir, include or exclude is known only after apply. Apply what it depends on first, with -target."

// planDirectoryValues computes the planned values from the local files, without API calls.
func planDirectoryValues(ctx context.Context, prior, config *directoryModel, change *directoryChange, resp *resource.ModifyPlanResponse) {
	planned := *config
	planned.ID, planned.Files = types.StringUnknown(), types.MapUnknown(types.StringType)
	change.label = config.label()
	if values.IsKnown(config.WorkspaceID) && values.IsKnown(config.Path) {
		change.target = config.place()
		planned.ID = types.StringValue(change.target.FileID(""))
	}
	if config.hasKnownSource() {
		selection := selectFiles(config, &resp.Diagnostics)
		change.wanted, planned.Files = selection.Files, hashesValue(selection.Hashes())
	} else {
		resp.Diagnostics.AddWarning("This plan cannot show the files of "+change.label,
			"The apply will write the files that it selects then, and delete those of its own that it no longer selects. "+unknownSourceAdvice)
	}

	if prior != nil {
		for _, name := range values.DifferingAttributes(prior, config, []string{"workspace_id", "path"}) {
			resp.RequiresReplace.Append(path.Root(name))
		}
		// Moving the checkout is no change. Terraform accepts the prior value in place of the configured one.
		if planned.Files.Equal(prior.Files) && !prior.SourceDir.IsNull() {
			planned.SourceDir = prior.SourceDir
		}
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, planned)...)
}

// reportOutsideChanges names the outside changes that the plan would discard, and guards the agents' memory.
func reportOutsideChanges(s *session.Session, change directoryChange, refresh filesync.Refresh, wanted map[string]filetree.LocalFile, diags *diag.Diagnostics) {
	dir := refresh.Current
	next := map[string]filetree.LocalFile{}
	for name := range refresh.Changes {
		if local, ok := wanted[dir.FileID(name)]; ok {
			next[name] = local
		}
	}
	drift, conflicts := refresh.Undone(next)
	if names := slices.Concat(conflicts, drift); len(names) > 0 {
		heading, details := "Drift", []string{}
		describe := func(what string, names []string) {
			if len(names) > 0 {
				details = append(details, what+": "+listNames(names, maxNamesInDetail)+".")
			}
		}
		if len(conflicts) > 0 {
			heading = "Conflict"
		}
		isDeleted := func(name string) bool { return refresh.Changes[name].Hash == "" }
		describe("Changed both outside Terraform and in source_dir", conflicts)
		describe("Changed outside Terraform", slices.DeleteFunc(slices.Clone(drift), isDeleted))
		describe("Deleted outside Terraform", slices.DeleteFunc(drift, func(name string) bool { return !isDeleted(name) }))
		lifecycle.ReportDrift(s, diags, heading+" in "+directoryLabel(dir.Path)+": "+listNames(names, maxNamesInSummary), strings.Join(details, "\n"), change.destroying)
	}

	// Only a directory at the top of a workspace can own its memory.
	name := strings.TrimPrefix(rules.MemoryPath, "/")
	if local := wanted[dir.FileID(name)]; refresh.Memory != "" && local.Hash != dir.Files[name].Hash {
		text, _ := local.Text() // If the file is not wanted, or cannot be read, the guard takes this for a delete.
		directoryMemoryChange(dir.WorkspaceID, dir.Files[name], refresh.Memory, text).checkPlan(s, diags)
	}
}

func directoryMemoryChange(workspaceID string, file filesync.File, current, next string) memoryChange {
	return memoryChange{
		workspaceID: workspaceID, current: filetree.Normalize(current), written: file.Memory, next: next,
		keepAdvice: "To keep it, copy its text into the local MEMORY.md. To leave it to the agents from now on, " +
			"forget the directory with `terraform state rm` and add \"MEMORY.md\" to exclude; the next apply adopts the other files again.",
	}
}

const foreignFilesAdvice = "A directory never overwrites what it did not write. For each path, make the local file the same as the server's, " +
	"so that it is adopted, or add it to exclude, or delete it on the server."

// warnOfForeignFiles warns about files that would stop the apply. It is not an error, because
// the same apply may delete those files first.
func (r *directoryResource) warnOfForeignFiles(ctx context.Context, s *session.Session, change directoryChange, refreshes []directoryRefresh, diags *diag.Diagnostics) {
	if change.target.WorkspaceID == "" {
		return
	}
	isOurs := map[string]bool{}
	for _, refresh := range append(refreshes, directoryRefresh{Refresh: filesync.Refresh{Current: change.owned}}) {
		for name := range refresh.Current.Files {
			isOurs[refresh.Current.FileID(name)] = true
		}
	}
	added := maps.Clone(change.wanted)
	maps.DeleteFunc(added, func(name string, _ filetree.LocalFile) bool {
		id := change.target.FileID(name)
		return isOurs[id] || r.run().handover.IsTaken(id)
	})
	if len(added) == 0 {
		return
	}
	// Any failure is left to the apply, which looks again before it writes.
	server, err := fileServer(ctx, s, change.target.WorkspaceID)
	if err != nil {
		return
	}
	occupants, _ := server.FindOccupants(ctx, change.target, added, func(remotePath string) bool {
		return isOurs[change.target.WorkspaceID+":"+remotePath]
	})
	if len(occupants.Foreign) > 0 {
		diags.AddWarning("Somebody else has files in "+change.label,
			"The apply will stop unless these paths are free by then:\n\n"+listProblems(occupants.Foreign)+"\n\n"+foreignFilesAdvice)
	}
}
