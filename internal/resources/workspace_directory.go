package resources

import (
	"context"
	"fmt"
	"path"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/filetree"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
)

// directoryResource manages many files as one resource. The engine handles the directory
// itself: its identity, its import, its project, and confirming that its workspace was
// deleted. The methods of this type handle the files.
type directoryResource struct {
	lifecycle.Resource
	engine *lifecycle.Engine
	runs   directoryRuns
}

func newDirectoryResource(engine *lifecycle.Engine) *directoryResource {
	return &directoryResource{Resource: lifecycle.New(engine, directoryKind{}), engine: engine}
}

// directoryKind is the engine's part. It writes nothing, because the server
// makes and removes directories by itself.
type directoryKind struct{}

func (directoryKind) Describe() lifecycle.Description {
	return lifecycle.Description{
		TypeName:        "envai_workspace_directory",
		Noun:            "directory",
		Schema:          directorySchema(),
		Identity:        []string{"workspace_id", "path"},
		Label:           "path",
		RequiresReplace: []string{"workspace_id", "path"},
		NotReturned:     []string{"source_dir", "include", "exclude", "files"},
	}
}

func (directoryKind) Collection(s *session.Session, dir *directoryModel) *inventory.Collection[inventory.Directory] {
	return s.Inventory.Directories(dir.WorkspaceID.ValueString())
}

func (directoryKind) Model(dir inventory.Directory) directoryModel {
	return directoryModel{
		ID:          types.StringValue(dir.WorkspaceID + ":" + dir.Path),
		WorkspaceID: types.StringValue(dir.WorkspaceID),
		Path:        types.StringValue(dir.Path),
		Include:     types.ListNull(types.StringType),
		Exclude:     types.ListNull(types.StringType),
		Files:       hashesValue(nil),
	}
}

func (k directoryKind) CustomCreate(ctx context.Context, s *session.Session, write lifecycle.Write[directoryModel, inventory.Directory]) (inventory.Directory, error) {
	dir, err := k.Collection(s, write.Planned).Get(ctx, write.Planned.Path.ValueString())
	if err != nil {
		err = fmt.Errorf("cannot read the workspace %s: %w", write.Planned.WorkspaceID, err)
	}
	return dir, err
}

func (directoryKind) Delete(context.Context, *session.Session, *directoryModel) error { return nil }

func directorySchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Keeps the text files of a local directory in a workspace. " +
			"The plan shows one line for each file that is added, changed or removed, and no text goes into state.\n\n" +
			"It touches only the files that it wrote or adopted. Files that agents add beside them are not drift, and are never deleted.",
		Attributes: map[string]schema.Attribute{
			"id":           idAttribute(descriptions.FileID),
			"workspace_id": workspaceIDAttribute(),
			"path": requiredString("The directory in the workspace, such as `/handbook`, or `/` for its top. Changing it replaces the resource, which moves the files.",
				checkDirectoryPath),
			"source_dir": requiredString("The local directory, such as `\"${path.module}/handbook\"`. It must exist, and at least one file in it must be selected.",
				rules.NotBlank),
			"include": globsAttribute("The files to select, as patterns for `fileset()` that are relative to `source_dir`. The default is every file. " +
				"These names are left out, at any level, unless a pattern asks for them as `.well-known/**` does: " +
				descriptions.CodeList(filetree.IgnoredNames) + "."),
			"exclude": globsAttribute("The files to leave out, as patterns like those of `include`. The plain name of a directory stands for all that is in it."),
			"files": schema.MapAttribute{
				MarkdownDescription: "The SHA-256 of each file, by its path relative to `source_dir`. " +
					"It is the hash of the text as it is sent: with LF line endings, no byte order mark, and accents in Unicode NFC.",
				Computed:    true,
				ElementType: types.StringType,
			},
		},
	}
}

func globsAttribute(description string) schema.ListAttribute {
	return schema.ListAttribute{
		MarkdownDescription: description,
		Optional:            true,
		ElementType:         types.StringType,
		Validators:          []validator.List{listvalidator.NoNullValues(), listvalidator.ValueStringsAre(validators.Check(filetree.CheckPattern))},
	}
}

func checkDirectoryPath(dir string) error {
	if err := filetree.CheckDirectoryPath(dir); err != nil {
		return err
	}
	return rules.WritablePath(path.Join(dir, "file"))
}
