package datasources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-envai/internal/session"
)

var _ datasource.DataSource = source[struct{}]{}

// source is a data source whose configuration and state are an M.
type source[M any] struct {
	handle      *session.Handle
	name        string
	description string
	attributes  attributes
	// subject names what is read, for the error summary "Cannot read <subject>".
	subject func(config M) string
	// read fills in what the configuration left null. Its session is that of the
	// project that workspace_id or project_id chooses.
	read func(ctx context.Context, s *session.Session, model *M) error
	// warn, if set, adds warnings about what was read.
	warn func(model M, diags *diag.Diagnostics)
}

func (d source[M]) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + d.name
}

func (d source[M]) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{MarkdownDescription: d.description, Attributes: d.attributes}
}

func (d source[M]) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var model M
	if resp.Diagnostics.Append(req.Config.Get(ctx, &model)...); resp.Diagnostics.HasError() {
		return
	}
	readInProject(ctx, d.handle, req, resp, "Cannot read "+d.subject(model), func(s *session.Session) error {
		err := d.read(ctx, s, &model)
		if err == nil {
			if d.warn != nil {
				d.warn(model, &resp.Diagnostics)
			}
			resp.Diagnostics.Append(resp.State.Set(ctx, model)...)
		}
		return err
	})
}
