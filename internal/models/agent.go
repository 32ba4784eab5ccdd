package models

import (
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/values"
)

// Agent is the model of envai_agent.
type Agent struct {
	InProject
	ID                   types.String   `tfsdk:"id"`
	Name                 values.Text    `tfsdk:"name"`
	Mode                 types.String   `tfsdk:"mode"`
	SystemPrompt         values.Text    `tfsdk:"system_prompt"`
	Description          values.Text    `tfsdk:"description"`
	Model                values.Text    `tfsdk:"model"`
	ToolsEnabled         values.NameSet `tfsdk:"tools_enabled"`
	ExternalToolsEnabled values.NameSet `tfsdk:"external_tools_enabled"`
	Permissions          values.JSON    `tfsdk:"permissions"`
	Config               values.JSON    `tfsdk:"config"`
	CanWriteKnowledge    types.Bool     `tfsdk:"can_write_knowledge"`
	CanWriteSkills       types.Bool     `tfsdk:"can_write_skills"`
}

// FromAgent converts an API agent to its model.
func FromAgent(agent envaiclient.Agent) Agent {
	return Agent{
		ID:                   types.StringValue(agent.ID),
		Name:                 values.NewText(agent.Name),
		Mode:                 types.StringValue(agent.Mode),
		SystemPrompt:         values.NewText(agent.SystemPrompt),
		Description:          values.NewText(agent.Description),
		Model:                values.NewText(agent.Model),
		ToolsEnabled:         NameSet(agent.ToolsEnabled),
		ExternalToolsEnabled: NameSet(agent.ExternalToolsEnabled),
		Permissions:          values.NewJSON(agent.Permissions),
		Config:               values.NewJSON(agent.Config),
		CanWriteKnowledge:    types.BoolValue(agent.CanWriteKnowledge),
		CanWriteSkills:       types.BoolValue(agent.CanWriteSkills),
	}
}

// Fields returns the request body for a create or an update.
func (a Agent) Fields() envaiclient.AgentFields {
	return envaiclient.AgentFields{
		Name:                 textField(a.Name),
		Mode:                 stringField(a.Mode),
		SystemPrompt:         textField(a.SystemPrompt),
		Description:          textField(a.Description),
		Model:                textField(a.Model),
		ToolsEnabled:         setField(a.ToolsEnabled.SetValue),
		ExternalToolsEnabled: setField(a.ExternalToolsEnabled.SetValue),
		Permissions:          jsonField(a.Permissions),
		Config:               jsonField(a.Config),
		CanWriteKnowledge:    boolField(a.CanWriteKnowledge),
		CanWriteSkills:       boolField(a.CanWriteSkills),
	}
}
