package datasources

import (
	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/rules"
)

var workspaces = kind[envaiclient.Workspace, models.Workspace]{
	typeName: "workspace",
	noun:     "workspace",
	id:       rules.WorkspaceID,
	attributes: attributes{
		"id":       computedString(descriptions.WorkspaceID),
		"name":     computedText(descriptions.WorkspaceName),
		"metadata": computedJSON(descriptions.WorkspaceMetadata),
	},
	collection: func(i *inventory.Inventory) *inventory.Collection[envaiclient.Workspace] { return i.Workspaces },
	model:      models.FromWorkspace,
}
