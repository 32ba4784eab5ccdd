package models

import (
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/values"
)

// Workspace is what the server holds of a workspace.
type Workspace struct {
	InProject
	ID       types.String `tfsdk:"id"`
	Name     values.Text  `tfsdk:"name"`
	Metadata values.JSON  `tfsdk:"metadata"`
}

// FromWorkspace maps a workspace.
func FromWorkspace(workspace envaiclient.Workspace) Workspace {
	return Workspace{
		ID:       types.StringValue(workspace.ID),
		Name:     values.NewText(workspace.Name),
		Metadata: values.NewJSON(workspace.Metadata),
	}
}

// Fields is what to send.
func (w Workspace) Fields() envaiclient.WorkspaceFields {
	return envaiclient.WorkspaceFields{Name: textField(w.Name), Metadata: jsonField(w.Metadata)}
}
