package resources

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-envai/internal/filesync"
	"terraform-provider-envai/internal/filetree"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/resources/lifecycle"
)

// directorySuccessor tells the old half of a replacement which files the new half wants.
type directorySuccessor struct {
	WorkspaceID string          `json:"workspace_id"`
	Source      filetree.Source `json:"source"`
	// Hashes is the planned value of files.
	Hashes map[string]string `json:"hashes"`
}

// prepareReplacement fails if the successor could not be created. It returns the local files for
// those of old that the successor wants, by their names in old.
func (r *directoryResource) prepareReplacement(ctx context.Context, old filesync.Directory, successor *directorySuccessor) (map[string]filetree.LocalFile, error) {
	if successor == nil {
		return nil, nil
	}
	selection, err := filetree.Select(successor.Source)
	if err != nil {
		return nil, err
	}
	if len(selection.Refused) > 0 || !maps.Equal(selection.Hashes(), successor.Hashes) {
		return nil, errors.New("the files in source_dir changed after this plan was made, so nothing was written or deleted; make a new plan")
	}
	oldNames := map[string]string{}
	for name := range old.Files {
		oldNames[old.FileID(name)] = name
	}
	target := filesync.Directory{WorkspaceID: successor.WorkspaceID, Path: successor.Source.RemoteDir}
	inherited, added := map[string]filetree.LocalFile{}, map[string]filetree.LocalFile{}
	for name, local := range selection.Files {
		if oldName, ok := oldNames[target.FileID(name)]; ok {
			inherited[oldName] = local
		} else {
			added[name] = local
		}
	}
	server, err := fileServer(ctx, r.engine.Handle.Current(), target.WorkspaceID)
	if err == nil {
		err = server.CheckDestination(ctx, target, added, func(remotePath string) bool { return oldNames[target.WorkspaceID+":"+remotePath] != "" })
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", target.FileID(""), err)
	}
	return inherited, nil
}

// planReplacement prepares the private state of a create. If the create is half
// of a replacement, Terraform gives that to the old directory's Delete.
func (r *directoryResource) planReplacement(ctx context.Context, record directoryRecord, config *directoryModel, change directoryChange, resp *resource.ModifyPlanResponse) {
	next := directoryRecord{Files: map[string]filesync.File{}}
	if change.wanted != nil && change.target.WorkspaceID != "" {
		hashes := filetree.Selection{Files: change.wanted}.Hashes()
		next.Successor = &directorySuccessor{WorkspaceID: change.target.WorkspaceID, Source: config.source(), Hashes: hashes}
	}
	// The plan of a tainted directory comes with no private state.
	for _, refresh := range r.run().unplannedRefreshes() {
		maps.Copy(next.Files, recordOf(refresh.Current).Files)
	}
	maps.Copy(next.Files, record.Files)
	lifecycle.SavePrivate(ctx, resp.Private, directoryRecordKey, next, &resp.Diagnostics)
}

// taintedWait is how long Terraform is given to plan a directory that it has just read.
const taintedWait = time.Second

// findTainted returns the tainted directory that a create replaces. Terraform reads that
// directory, and then plans the create with no prior state. So it is among those that
// were read and not planned, and it is taken to be the one most like the wanted files.
func (r *directoryResource) findTainted(ctx context.Context, change directoryChange) (tainted directoryRefresh, found bool) {
	wanted := change.wantedByID()
	// A directory that is not tainted is planned in a moment, and must not seem to lose files until then.
	var wait inventory.SharedDeadline
	wait.Await(ctx, taintedWait, func() bool {
		var best float64
		var dropped int
		for _, refresh := range r.run().unplannedRefreshes() {
			dir := refresh.Current
			isWanted := func(name string) bool { return wanted[dir.FileID(name)] != filetree.LocalFile{} }
			unwanted := len(slices.DeleteFunc(slices.Collect(maps.Keys(dir.Files)), isWanted))
			likeness := float64(len(dir.Files)-unwanted) / float64(len(wanted)+unwanted)
			if change.wanted == nil && dir.FileID("") == change.target.FileID("") {
				likeness = 1 // The path is all that is known.
			}
			if likeness > best {
				tainted, best, dropped = refresh, likeness, unwanted
			}
		}
		found = best > 0
		return dropped == 0
	})
	return tainted, found
}
