package datasources

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/values"
)

func workspaceFile(h *session.Handle) datasource.DataSource {
	return source[models.File]{
		handle:      h,
		name:        "workspace_file",
		description: "Reads a text file from a workspace, such as one that an agent wrote. Its text is stored in state.",
		attributes: attributes{
			"id":           computedString(descriptions.FileID),
			"workspace_id": workspaceID(),
			"path":         required(descriptions.FilePath, validators.Check(rules.FilePath)),
			"content":      schema.StringAttribute{Computed: true, CustomType: values.FileTextType{}, MarkdownDescription: "The file's text."},
		},
		subject: func(config models.File) string { return fmt.Sprintf("file %q", config.Path.ValueString()) },
		read:    readWorkspaceFile,
	}
}

func readWorkspaceFile(ctx context.Context, s *session.Session, model *models.File) error {
	workspace, path := model.WorkspaceID.ValueString(), model.Path.ValueString()
	file, err := s.Client.GetFile(ctx, workspace, path)
	switch {
	case envaiclient.IsNotFound(err):
		return fmt.Errorf("workspace %s has no such file, or does not exist", workspace)
	case err != nil:
		return err
	case file.IsDir():
		return fmt.Errorf("%q is a directory; name a file in it", path)
	case file.Content == "" && file.Size > 0:
		return fmt.Errorf("the server gives no text for its %d bytes; only a text file can be read", file.Size)
	}
	*model = models.FromFile(inventory.File{WorkspaceID: workspace, Path: path, Content: file.Content})
	return nil
}
