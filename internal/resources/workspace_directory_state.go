package resources

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/filesync"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
)

type directoryModel struct {
	ID          types.String `tfsdk:"id"`
	WorkspaceID types.String `tfsdk:"workspace_id"`
	Path        types.String `tfsdk:"path"`
	SourceDir   types.String `tfsdk:"source_dir"`
	Include     types.List   `tfsdk:"include"`
	Exclude     types.List   `tfsdk:"exclude"`
	Files       types.Map    `tfsdk:"files"`
}

func (m *directoryModel) label() string {
	if m.Path.IsUnknown() {
		return "directory"
	}
	return directoryLabel(m.Path.ValueString())
}

func directoryLabel(path string) string {
	return plaintext.Diagnostic(fmt.Sprintf("directory %q", path))
}

// place returns the directory's workspace and path, with no files.
func (m *directoryModel) place() filesync.Directory {
	return filesync.Directory{WorkspaceID: m.WorkspaceID.ValueString(), Path: m.Path.ValueString(), Files: map[string]filesync.File{}}
}

// owned joins the hashes in the state with what the private state adds to them.
func (m *directoryModel) owned(record directoryRecord) filesync.Directory {
	dir := m.place()
	for name, value := range m.Files.Elements() {
		hash := value.(types.String).ValueString()
		file := record.Files[dir.FileID(name)]
		if file.Hash != hash {
			file = filesync.File{Hash: hash, Memory: file.Memory} // A refresh has found other text since.
		}
		dir.Files[name] = file
	}
	return dir
}

func hashesValue(hashes map[string]string) types.Map {
	elements := make(map[string]attr.Value, len(hashes))
	for name, hash := range hashes {
		elements[name] = types.StringValue(hash)
	}
	return types.MapValueMust(types.StringType, elements)
}

func ownedHashes(dir filesync.Directory) types.Map {
	hashes := make(map[string]string, len(dir.Files))
	for name, file := range dir.Files {
		hashes[name] = file.Hash
	}
	return hashesValue(hashes)
}

const directoryRecordKey = "envai_directory"

// directoryRecord is a directory's private state, beside the engine's. It is
// part of the state format.
type directoryRecord struct {
	// Files holds, by file id, the files for which more than the hash is recorded.
	Files map[string]filesync.File `json:"files,omitempty"`
	// Refreshed has the paths whose hash in the state came from a refresh and not from an apply,
	// in the same form as the engine's record has arguments. `envai-tf pull` reads it.
	Refreshed map[string]string `json:"refreshed,omitempty"`
	// Successor is the directory that replaces this one. Only plans have it.
	Successor *directorySuccessor `json:"successor,omitempty"`
}

func recordOf(dir filesync.Directory) directoryRecord {
	record := directoryRecord{Files: map[string]filesync.File{}}
	for name, file := range dir.Files {
		if file != (filesync.File{Hash: file.Hash}) {
			record.Files[dir.FileID(name)] = file
		}
	}
	return record
}

func loadDirectoryRecord(ctx context.Context, private lifecycle.PrivateState, diags *diag.Diagnostics) directoryRecord {
	return lifecycle.LoadPrivate[directoryRecord](ctx, private, directoryRecordKey, diags)
}

// directoryRefresh passes what Read saw to ModifyPlan.
type directoryRefresh struct {
	filesync.Refresh
	// gone is set if the workspace was deleted, and on_drift = "fail" keeps the directory in state.
	gone bool
}

// directoryRun is the data that all directories share within one plan or one apply.
type directoryRun struct {
	handover filesync.Handover

	mu sync.Mutex
	// unplanned lists the directories that have been read and not planned yet.
	unplanned []directoryRefresh
}

func (r *directoryRun) addRefresh(refresh directoryRefresh) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unplanned = append(r.unplanned, refresh)
}

// takeRefresh compares the files too, because two resources may share one path.
func (r *directoryRun) takeRefresh(dir filesync.Directory) (refresh directoryRefresh) {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.unplanned, func(other directoryRefresh) bool {
		return other.Current.FileID("") == dir.FileID("") && maps.Equal(other.Current.Files, dir.Files)
	})
	if i >= 0 {
		refresh = r.unplanned[i]
		r.unplanned = slices.Delete(r.unplanned, i, i+1)
	}
	return refresh
}

func (r *directoryRun) unplannedRefreshes() []directoryRefresh {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.unplanned)
}

// directoryRuns starts a new directoryRun whenever the engine starts a new plan.
type directoryRuns struct {
	mu   sync.Mutex
	plan *lifecycle.Plan
	run  *directoryRun
}

func (r *directoryResource) run() *directoryRun {
	plan := r.engine.Plan()
	r.runs.mu.Lock()
	defer r.runs.mu.Unlock()
	if r.runs.plan != plan {
		r.runs.plan, r.runs.run = plan, &directoryRun{}
	}
	return r.runs.run
}

// fileServer returns a filesync.Server for the project that holds the workspace.
func fileServer(ctx context.Context, s *session.Session, workspaceID string) (filesync.Server, error) {
	s, err := s.ForWorkspace(ctx, workspaceID)
	if err != nil {
		return filesync.Server{}, err
	}
	return newFileServer(s), nil
}

func newFileServer(s *session.Session) filesync.Server {
	return filesync.Server{Client: s.Client, Inventory: s.Inventory, IsBlankMemory: isBlankMemory}
}
