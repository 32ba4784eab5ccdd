package resources

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
)

const (
	processingConvert  = "convert"
	processingOriginal = "original"

	defaultConversionTime = 20 * time.Minute
)

type wikiSourceModel struct {
	ID           types.String   `tfsdk:"id"`
	WorkspaceID  types.String   `tfsdk:"workspace_id"`
	Source       types.String   `tfsdk:"source"`
	Processing   types.String   `tfsdk:"processing"`
	SourceSHA256 types.String   `tfsdk:"source_sha256"`
	Timeouts     timeouts.Value `tfsdk:"timeouts"`
}

func wikiSourceKind() lifecycle.Kind[wikiSourceModel, envaiclient.WikiSource] {
	return lifecycle.Kind[wikiSourceModel, envaiclient.WikiSource]{
		TypeName:  "envai_wiki_source",
		Noun:      "wiki source",
		Schema:    wikiSourceSchema(),
		Identity:  []string{"workspace_id", "id"},
		Replacing: []string{"workspace_id"},
		StateOnly: []string{"source", "processing", "timeouts"},

		Collection: func(all *inventory.Inventory, source *wikiSourceModel) *inventory.Collection[envaiclient.WikiSource] {
			return all.WikiSources(source.WorkspaceID.ValueString())
		},
		Model: func(source envaiclient.WikiSource) wikiSourceModel {
			return wikiSourceModel{ID: types.StringValue(source.FileID), WorkspaceID: types.StringValue(source.WorkspaceID)}
		},
		CreateSafely: uploadWikiSource,
		Delete: func(ctx context.Context, s *session.Session, source *wikiSourceModel) error {
			_, err := s.Client.WithdrawWikiSource(ctx, source.WorkspaceID.ValueString(), source.ID.ValueString())
			return err
		},

		Adjust:      replaceOnNewBytes,
		Check:       checkWikiSource,
		AfterCreate: awaitConversion,
		Imported: func(_ envaiclient.WikiSource, model *wikiSourceModel) {
			model.Timeouts.Object = types.ObjectNull(map[string]attr.Type{"create": types.StringType})
		},
	}
}

func wikiSourceSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A document uploaded to a workspace's wiki. Creating it waits for the conversion, which is billed " +
			"for PDF, DOCX and audio; the `envai_wiki_sync` action then indexes it. Destroying it withdraws it at once, " +
			"and the next sync deletes it. If the conversion fails, so does the apply, and the next apply replaces it.",
		Attributes: map[string]schema.Attribute{
			"id":           idAttribute("The source's `file_id`."),
			"workspace_id": workspaceIDAttribute(),
			"source": requiredString("The local file: MD, TXT, CSV, XLSX, PDF, DOCX, MP3 or MP4, of at most 1 GB. "+
				"New bytes replace the source; a new path alone does not. It must not change between plan and apply.",
				validators.WikiSourceName),
			"processing": schema.StringAttribute{
				MarkdownDescription: "`convert` (the default) turns it into Markdown; `original` keeps it as it is, " +
					"and needs the current API. Changing it replaces the source.",
				Optional:   true,
				Computed:   true,
				Default:    stringdefault.StaticString(processingConvert),
				Validators: []validator.String{stringvalidator.OneOf(processingConvert, processingOriginal)},
			},
			"source_sha256": schema.StringAttribute{MarkdownDescription: "The SHA-256 of the file, in hex.", Computed: true},
			"timeouts": timeouts.Attributes(context.Background(), timeouts.Opts{
				Create:            true,
				CreateDescription: "How long to wait for the conversion. The default is `20m`.",
			}),
		},
	}
}

// replaceOnNewBytes hashes the file. The server keeps no hash, so an imported
// source takes the configured file's without being replaced.
func replaceOnNewBytes(_ context.Context, change *lifecycle.Change[wikiSourceModel]) {
	planned := change.Planned
	planned.SourceSHA256 = types.StringUnknown()
	if !planned.Source.IsUnknown() {
		digest, err := hashLocalFile(planned.Source.ValueString())
		if err != nil {
			change.Diagnostics.AddAttributeError(path.Root("source"), "Cannot read the wiki source", err.Error())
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
}

func isJustImported(change *lifecycle.Change[wikiSourceModel]) bool {
	return change.Prior != nil && change.Prior.SourceSHA256.IsNull()
}

func checkWikiSource(ctx context.Context, s *session.Session, change *lifecycle.Change[wikiSourceModel]) {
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

// uploadWikiSource takes a new idempotency key each time. One made from the
// bytes would bring back a source that was withdrawn.
func uploadWikiSource(ctx context.Context, s *session.Session, planned *wikiSourceModel) (envaiclient.WikiSource, error) {
	upload, err := localUpload(planned.Source.ValueString(), planned.SourceSHA256.ValueString())
	if err != nil {
		return envaiclient.WikiSource{}, err
	}
	source, err := s.Client.UploadWikiSource(ctx, planned.WorkspaceID.ValueString(), upload, planned.Processing.ValueString(), rand.Text())
	if envaiclient.IsOutcomeUnknown(err) {
		err = fmt.Errorf("%w\n\nThe upload may have been stored. Look for a source named %q in the workspace's /wiki/raw; "+
			"if it is there, import or withdraw it", err, upload.Name)
	}
	return source, err
}

var errStillConverting = errors.New("the conversion has not finished")

func awaitConversion(ctx context.Context, s *session.Session, model *wikiSourceModel) (string, error) {
	limit, _ := model.Timeouts.Create(ctx, defaultConversionTime) // validated with the configuration
	ctx, cancel := context.WithTimeoutCause(ctx, limit,
		fmt.Errorf("%w after %s; raise timeouts.create, or keep the upload with `terraform untaint`", errStillConverting, limit))
	defer cancel()

	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = 100*time.Millisecond, 5*time.Second
	return backoff.Retry(ctx, func() (string, error) {
		source, err := s.Client.GetWikiSource(ctx, model.WorkspaceID.ValueString(), model.ID.ValueString())
		switch {
		case envaiclient.IsTransient(err) || err != nil && ctx.Err() != nil:
			return "", err
		case err != nil:
			return "", backoff.Permanent(err)
		case source.Withdrawn():
			return "", backoff.Permanent(errors.New("it was withdrawn during its conversion"))
		case source.Conversion.Failed():
			return "", backoff.Permanent(fmt.Errorf("the server could not convert it: %q", source.Conversion.ErrorCode))
		case source.Converted():
			return "", nil
		}
		return "", errStillConverting
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(0))
}
