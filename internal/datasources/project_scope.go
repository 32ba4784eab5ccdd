package datasources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
)

func projectIDArgument() schema.StringAttribute {
	return schema.StringAttribute{
		MarkdownDescription: "The project to read." + descriptions.DefaultProject,
		Optional:            true,
		Computed:            true,
		Validators:          validators.ProjectID(),
	}
}

// readInProject runs read with the session of the project that the data
// source's workspace_id or project_id chooses, and puts a default project_id
// into the state. If anything fails, the error has this summary.
func readInProject(ctx context.Context, h *session.Handle, req datasource.ReadRequest, resp *datasource.ReadResponse,
	summary string, read func(*session.Session) error,
) {
	argument := func(name string) (value types.String, exists bool) {
		if _, exists = req.Config.Schema.GetAttributes()[name]; exists {
			resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root(name), &value)...)
		}
		return value, exists
	}
	workspace, _ := argument("workspace_id")
	project, hasProject := argument("project_id")
	s, ok := h.Session(&resp.Diagnostics)
	if !ok || resp.Diagnostics.HasError() {
		return
	}

	var err error
	if workspace.IsNull() {
		s, err = s.ForProject(ctx, project.ValueString())
	} else {
		s, err = s.ForWorkspace(ctx, workspace.ValueString())
	}
	if err == nil {
		err = read(s)
	}
	if err == nil && hasProject && project.IsNull() {
		if project, err = s.ProjectID(ctx); !project.IsNull() {
			resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("project_id"), project)...)
		}
	}
	if err != nil {
		session.Report(&resp.Diagnostics, summary, err)
	}
}
