package datasources

import (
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
		"id":       text("The workspace's id."),
		"name":     prose("The workspace's name, which need not be unique."),
		"metadata": jsonText("Free-form JSON; `{}` if there is none."),
	},
	collection: func(i *inventory.Inventory) *inventory.Collection[envaiclient.Workspace] { return i.Workspaces },
	model:      models.FromWorkspace,
}
