package models

import (
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/values"
)

// Workspace holds the attributes of a workspace that the server stores.
type Workspace struct {
	InProject
	ID       types.String `tfsdk:"id"`
	Name     values.Text  `tfsdk:"name"`
	Metadata values.JSON  `tfsdk:"metadata"`
}

// FromWorkspace converts an API workspace to its model.
func FromWorkspace(workspace envaiclient.Workspace) Workspace {
	return Workspace{
		ID:       types.StringValue(workspace.ID),
		Name:     values.NewText(workspace.Name),
		Metadata: values.NewJSON(workspace.Metadata),
	}
}

// Fields returns the request body for a create or an update.
func (w Workspace) Fields() envaiclient.WorkspaceFields {
	return envaiclient.WorkspaceFields{Name: textField(w.Name), Metadata: jsonField(w.Metadata)}
}
