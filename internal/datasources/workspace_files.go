package datasources

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/filetree"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
)

type workspaceFilesModel struct {
	WorkspaceID           string       `tfsdk:"workspace_id"`
	Path                  types.String `tfsdk:"path"`
	Files                 []listedFile `tfsdk:"files"`
	IncompleteDirectories []string     `tfsdk:"incomplete_directories"`
}

type listedFile struct {
	ID       string `tfsdk:"id"`
	Path     string `tfsdk:"path"`
	Size     int64  `tfsdk:"size"`
	MIMEType string `tfsdk:"mime_type"`
}

func workspaceFiles(h *session.Handle) datasource.DataSource {
	return source[workspaceFilesModel]{
		handle: h,
		name:   "workspace_files",
		description: fmt.Sprintf("Lists the files of a workspace at every level, without their text. It makes one request for each directory. "+
			"The server lists at most %d entries of a directory, so a directory with that many gets a warning.", rules.MaxDirectoryEntries),
		attributes: attributes{
			"workspace_id": workspaceID(),
			"path":         optional("The directory to list, with its leading slash. The default is `/`.", validators.Check(filetree.CheckDirectoryPath)),
			"files": computedObjects("The files, sorted by path.", attributes{
				"id":        computedString("The id that imports the file as an `envai_workspace_file`."),
				"path":      computedString(descriptions.FilePath),
				"size":      computedInt("The file's size in bytes."),
				"mime_type": computedString("The file's media type, as the server reports it."),
			}),
			"incomplete_directories": computedStringList("The directories that may hold more files than the server lists."),
		},
		subject: func(config workspaceFilesModel) string { return "the files of workspace " + config.WorkspaceID },
		read:    readWorkspaceFiles,
		warn:    warnOfIncompleteDirectories,
	}
}

func readWorkspaceFiles(ctx context.Context, s *session.Session, model *workspaceFilesModel) error {
	listing, err := filetree.Walk(ctx, s.Client, model.WorkspaceID, cmp.Or(model.Path.ValueString(), "/"), nil)
	model.IncompleteDirectories = orEmpty(listing.Full)
	model.Files = mapSlice(listing.Files, func(file envaiclient.FileInfo) listedFile {
		return listedFile{ID: model.WorkspaceID + ":" + string(file.Path), Path: string(file.Path), Size: file.Size, MIMEType: file.MIMEType}
	})
	return err
}

func warnOfIncompleteDirectories(model workspaceFilesModel, diags *diag.Diagnostics) {
	if len(model.IncompleteDirectories) > 0 {
		diags.AddWarning("The list of files in workspace "+model.WorkspaceID+" may be incomplete", plaintext.Diagnostic(fmt.Sprintf(
			"The server lists only the first %d entries of a directory, and does not say whether there are more. These directories have that many: %q.",
			rules.MaxDirectoryEntries, model.IncompleteDirectories)))
	}
}
