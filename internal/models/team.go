package models

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/values"
)

// Team is the model of envai_team. Members is a list of MemberType.
type Team struct {
	InProject
	ID             types.String `tfsdk:"id"`
	Name           values.Text  `tfsdk:"name"`
	Description    values.Text  `tfsdk:"description"`
	OrchestratorID types.String `tfsdk:"orchestrator_id"`
	Members        types.List   `tfsdk:"members"`
}

// MemberType is the type of one of a team's members.
var MemberType = types.ObjectType{AttrTypes: map[string]attr.Type{
	"agent_id": types.StringType,
	"role":     values.TextType{},
}}

// FromTeam converts an API team to its model.
func FromTeam(team envaiclient.Team) Team {
	return Team{
		ID:             types.StringValue(team.ID),
		Name:           values.NewText(team.Name),
		Description:    values.NewText(team.Description),
		OrchestratorID: types.StringValue(team.OrchestratorID),
		Members:        FromMembers(team.Members),
	}
}

// FromMembers converts a team's members to a Terraform list.
func FromMembers(members []envaiclient.TeamMember) types.List {
	elements := make([]attr.Value, len(members))
	for i, member := range members {
		elements[i] = types.ObjectValueMust(MemberType.AttrTypes, map[string]attr.Value{
			"agent_id": types.StringValue(member.AgentID),
			"role":     values.NewText(member.Role),
		})
	}
	return types.ListValueMust(MemberType, elements)
}

// MemberList returns the members in order. Unknown values become "".
func (t Team) MemberList() []envaiclient.TeamMember {
	members := []envaiclient.TeamMember{}
	for _, element := range t.Members.Elements() {
		object, _ := element.(types.Object)
		attributes := object.Attributes()
		agentID, _ := attributes["agent_id"].(types.String)
		role, _ := attributes["role"].(values.Text)
		members = append(members, envaiclient.TeamMember{AgentID: agentID.ValueString(), Role: role.Clean()})
	}
	return members
}

// Fields returns the request body for a create or an update.
func (t Team) Fields() envaiclient.TeamFields {
	return envaiclient.TeamFields{
		Name:           textField(t.Name),
		Description:    textField(t.Description),
		OrchestratorID: stringField(t.OrchestratorID),
		Members:        field(t.Members, t.MemberList()),
	}
}
