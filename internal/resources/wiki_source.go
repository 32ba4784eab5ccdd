package resources

import (
	"context"
	"fmt"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
)

const (
	wikiSourceType = "envai_wiki_source"

	processingConvert  = "convert"
	processingOriginal = "original"
)

type wikiSourceModel struct {
	ID           types.String   `tfsdk:"id"`
	WorkspaceID  types.String   `tfsdk:"workspace_id"`
	Source       types.String   `tfsdk:"source"`
	Processing   types.String   `tfsdk:"processing"`
	SourceSHA256 types.String   `tfsdk:"source_sha256"`
	Timeouts     timeouts.Value `tfsdk:"timeouts"`
}

type wikiSourceKind struct {
	listings sync.Map // caches the result of uploadedSources, by workspace id
}

func (*wikiSourceKind) Describe() lifecycle.Description {
	return lifecycle.Description{
		TypeName:        wikiSourceType,
		Noun:            "wiki source",
		Schema:          wikiSourceSchema(),
		Identity:        []string{"workspace_id", "id"},
		Label:           "source",
		RequiresReplace: []string{"workspace_id"},
		NotReturned:     []string{"source", "processing", "source_sha256", "timeouts"},
	}
}

func (*wikiSourceKind) Collection(s *session.Session, source *wikiSourceModel) *inventory.Collection[envaiclient.WikiSource] {
	return s.Inventory.WikiSources(source.WorkspaceID.ValueString())
}

func (*wikiSourceKind) Model(source envaiclient.WikiSource) wikiSourceModel {
	return wikiSourceModel{ID: types.StringValue(source.FileID), WorkspaceID: types.StringValue(source.WorkspaceID)}
}

func (*wikiSourceKind) Delete(ctx context.Context, s *session.Session, source *wikiSourceModel) error {
	_, err := s.Client.WithdrawWikiSource(ctx, source.WorkspaceID.ValueString(), source.ID.ValueString())
	return err
}

func (*wikiSourceKind) FillImported(_ envaiclient.WikiSource, model *wikiSourceModel) {
	model.Timeouts.Object = types.ObjectNull(map[string]attr.Type{"create": types.StringType})
}

func wikiSourceSchema() schema.Schema {
	limits := timeouts.Attributes(context.Background(), timeouts.Opts{
		Create:            true,
		CreateDescription: fmt.Sprintf("How long to wait for the conversion. The default is `%.0fm`.", defaultConversionTime.Minutes()),
	}).(schema.SingleNestedAttribute)
	limits.MarkdownDescription = "Time limits, as durations such as `90s` or `1h`."

	return schema.Schema{
		MarkdownDescription: "A document uploaded to a workspace's wiki. Creating it waits for the conversion, which is billed " +
			"for PDF, DOCX and audio; `envai_wiki_sync` then indexes it. Destroying it withdraws it at once, " +
			"and the next sync deletes it. If the conversion fails, so does the apply, and the next apply replaces it.\n\n" +
			"If the file changes between plan and apply, the apply fails without uploading it or " +
			"withdrawing the old source. Make a new plan then. For a new source, or under " +
			"`create_before_destroy`, Terraform notices the change first and reports it as `Provider produced inconsistent final plan`, " +
			"naming `source_sha256`.\n\n" +
			"A replacement withdraws the old source first, so that one sync indexes the new and deletes the old. " +
			"With `create_before_destroy` the old one stays until the new one is converted.\n\n" +
			"The server keeps no hash, so an imported source is assumed to be the configured file; " +
			"the plan warns if their sizes differ. It also warns, with an `import` block, " +
			"before it uploads a file whose name and size the workspace already lists.",
		Attributes: map[string]schema.Attribute{
			"id":           idAttribute(descriptions.WikiSourceID),
			"workspace_id": workspaceIDAttribute(),
			"source": requiredString(fmt.Sprintf("The local file, of at most %d GB, with one of these extensions: %s. ",
				rules.MaxWikiSourceBytes/1_000_000_000, descriptions.CodeList(rules.WikiSourceExtensions))+
				"Changing the file's content replaces the source. Moving the file is not a change, so the state keeps the first path.",
				rules.WikiSourceName),
			"processing": schema.StringAttribute{
				MarkdownDescription: "`convert` (the default) turns it into Markdown; `original` keeps it as it is, " +
					"and needs a server with the feature `wiki_original_sources`. Changing it replaces the source.",
				Optional:   true,
				Computed:   true,
				Default:    stringdefault.StaticString(processingConvert),
				Validators: []validator.String{stringvalidator.OneOf(processingConvert, processingOriginal)},
			},
			"source_sha256": schema.StringAttribute{MarkdownDescription: "The SHA-256 of the file, in hex.", Computed: true},
			"timeouts":      limits,
		},
	}
}

// ModifyPlan hashes the file. The server stores no hash, so an imported source gets the hash
// of the configured file and is not replaced.
func (*wikiSourceKind) ModifyPlan(_ context.Context, change *lifecycle.Change[wikiSourceModel]) {
	planned := change.Planned
	if planned.Source.IsNull() {
		return // imported, and under ignore_changes
	}
	planned.SourceSHA256 = types.StringUnknown()
	if !planned.Source.IsUnknown() {
		digest, err := hashLocalFile(planned.Source.ValueString())
		if err != nil {
			change.Diagnostics.AddAttributeError(path.Root("source"), "Cannot read the wiki source", explainUnreadable(err, change.Prior != nil))
			return
		}
		planned.SourceSHA256 = types.StringValue(digest)
	}

	if change.Prior == nil || isJustImported(change) {
		return
	}
	if !planned.SourceSHA256.Equal(change.Prior.SourceSHA256) {
		change.Replace("source_sha256")
	}
	if change.Writes("processing") {
		change.Replace("processing")
	}
	// Moving the file is not a change, because each checkout has different absolute paths.
	if !change.Replaces() && !change.Prior.Source.IsNull() {
		planned.Source = change.Prior.Source
	}
}

func explainUnreadable(err error, uploaded bool) string {
	advice := "If this apply makes the file, take source from a value that is known only after apply."
	if uploaded {
		advice = "If it has moved, change source, which uploads nothing. To withdraw it, remove the resource; " +
			"a destroy goes ahead without the file under -refresh=false."
	}
	return err.Error() + ". Every plan reads the file, to see whether it has changed.\n\n" + advice
}

func isJustImported(change *lifecycle.Change[wikiSourceModel]) bool {
	return change.Prior != nil && change.Prior.SourceSHA256.IsNull()
}

func (k *wikiSourceKind) CheckPlan(ctx context.Context, s *session.Session, change *lifecycle.Change[wikiSourceModel]) {
	if change.Prior == nil {
		k.warnOfSecondUpload(ctx, s, change)
	}
	if change.Prior == nil && change.Planned.Processing.ValueString() == processingOriginal {
		if err := s.Client.CheckWikiOriginals(ctx); envaiclient.IsUnsupported(err) {
			change.Diagnostics.AddAttributeError(path.Root("processing"), "This server converts every wiki source", err.Error())
		}
	}
	if isJustImported(change) {
		remote, remoteErr := s.Inventory.WikiSources(change.Prior.WorkspaceID.ValueString()).Get(ctx, change.Prior.ID.ValueString())
		size, localErr := localFileSize(change.Planned.Source.ValueString())
		if remoteErr == nil && localErr == nil && size != remote.ByteSize {
			change.Diagnostics.AddAttributeWarning(path.Root("source"), "The imported wiki source is not this file",
				fmt.Sprintf("It has %d bytes and the file has %d. To upload the file, apply with -replace for this resource.", remote.ByteSize, size))
		}
	}
}
