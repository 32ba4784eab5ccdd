package resources

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/values"
)

type workspaceFileModel struct {
	models.File
	InitialContent values.FileText `tfsdk:"initial_content"`
	WrittenSHA256  types.String    `tfsdk:"written_sha256"`
}

// isInitial reports whether the file uses initial_content, so that agents own it once it
// exists. With ignore_changes, a model can have both arguments or neither.
func (f *workspaceFileModel) isInitial() bool {
	return f.Content.IsNull() || !f.InitialContent.IsNull()
}

func (f *workspaceFileModel) isMemory() bool { return f.Path.ValueString() == rules.MemoryPath }

func (f *workspaceFileModel) text() values.FileText {
	if f.isInitial() {
		return f.InitialContent
	}
	return f.Content
}

func (f *workspaceFileModel) toFile() inventory.File {
	return inventory.File{WorkspaceID: f.WorkspaceID.ValueString(), Path: f.Path.ValueString(), Content: f.text().ValueString()}
}

// markWritten fills in a written_sha256 that the plan left unknown.
func (f *workspaceFileModel) markWritten() {
	if f.WrittenSHA256.IsUnknown() {
		f.WrittenSHA256 = types.StringValue(textFingerprint(f.text().ValueString()))
	}
}

// address equals the id, but is known before the file is created.
func (f *workspaceFileModel) address() string {
	return models.FromFile(f.toFile()).ID.ValueString()
}

type workspaceFileKind struct {
	// directories knows which files this apply has adopted or taken over.
	directories *directoryResource
	// keptMemories holds each existing /MEMORY.md that this run has planned, by address.
	keptMemories sync.Map
}

type fileWrite = lifecycle.Write[workspaceFileModel, inventory.File]

func (*workspaceFileKind) Describe() lifecycle.Description {
	return lifecycle.Description{
		TypeName:        "envai_workspace_file",
		Noun:            "file",
		Schema:          workspaceFileSchema(),
		Identity:        []string{"workspace_id", "path"},
		Name:            "path",
		RequiresReplace: []string{"workspace_id", "path"},
		NotReturned:     []string{"initial_content", "written_sha256"},
	}
}

func workspaceFileSchema() schema.Schema {
	textChecks := validators.Of(rules.NotBlank, rules.FileSize)
	return schema.Schema{
		Version: 1,
		MarkdownDescription: "A text file in a workspace. Agents use the same files, so choose who owns the text:\n\n" +
			"- With `content`, Terraform owns it, and what agents write is drift. A file that is already there is never " +
			"overwritten: import it. That includes a `/MEMORY.md` that the server made.\n" +
			"- With `initial_content`, agents own it. Terraform writes it when the file is absent or is the server's blank memory, " +
			"and takes over a file that is already there as it is. Once its text has changed, a destroy leaves it in the workspace.\n\n" +
			"Changing one argument to the other writes nothing by itself.\n\n" +
			"Agents keep what they learn in `/MEMORY.md`. A plan that would overwrite or delete text there that Terraform did not write, " +
			"or only put back text that agents have removed, stops, whatever `on_drift` says. Use `initial_content` to keep that text. To discard it, set the environment variable `" +
			forceDestroyVariable + "` to the workspace's id for one run. " +
			"A memory that was imported, or whose state has no `written_sha256`, is guarded in the same way until Terraform has written it.\n\n" +
			"The text is sent as written. Different line endings alone are not a change.",
		Attributes: map[string]schema.Attribute{
			"id":           idAttribute(descriptions.FileID),
			"workspace_id": workspaceIDAttribute(),
			"path": requiredString(descriptions.FilePath+" Missing directories are created. Changing it replaces the file.",
				rules.FilePath, rules.WritablePath),
			"content": schema.StringAttribute{
				MarkdownDescription: fmt.Sprintf("The text: not blank, and at most %d MiB and %d lines. `/MEMORY.md` takes at most %d characters. "+
					"Set either this or `initial_content`.", rules.MaxFileBytes>>20, rules.MaxFileLines, rules.MaxMemoryLength),
				Optional:   true,
				CustomType: values.FileTextType{},
				Validators: append(slices.Clip(textChecks), stringvalidator.ExactlyOneOf(path.MatchRoot("initial_content"))),
			},
			"initial_content": schema.StringAttribute{
				MarkdownDescription: "The text that the file starts with, within the limits of `content`. Changing it does not change a file that exists.",
				Optional:            true,
				CustomType:          values.FileTextType{},
				Validators:          textChecks,
			},
			"written_sha256": schema.StringAttribute{
				MarkdownDescription: "How the provider tells its own text from what agents write: the SHA-256 of the text that it was last given to write, " +
					"with LF line endings and no leading or trailing white space. It is set only for `/MEMORY.md` and for a file with `initial_content`. " +
					"After the create, that of `/MEMORY.md` changes only when the text is really written.",
				Computed: true,
			},
		},
	}
}

func (*workspaceFileKind) ValidateConfig(file *workspaceFileModel, diags *diag.Diagnostics) {
	if !file.isMemory() {
		return
	}
	for _, name := range []string{"content", "initial_content"} {
		if err := rules.MaxLength(rules.MaxMemoryLength)(values.GetString(file, name)); err != nil {
			diags.AddAttributeError(path.Root(name), "Invalid "+name+" for "+rules.MemoryPath, err.Error())
		}
	}
}

func (*workspaceFileKind) Collection(s *session.Session, file *workspaceFileModel) *inventory.Collection[inventory.File] {
	return s.Inventory.Files(file.WorkspaceID.ValueString())
}

func (*workspaceFileKind) Model(file inventory.File) workspaceFileModel {
	return workspaceFileModel{File: models.FromFile(file)}
}

// ModifyPlan sets written_sha256, which identifies the text that Terraform wrote. The content
// attribute cannot do that, because a refresh puts the agents' text there. Private state
// cannot either, because Terraform drops it for a tainted object.
func (*workspaceFileKind) ModifyPlan(_ context.Context, change *lifecycle.Change[workspaceFileModel]) {
	planned := change.Planned
	if !change.Writes("content", "path") && planned.isInitial() == change.Prior.isInitial() {
		return
	}
	switch {
	case !planned.isInitial() && !planned.isMemory() && !planned.Path.IsUnknown():
		planned.WrittenSHA256 = types.StringNull()
	case planned.text().IsUnknown() || planned.Path.IsUnknown():
		planned.WrittenSHA256 = types.StringUnknown()
	case planned.isMemory() && (planned.isInitial() || change.Prior != nil && change.Prior.isInitial()):
		// The text may be the agents' own, pasted in. It counts only if the apply writes it.
		planned.WrittenSHA256 = types.StringUnknown()
	default:
		planned.WrittenSHA256 = types.StringValue(textFingerprint(planned.text().ValueString()))
	}
}

func (k *workspaceFileKind) CustomCreate(ctx context.Context, s *session.Session, write fileWrite) (inventory.File, error) {
	file, err := k.create(ctx, s, write.Planned)
	if !errors.Is(err, inventory.ErrIsDirectory) {
		return file, err
	}
	server := newFileServer(s)
	if err := server.RemoveEmptyDirectory(ctx, write.Planned.WorkspaceID.ValueString(), write.Planned.Path.ValueString()); err != nil {
		return file, err
	}
	return k.create(ctx, s, write.Planned)
}

func (k *workspaceFileKind) create(ctx context.Context, s *session.Session, planned *workspaceFileModel) (inventory.File, error) {
	if planned.isInitial() {
		return k.createIfAbsent(ctx, s, planned)
	}
	return k.Collection(s, planned).Create(ctx, newFileWrite(planned.toFile(), s.Inventory.CreateFile))
}

func newFileWrite(file inventory.File, send func(context.Context, inventory.File) (inventory.File, error)) inventory.Write[inventory.File] {
	return inventory.Write[inventory.File]{
		Name: file.Path,
		Send: func(ctx context.Context) (inventory.File, error) { return send(ctx, file) },
		MatchesStored: func(found inventory.File) bool {
			return values.IsIntactIn(values.NewFileText(file.Content), values.NewFileText(found.Content))
		},
	}
}

func (*workspaceFileKind) Update(ctx context.Context, s *session.Session, write fileWrite) (inventory.File, error) {
	write.Planned.markWritten()
	return s.Inventory.UpdateFile(ctx, write.Planned.toFile())
}

func (k *workspaceFileKind) BeforeDelete(_ context.Context, _ *session.Session, deletion lifecycle.Deletion[workspaceFileModel, inventory.File]) error {
	file, current := deletion.Prior, deletion.Current.Content
	switch {
	case file.isInitial() && textFingerprint(current) != file.WrittenSHA256.ValueString():
		return lifecycle.LeftBehindError("Its text is not the initial_content that Terraform wrote, so it is the workspace's content now.")
	case file.isMemory():
		return memoryDeletion(file, current).refusal()
	}
	return nil
}

func (k *workspaceFileKind) Delete(ctx context.Context, s *session.Session, file *workspaceFileModel) error {
	var sent bool
	err := k.directories.run().handover.UnlessKept(file.address(), func() error {
		sent = true
		return s.Client.DeleteFile(ctx, file.WorkspaceID.ValueString(), file.Path.ValueString(), false)
	})
	if !sent {
		return lifecycle.LeftBehindError("Another resource has just taken it over.")
	}
	if file.isMemory() && isRefusal(err) {
		return lifecycle.LeftBehindError("This server does not let a workspace's memory be deleted.")
	}
	return err
}
