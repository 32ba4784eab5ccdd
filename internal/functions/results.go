package functions

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/definitions"
	"terraform-provider-envai/internal/models"
)

// Results are built without the framework's reflection, because Terraform calls
// a function again in every phase, with every agent.
var (
	toolType = types.ObjectType{AttrTypes: map[string]attr.Type{
		"name":            types.StringType,
		"description":     types.StringType,
		"parameters":      types.StringType,
		"timeout_seconds": types.Int64Type,
	}}
	agentType = types.ObjectType{AttrTypes: map[string]attr.Type{
		"name":                   types.StringType,
		"mode":                   types.StringType,
		"system_prompt":          types.StringType,
		"description":            types.StringType,
		"model":                  types.StringType,
		"tools_enabled":          types.SetType{ElemType: types.StringType},
		"external_tools_enabled": types.SetType{ElemType: types.StringType},
		"permissions":            types.StringType,
		"config":                 types.StringType,
		"can_write_knowledge":    types.BoolType,
		"can_write_skills":       types.BoolType,
	}}
	memberType = types.ObjectType{AttrTypes: map[string]attr.Type{
		"agent_key": types.StringType,
		"role":      types.StringType,
	}}
	teamType = types.ObjectType{AttrTypes: map[string]attr.Type{
		"name":             types.StringType,
		"description":      types.StringType,
		"orchestrator_key": types.StringType,
		"members":          types.ListType{ElemType: memberType},
	}}
	setType = types.ObjectType{AttrTypes: map[string]attr.Type{
		"tools":  types.MapType{ElemType: toolType},
		"agents": types.MapType{ElemType: agentType},
		"teams":  types.MapType{ElemType: teamType},
		"hash":   types.StringType,
	}}
)

func setValue(set definitions.Set) attr.Value {
	return types.ObjectValueMust(setType.AttrTypes, map[string]attr.Value{
		"tools":  mapValue(toolType, set.Tools, toolValue),
		"agents": mapValue(agentType, set.Agents, agentValue),
		"teams":  mapValue(teamType, set.Teams, teamValue),
		"hash":   types.StringValue(set.Hash),
	})
}

func toolValue(tool definitions.Tool) attr.Value {
	return types.ObjectValueMust(toolType.AttrTypes, map[string]attr.Value{
		"name":            types.StringValue(tool.Name),
		"description":     types.StringValue(tool.Description),
		"parameters":      types.StringValue(tool.Parameters),
		"timeout_seconds": types.Int64Value(tool.TimeoutSeconds),
	})
}

func agentValue(agent definitions.Agent) attr.Value {
	name := types.StringNull()
	if agent.Name != "" {
		name = types.StringValue(agent.Name)
	}
	return types.ObjectValueMust(agentType.AttrTypes, map[string]attr.Value{
		"name":                   name,
		"mode":                   types.StringValue(agent.Mode),
		"system_prompt":          types.StringValue(agent.SystemPrompt),
		"description":            types.StringValue(agent.Description),
		"model":                  types.StringValue(agent.Model),
		"tools_enabled":          models.StringSet(agent.ServerTools),
		"external_tools_enabled": models.StringSet(agent.ClientTools),
		"permissions":            types.StringValue(agent.Permissions),
		"config":                 types.StringValue(agent.Config),
		"can_write_knowledge":    types.BoolValue(agent.CanWriteKnowledge),
		"can_write_skills":       types.BoolValue(agent.CanWriteSkills),
	})
}

func teamValue(team definitions.Team) attr.Value {
	members := make([]attr.Value, len(team.Members))
	for i, member := range team.Members {
		members[i] = types.ObjectValueMust(memberType.AttrTypes, map[string]attr.Value{
			"agent_key": types.StringValue(member.AgentKey),
			"role":      types.StringValue(member.Role),
		})
	}
	return types.ObjectValueMust(teamType.AttrTypes, map[string]attr.Value{
		"name":             types.StringValue(team.Name),
		"description":      types.StringValue(team.Description),
		"orchestrator_key": types.StringValue(team.OrchestratorKey),
		"members":          types.ListValueMust(memberType, members),
	})
}

func mapValue[T any](elementType attr.Type, byKey map[string]T, convert func(T) attr.Value) attr.Value {
	elements := make(map[string]attr.Value, len(byKey))
	for key, element := range byKey {
		elements[key] = convert(element)
	}
	return types.MapValueMust(elementType, elements)
}
