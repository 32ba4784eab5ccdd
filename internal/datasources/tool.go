package datasources

import (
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
		"id":              text("The tool's id."),
		"name":            text("The name that agents list in `external_tools_enabled`."),
		"description":     prose("What the model is told of the tool, or empty."),
		"parameters":      jsonText("The JSON Schema of the tool's arguments."),
		"timeout_seconds": integer("How long the server waits for the tool's answer."),
	},
	collection: func(i *inventory.Inventory) *inventory.Collection[envaiclient.Tool] { return i.Tools },
	model:      models.FromTool,
	idOf:       func(tool envaiclient.Tool) string { return tool.ID },
}
