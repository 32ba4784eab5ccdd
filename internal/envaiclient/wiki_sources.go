package envaiclient

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// WikiSource is an uploaded document.
type WikiSource struct {
	FileID       string `json:"file_id"`
	WorkspaceID  string `json:"workspace_id"`
	OriginalName string `json:"original_name"`
	MIMEType     string `json:"mime_type"`
	ByteSize     int64  `json:"byte_size"`
	// Lifecycle is one of these, in order: uploaded, inbox, raw, outbox, deleting, deleted.
	Lifecycle      string     `json:"lifecycle"`
	SourceRevision int64      `json:"source_revision"`
	Conversion     Conversion `json:"conversion"`
	Indexing       struct {
		Status string `json:"status"`
	} `json:"indexing"`
	CanonicalRawPath string     `json:"canonical_raw_path"`
	UsageCost        *UsageCost `json:"usage_cost"`
}

func (s WikiSource) hasRequiredFields() bool { return s.FileID != "" && s.Lifecycle != "" }

// Withdrawn reports whether the source has been permanently removed from the wiki.
func (s WikiSource) Withdrawn() bool {
	return s.Lifecycle == "outbox" || s.Lifecycle == "deleting" || s.Lifecycle == "deleted"
}

// Converted reports whether the source is ready to be indexed.
func (s WikiSource) Converted() bool {
	return s.Conversion.Status == "completed" ||
		s.Conversion.Status == "not_required" && (s.Lifecycle == "inbox" || s.Lifecycle == "raw")
}

// Conversion is the state of turning an upload into Markdown.
type Conversion struct {
	// Status is queued, running, completed, failed or not_required.
	Status    string `json:"status"`
	ErrorCode string `json:"error_code"`
	// Recoverable means that the server will try again by itself.
	Recoverable bool       `json:"recoverable"`
	NextRetryAt *time.Time `json:"next_retry_at"`
	// Retryable means that RetryAttachment may be called.
	Retryable bool `json:"retryable"`
}

// Failed reports whether the conversion has failed and will not be tried again.
func (c Conversion) Failed() bool { return c.Status == "failed" && !c.Recoverable }

// UploadWikiSource uploads a document. If the reply is lost, it retries with the same idempotency
// key. processing is "convert" (the default) or "original".
func (c *Client) UploadWikiSource(ctx context.Context, workspaceID string, file Upload, processing, idempotencyKey string) (WikiSource, error) {
	fields := map[string]string{}
	// A server without that feature has no such field, and always converts.
	if processing != "" && processing != "convert" {
		if err := c.CheckWikiOriginals(ctx); err != nil {
			return WikiSource{}, err
		}
		fields["processing"] = processing
	}
	r := c.call("uploadWikiSource", "POST /workspaces/{}/files/sources", workspaceID).withContractVersion()
	return callForObject[WikiSource](ctx, c, r.retryableWithKey(idempotencyKey).multipart(fields, "file", file))
}

// CheckWikiOriginals fails unless the server can keep a source unconverted.
func (c *Client) CheckWikiOriginals(ctx context.Context) error {
	return c.requireFeature(ctx, "wiki_original_sources", `wiki sources with processing = "original"`)
}

// ListWikiSources returns the sources that the listing of /wiki/raw shows. That
// may leave out those that are not indexed yet. On an older server only the
// catalog names them, so there each source costs a request.
func (c *Client) ListWikiSources(ctx context.Context, workspaceID string) ([]WikiSource, error) {
	listing, err := c.GetFile(ctx, workspaceID, "/wiki/raw")
	if e, ok := errors.AsType[*APIError](err); ok && e.is("file_not_found") {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	sources := listing.WikiSources
	if sources == nil {
		if sources, err = c.catalogedSources(ctx, workspaceID); err != nil {
			return nil, err
		}
	}
	for i := range sources {
		sources[i].WorkspaceID = workspaceID
	}
	return slices.DeleteFunc(sources, WikiSource.Withdrawn), nil
}

// HasWithdrawnWikiSources reports whether any source waits for a run to delete it. The older API does not show that.
func (c *Client) HasWithdrawnWikiSources(ctx context.Context, workspaceID string) (bool, error) {
	listing, err := c.GetFile(ctx, workspaceID, "/wiki/outbox")
	return slices.ContainsFunc(listing.WikiSources, func(source WikiSource) bool { return source.Lifecycle == "outbox" }), err
}

func (c *Client) catalogedSources(ctx context.Context, workspaceID string) ([]WikiSource, error) {
	catalog, err := c.ListWikiCategories(ctx, workspaceID)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, category := range catalog.Categories {
		index, err := c.GetWikiCategoryIndex(ctx, workspaceID, category.ID, WikiIndexQuery{Type: "raw"})
		if err != nil {
			return nil, err
		}
		for _, entry := range index.Entries {
			ids = append(ids, entry.TargetID)
		}
	}
	slices.Sort(ids)
	ids = slices.Compact(ids) // A source can be in several categories.

	sources := make([]WikiSource, len(ids))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(c.MaxConcurrentRequests())
	for i, id := range ids {
		group.Go(func() (err error) {
			sources[i], err = c.GetWikiSource(ctx, workspaceID, id)
			return err
		})
	}
	return sources, group.Wait()
}

// GetWikiSource returns a source, or the tombstone of a deleted one.
func (c *Client) GetWikiSource(ctx context.Context, workspaceID, fileID string) (WikiSource, error) {
	return callForObject[WikiSource](ctx, c, c.call("getWikiSource", "GET /workspaces/{}/files/sources/{}", workspaceID, fileID).withContractVersion())
}

// DownloadWikiSource returns the original bytes of an indexed source.
func (c *Client) DownloadWikiSource(ctx context.Context, workspaceID, fileID string) (io.ReadCloser, error) {
	return c.download(ctx, c.call("downloadWikiSource", "GET /workspaces/{}/files/sources/{}/download", workspaceID, fileID).withContractVersion())
}

// WithdrawWikiSource hides a source at once. The next outbox run deletes it.
func (c *Client) WithdrawWikiSource(ctx context.Context, workspaceID, fileID string) (WikiSource, error) {
	body := map[string]string{"file_id": fileID}
	return callForObject[WikiSource](ctx, c, c.call("withdrawWikiSource", "POST /workspaces/{}/wiki/outbox/files", workspaceID).withContractVersion().json(body))
}
