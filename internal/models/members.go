package models

import (
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/values"
)

// The statuses of a company member (invited or active) and a project member (pending or active).
const (
	StatusInvited = "invited"
	StatusPending = "pending"
	StatusActive  = "active"
)

// CompanyMember is a member of a company, or a person who is invited to it.
type CompanyMember struct {
	ID        types.String `tfsdk:"id"`
	CompanyID types.String `tfsdk:"company_id"`
	Email     values.Email `tfsdk:"email"`
	Role      types.String `tfsdk:"role"`
	Status    types.String `tfsdk:"status"`
	UserID    types.String `tfsdk:"user_id"` // null until the person accepts
}

// FromCompanyMember converts a company member to its model.
func FromCompanyMember(member inventory.CompanyMember) CompanyMember {
	mapped := CompanyMember{
		ID:        types.StringValue(member.CompanyID + ":" + member.Email),
		CompanyID: types.StringValue(member.CompanyID),
		Email:     values.NewEmail(member.Email),
		Role:      types.StringValue(member.Role),
		Status:    types.StringValue(StatusInvited),
	}
	if member.UserID != "" {
		mapped.Status, mapped.UserID = types.StringValue(StatusActive), types.StringValue(member.UserID)
	}
	return mapped
}

// ProjectMember is a person who is assigned to a project, or is waiting to be.
type ProjectMember struct {
	ID        types.String `tfsdk:"id"`
	ProjectID types.String `tfsdk:"project_id"`
	CompanyID types.String `tfsdk:"company_id"`
	Email     values.Email `tfsdk:"email"`
	Status    types.String `tfsdk:"status"`
	UserID    types.String `tfsdk:"user_id"` // null until the person joins the company
}

// FromProjectMember converts a project member to its model.
func FromProjectMember(member inventory.ProjectMember) ProjectMember {
	mapped := ProjectMember{
		ID:        types.StringValue(member.ProjectID + ":" + member.Email),
		ProjectID: types.StringValue(member.ProjectID),
		CompanyID: types.StringValue(member.CompanyID),
		Email:     values.NewEmail(member.Email),
		Status:    types.StringValue(StatusPending),
	}
	if member.UserID != "" {
		mapped.UserID = types.StringValue(member.UserID)
	}
	if member.Assigned {
		mapped.Status = types.StringValue(StatusActive)
	}
	return mapped
}
