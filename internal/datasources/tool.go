package datasources

import (
	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/rules"
)

var tools = kind[envaiclient.Tool, models.Tool]{
	typeName: "tool",
	noun:     "tool",
	id:       rules.ToolID,
	attributes: attributes{
		"id":              computedString(descriptions.ToolID),
		"name":            computedString(descriptions.ToolName),
		"description":     computedText(descriptions.ToolDescription),
		"parameters":      computedJSON(descriptions.ToolParameters),
		"timeout_seconds": computedInt(descriptions.ToolTimeout),
	},
	collection: func(i *inventory.Inventory) *inventory.Collection[envaiclient.Tool] { return i.Tools },
	model:      models.FromTool,
	idOf:       func(tool envaiclient.Tool) string { return tool.ID },
}
