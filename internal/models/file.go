package models

import (
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/values"
)

// File is a text file in a workspace.
type File struct {
	ID          types.String    `tfsdk:"id"`
	WorkspaceID types.String    `tfsdk:"workspace_id"`
	Path        types.String    `tfsdk:"path"`
	Content     values.FileText `tfsdk:"content"`
}

// FromFile converts a file to its model. The server gives a file no id, so the import id is
// used.
func FromFile(file inventory.File) File {
	return File{
		ID:          types.StringValue(file.WorkspaceID + ":" + file.Path),
		WorkspaceID: types.StringValue(file.WorkspaceID),
		Path:        types.StringValue(file.Path),
		Content:     values.NewFileText(file.Content),
	}
}
