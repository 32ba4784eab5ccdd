package resources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/values"
)

func workspaceFileKind() lifecycle.Kind[models.File, inventory.File] {
	return lifecycle.Kind[models.File, inventory.File]{
		TypeName:  "envai_workspace_file",
		Noun:      "file",
		Schema:    workspaceFileSchema(),
		Identity:  []string{"workspace_id", "path"},
		Name:      "path",
		Replacing: []string{"workspace_id", "path"},

		Collection: func(all *inventory.Inventory, file *models.File) *inventory.Collection[inventory.File] {
			return all.Files(file.WorkspaceID.ValueString())
		},
		Model: models.FromFile,
		Create: func(ctx context.Context, s *session.Session, file *models.File) (inventory.File, error) {
			return writeFile(ctx, s.Client.CreateFile, file, file.Content)
		},
		Update: func(ctx context.Context, s *session.Session, prior, changes *models.File) (inventory.File, error) {
			return writeFile(ctx, s.Client.UpdateFile, prior, changes.Content)
		},
		Delete: deleteFile,

		Validate: validateMemory,
	}
}

func workspaceFileSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A text file in a workspace. Agents use the same files, so what they write to this one is drift. " +
			"A file that is already there is never overwritten: import it. That includes a `/MEMORY.md` that the server made.\n\n" +
			"The text is sent as written. The server may trim it, so white space added at either end, " +
			"or other line endings, are no change by themselves.",
		Attributes: map[string]schema.Attribute{
			"id":           idAttribute("The workspace's id and the path, joined by a colon."),
			"workspace_id": workspaceIDAttribute(),
			"path": requiredString("The path, with its leading slash. Missing directories are made. Changing it replaces the file.",
				validators.FilePath, validators.WritablePath),
			"content": schema.StringAttribute{
				MarkdownDescription: "The text: not blank, and at most 1 MiB and 1,000 lines. `/MEMORY.md` takes at most 12,000 characters.",
				Required:            true,
				CustomType:          values.FileTextType{},
				Validators:          validators.Of(validators.NotBlank, validators.FileSize),
			},
		},
	}
}

func validateMemory(file *models.File, diags *diag.Diagnostics) {
	if file.Path.ValueString() != rules.MemoryPath {
		return
	}
	if err := validators.MaxLength(rules.MaxMemoryLength)(file.Content.ValueString()); err != nil {
		diags.AddAttributeError(path.Root("content"), "Invalid content for "+rules.MemoryPath, err.Error())
	}
}

// writeFile gives back what it sent, because the reply to a write has no text.
func writeFile(ctx context.Context, write func(ctx context.Context, workspaceID, path, content string) (envaiclient.FileInfo, error),
	at *models.File, content values.FileText,
) (inventory.File, error) {
	file := inventory.File{WorkspaceID: at.WorkspaceID.ValueString(), Path: at.Path.ValueString(), Content: content.ValueString()}
	_, err := write(ctx, file.WorkspaceID, file.Path, file.Content)
	return file, err
}

func deleteFile(ctx context.Context, s *session.Session, file *models.File) error {
	err := s.Client.DeleteFile(ctx, file.WorkspaceID.ValueString(), file.Path.ValueString(), false)
	if file.Path.ValueString() == rules.MemoryPath && isBlocked(err) {
		return lifecycle.LeftBehindError("This server does not let a workspace's memory be deleted.")
	}
	return err
}
