package envaiclient

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"
)

// FileInfo describes a file or a directory of a workspace.
type FileInfo struct {
	Path FilePath `json:"path"`
	Name string   `json:"name"`
	// Type is "file" or "directory".
	Type       string     `json:"type"`
	Size       int64      `json:"size"`
	MIMEType   string     `json:"mime_type"`
	ModifiedAt *time.Time `json:"modified_at"`
}

// IsDir reports whether this is a directory.
func (f FileInfo) IsDir() bool { return f.Type == "directory" }

func (f FileInfo) hasRequiredFields() bool { return f.Type != "" }

// FilePath is a path with a leading slash. Requests need the slash, but replies leave it out.
type FilePath string

// UnmarshalJSON restores the leading slash.
func (p *FilePath) UnmarshalJSON(data []byte) error {
	var path string
	err := json.Unmarshal(data, &path)
	*p = FilePath("/" + strings.TrimPrefix(path, "/"))
	return err
}

// File is a file with its text, or a directory with its first 500 entries.
type File struct {
	FileInfo
	Content string     `json:"content"`
	Entries []FileInfo `json:"entries"`
	// WikiSources is set for /wiki/raw and /wiki/outbox, on the current API only.
	WikiSources []WikiSource `json:"wiki_sources"`
}

func (f File) hasRequiredFields() bool {
	if f.IsDir() {
		return f.Entries == nil || items[FileInfo](f.Entries).hasRequiredFields() // an empty directory may give null
	}
	return f.FileInfo.hasRequiredFields() && (f.Content != "" || f.Size == 0 || !strings.HasPrefix(f.MIMEType, "text/"))
}

type fileBody struct {
	Path    string `json:"path"`
	Content string `json:"content,omitempty"`
}

func (r *request) filePath(path string) *request {
	if !strings.HasPrefix(path, "/") {
		r.refuse(fmt.Errorf("the path %q does not start with a slash", path))
	}
	return r.param("path", path)
}

// GetFile returns the file or directory at path, which starts with a slash.
func (c *Client) GetFile(ctx context.Context, workspaceID, path string) (File, error) {
	return callForObject[File](ctx, c, c.call("indexWorkspaceFiles", "GET /workspaces/{}/files", workspaceID).filePath(path))
}

// CreateFile makes a text file and its directories. An existing one is a conflict.
func (c *Client) CreateFile(ctx context.Context, workspaceID, path, content string) (FileInfo, error) {
	return callForObject[FileInfo](ctx, c, c.call("createWorkspaceFile", "POST /workspaces/{}/files", workspaceID).json(fileBody{path, content}))
}

// UpdateFile replaces the text of a file that exists.
func (c *Client) UpdateFile(ctx context.Context, workspaceID, path, content string) (FileInfo, error) {
	return callForObject[FileInfo](ctx, c, c.call("updateWorkspaceFile", "PUT /workspaces/{}/files", workspaceID).json(fileBody{path, content}))
}

// DeleteFile deletes a file or, if recursive is set, a directory with all that it holds.
func (c *Client) DeleteFile(ctx context.Context, workspaceID, path string, recursive bool) error {
	r := c.call("deleteWorkspaceFile", "DELETE /workspaces/{}/files", workspaceID).filePath(path)
	if recursive {
		r.param("recursive", "true")
	}
	return c.noContent(ctx, r)
}

// DownloadFile returns a file's bytes.
func (c *Client) DownloadFile(ctx context.Context, workspaceID, path string) (io.ReadCloser, error) {
	return c.download(ctx, c.call("downloadWorkspaceFile", "GET /workspaces/{}/files/download", workspaceID).filePath(path))
}

// ConvertFileToPDF returns a Markdown or text file as a PDF.
func (c *Client) ConvertFileToPDF(ctx context.Context, workspaceID, path string) (io.ReadCloser, error) {
	return c.download(ctx, c.call("convertWorkspaceFileToPdf", "POST /workspaces/{}/files/convert-to-pdf", workspaceID).json(fileBody{Path: path}))
}
