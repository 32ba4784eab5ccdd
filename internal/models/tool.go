package models

import (
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/values"
)

// Tool is the model of envai_tool.
type Tool struct {
	InProject
	ID             types.String `tfsdk:"id"`
	Name           types.String `tfsdk:"name"`
	Description    values.Text  `tfsdk:"description"`
	Parameters     values.JSON  `tfsdk:"parameters"`
	TimeoutSeconds types.Int64  `tfsdk:"timeout_seconds"`
}

// FromTool converts an API tool to its model.
func FromTool(tool envaiclient.Tool) Tool {
	return Tool{
		ID:             types.StringValue(tool.ID),
		Name:           types.StringValue(tool.Name),
		Description:    values.NewText(tool.Description),
		Parameters:     values.NewJSON(rules.RestoreToolSchema(tool.Parameters)),
		TimeoutSeconds: types.Int64Value(tool.TimeoutSeconds),
	}
}

// Fields returns the request body for a create or an update.
func (t Tool) Fields() envaiclient.ToolFields {
	return envaiclient.ToolFields{
		Name:           stringField(t.Name),
		Description:    textField(t.Description),
		Parameters:     jsonField(t.Parameters),
		TimeoutSeconds: field(t.TimeoutSeconds, t.TimeoutSeconds.ValueInt64()),
	}
}
