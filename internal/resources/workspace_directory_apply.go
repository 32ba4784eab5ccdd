package resources

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/filesync"
	"terraform-provider-envai/internal/filetree"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
)

// Create keeps what it wrote in the state even if it fails. Terraform then
// taints the directory, but replacing it deletes no file that is still wanted.
func (r *directoryResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	planned, wanted := plannedFiles(ctx, req.Config, req.Plan, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	if r.Resource.Create(ctx, req, resp); resp.Diagnostics.HasError() {
		return
	}
	result, err := r.applyFiles(ctx, planned.place(), wanted, &resp.Diagnostics)
	saveOwned(ctx, result.Owned, &resp.State, resp.Private, &resp.Diagnostics)
	if err == nil {
		return
	}
	reportDirectoryFailure(&resp.Diagnostics, "create", planned, err)
	// Adopted files may belong to the old half of a create_before_destroy, which
	// Terraform restores only if the new half leaves no state.
	if len(result.Owned.Files) == 0 || result.Adopted > 0 && result.Inherited == 0 {
		resp.State.RemoveResource(ctx)
	}
}

func (r *directoryResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var prior directoryModel
	resp.Diagnostics.Append(req.State.Get(ctx, &prior)...)
	owned := prior.owned(loadDirectoryRecord(ctx, req.Private, &resp.Diagnostics))
	planned, wanted := plannedFiles(ctx, req.Config, req.Plan, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	if r.Resource.Update(ctx, req, resp); resp.Diagnostics.HasError() {
		return
	}
	result, err := r.applyFiles(ctx, owned, wanted, &resp.Diagnostics)
	saveOwned(ctx, result.Owned, &resp.State, resp.Private, &resp.Diagnostics)
	if err != nil {
		reportDirectoryFailure(&resp.Diagnostics, "update", planned, err)
	}
}

// Delete leaves the files that a replacement still wants, and gives them their new text. So if the
// apply ends before the new directory is created, the next one can adopt them all.
func (r *directoryResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var prior directoryModel
	resp.Diagnostics.Append(req.State.Get(ctx, &prior)...)
	record := loadDirectoryRecord(ctx, req.Private, &resp.Diagnostics)
	// A failed delete saves its private state, which must not keep what only this plan knew.
	successor := record.Successor
	record.Successor = nil
	lifecycle.SavePrivate(ctx, resp.Private, directoryRecordKey, record, &resp.Diagnostics)
	// The engine fails unless the workspace is there or is proved to be gone.
	if r.Resource.Delete(ctx, req, resp); resp.Diagnostics.HasError() {
		return
	}

	owned := prior.owned(record)
	inherited, err := r.prepareReplacement(ctx, owned, successor)
	if _, isForeign := errors.AsType[filesync.ForeignFilesError](err); isForeign {
		reportDirectoryFailure(&resp.Diagnostics, "replace", &prior, err)
		return
	} else if err != nil {
		session.Report(&resp.Diagnostics, "Cannot replace "+prior.label(), err)
		return
	}
	switch result, err := r.applyFiles(ctx, owned, inherited, &resp.Diagnostics); {
	case errors.Is(err, inventory.ErrGone):
	case err != nil:
		saveOwned(ctx, result.Owned, &resp.State, resp.Private, &resp.Diagnostics)
		reportDirectoryFailure(&resp.Diagnostics, "delete", &prior, err)
	default:
		for name, file := range result.Owned.Files {
			r.run().handover.Release(owned.FileID(name), file)
		}
	}
}

// plannedFiles selects the local files again, and fails unless they are those that the plan showed.
func plannedFiles(ctx context.Context, config tfsdk.Config, plan tfsdk.Plan, diags *diag.Diagnostics) (*directoryModel, map[string]filetree.LocalFile) {
	var configured, planned directoryModel
	diags.Append(config.Get(ctx, &configured)...)
	if diags.Append(plan.Get(ctx, &planned)...); diags.HasError() {
		return nil, nil
	}
	var problems diag.Diagnostics
	selection := selectFiles(&configured, &problems)
	diags.Append(problems.Errors()...) // The plan has shown the warnings.
	if !diags.HasError() && !hashesValue(selection.Hashes()).Equal(planned.Files) {
		diags.AddAttributeError(path.Root("source_dir"), "The files of "+planned.label()+" changed after this plan was made", "Nothing was sent. Make a new plan.")
	}
	return &planned, selection.Files
}

func (r *directoryResource) applyFiles(ctx context.Context, owned filesync.Directory, wanted map[string]filetree.LocalFile, diags *diag.Diagnostics) (filesync.Result, error) {
	server, err := fileServer(ctx, r.engine.Handle.Current(), owned.WorkspaceID)
	if err != nil {
		return filesync.Result{Owned: owned}, err
	}
	result, err := server.Apply(ctx, filesync.Job{
		Owned: owned, Wanted: wanted, Handover: &r.run().handover,
		GuardMemory: func(file filesync.File, current, next string) error {
			return directoryMemoryChange(owned.WorkspaceID, file, current, next).refusal()
		},
	})
	if result.MemoryLeft {
		diags.AddWarning("Terraform has forgotten "+rules.MemoryPath+" without deleting it", "This server does not let a workspace's memory be deleted.")
	}
	return result, err
}

func saveOwned(ctx context.Context, owned filesync.Directory, state *tfsdk.State, private lifecycle.PrivateState, diags *diag.Diagnostics) {
	diags.Append(state.SetAttribute(ctx, path.Root("files"), ownedHashes(owned))...)
	lifecycle.SavePrivate(ctx, private, directoryRecordKey, recordOf(owned), diags)
}

func reportDirectoryFailure(diags *diag.Diagnostics, operation string, dir *directoryModel, err error) {
	summary := "Cannot " + operation + " " + dir.label()
	if foreign, ok := errors.AsType[filesync.ForeignFilesError](err); ok {
		detail := "This step wrote and deleted nothing, because somebody else has these paths:\n\n" + listProblems(foreign) + "\n\n" + foreignFilesAdvice
		if operation == "create" {
			detail += "\n\nIf they are this resource's own files, and it is being replaced under create_before_destroy, " +
				"apply the edits without the replacement first. For a tainted resource, run `terraform untaint`."
		}
		diags.AddError(summary, detail)
	} else if stale, ok := errors.AsType[filesync.StalePlanError](err); ok {
		diags.AddError(summary, listProblems(stale)+"\n\nThis step wrote and deleted nothing. Make a new plan.")
	} else if errors.Is(err, inventory.ErrGone) {
		diags.AddError(summary, "Its workspace was deleted after this plan was made. Make a new plan.")
	} else {
		diags.AddError(summary, plaintext.Diagnostic(envaiclient.Explain(err))+"\n\nWhat was done so far is kept, and the next apply goes on from there.")
	}
}

// ImportState imports no files, because it cannot tell the user's files from the agents'. The
// next apply adopts them.
func (r *directoryResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	if r.Resource.ImportState(ctx, req, resp); resp.Diagnostics.HasError() {
		return
	}
	var state directoryModel
	resp.Diagnostics.Append(resp.State.Get(ctx, &state)...)
	if err := findDirectory(ctx, r.engine.Handle.Current(), state.place()); err != nil {
		session.Report(&resp.Diagnostics, "Cannot import "+state.label(), err)
	}
}

func findDirectory(ctx context.Context, s *session.Session, dir filesync.Directory) error {
	if err := checkDirectoryPath(dir.Path); err != nil {
		return err
	}
	server, err := fileServer(ctx, s, dir.WorkspaceID)
	if err != nil {
		return err
	}
	switch found, err := server.Client.GetFile(ctx, dir.WorkspaceID, dir.Path); {
	case envaiclient.IsNotFound(err):
		return fmt.Errorf("the workspace %s has no such directory", dir.WorkspaceID)
	case err == nil && !found.IsDir():
		return errors.New("it is a file; import it as an envai_workspace_file")
	default:
		return err
	}
}
