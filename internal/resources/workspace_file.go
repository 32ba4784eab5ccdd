package resources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/values"
)

type workspaceFileKind struct{}

func (workspaceFileKind) Describe() lifecycle.Description {
	return lifecycle.Description{
		TypeName:        "envai_workspace_file",
		Noun:            "file",
		Schema:          workspaceFileSchema(),
		Identity:        []string{"workspace_id", "path"},
		Name:            "path",
		RequiresReplace: []string{"workspace_id", "path"},
	}
}

func (workspaceFileKind) Collection(s *session.Session, file *models.File) *inventory.Collection[inventory.File] {
	return s.Inventory.Files(file.WorkspaceID.ValueString())
}

func (workspaceFileKind) Model(file inventory.File) models.File { return models.FromFile(file) }

func (workspaceFileKind) Create(ctx context.Context, s *session.Session, write lifecycle.Write[models.File, inventory.File]) (inventory.File, error) {
	return s.Inventory.CreateFile(ctx, fileToSend(write.Planned))
}

func (workspaceFileKind) Update(ctx context.Context, s *session.Session, write lifecycle.Write[models.File, inventory.File]) (inventory.File, error) {
	return s.Inventory.UpdateFile(ctx, fileToSend(write.Planned))
}

func workspaceFileSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A text file in a workspace. Agents use the same files, so what they write to this one is drift. " +
			"A file that is already there is never overwritten: import it. That includes a `/MEMORY.md` that the server made.\n\n" +
			"The text is sent as written. Other line endings are no change by themselves.",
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

func (workspaceFileKind) ValidateConfig(file *models.File, diags *diag.Diagnostics) {
	if file.Path.ValueString() != rules.MemoryPath {
		return
	}
	if err := validators.MaxLength(rules.MaxMemoryLength)(file.Content.ValueString()); err != nil {
		diags.AddAttributeError(path.Root("content"), "Invalid content for "+rules.MemoryPath, err.Error())
	}
}

func fileToSend(file *models.File) inventory.File {
	return inventory.File{WorkspaceID: file.WorkspaceID.ValueString(), Path: file.Path.ValueString(), Content: file.Content.ValueString()}
}

func (workspaceFileKind) Delete(ctx context.Context, s *session.Session, file *models.File) error {
	err := s.Client.DeleteFile(ctx, file.WorkspaceID.ValueString(), file.Path.ValueString(), false)
	if file.Path.ValueString() == rules.MemoryPath && isBlocked(err) {
		return lifecycle.LeftBehindError("This server does not let a workspace's memory be deleted.")
	}
	return err
}
