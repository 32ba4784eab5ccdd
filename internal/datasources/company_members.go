package datasources

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/session"
)

type companyMembersModel struct {
	CompanyID string          `tfsdk:"company_id"`
	Members   []companyMember `tfsdk:"members"`
}

type companyMember struct {
	UserID string `tfsdk:"user_id"`
	Name   string `tfsdk:"name"`
	Email  string `tfsdk:"email"`
	Role   string `tfsdk:"role"`
}

func companyMembers(h *session.Handle) datasource.DataSource {
	return source[companyMembersModel]{
		handle:      h,
		name:        "company_members",
		description: "Lists the members of a company. People who are only invited are not members yet." + needsAdmin,
		attributes: attributes{
			"company_id": companyID(),
			"members": computedObjects("The members, ordered by email address.", attributes{
				"user_id": computedString(descriptions.MemberUserID),
				"name":    computedString("The member's name, or empty if the server does not give it."),
				"email":   computedString(descriptions.MemberEmail + " It is empty if the server does not give it."),
				"role":    computedString(descriptions.MemberRole),
			}),
		},
		subject: func(config companyMembersModel) string { return "the members of company " + config.CompanyID },
		read:    readCompanyMembers,
	}
}

func readCompanyMembers(ctx context.Context, s *session.Session, model *companyMembersModel) error {
	members, err := s.Client.ListCompanyMembers(ctx, model.CompanyID)
	model.Members = mapSlice(members, func(member envaiclient.Member) companyMember { return companyMember(member) })
	slices.SortFunc(model.Members, func(a, b companyMember) int {
		return cmp.Or(cmp.Compare(a.Email, b.Email), cmp.Compare(a.UserID, b.UserID))
	})
	return inventory.ExplainAdminRefusal(err)
}
