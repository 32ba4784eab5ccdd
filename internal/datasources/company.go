package datasources

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/session"
)

type companyModel struct {
	ID   string       `tfsdk:"id"`
	Name types.String `tfsdk:"name"`
	Role *string      `tfsdk:"role"`
}

func newCompany(company envaiclient.Company) companyModel {
	return companyModel{ID: company.ID, Name: types.StringValue(company.Name), Role: company.Role}
}

func companyAttributes() attributes {
	return attributes{
		"id":   computedString("The company's id."),
		"name": computedString("The company's name. Two companies may share one."),
		"role": computedString("The signed-in person's role: `user` or `admin`. Null if the server does not say."),
	}
}

func company(h *session.Handle) datasource.DataSource {
	arguments := companyAttributes()
	arguments["id"] = companyID()
	return source[companyModel]{
		handle:      h,
		name:        "company",
		description: "One company that the signed-in person belongs to." + needsLogin,
		attributes:  arguments,
		subject:     func(config companyModel) string { return "company " + config.ID },
		read: func(ctx context.Context, s *session.Session, model *companyModel) error {
			found, err := s.Client.GetCompany(ctx, model.ID)
			found.ID = model.ID // Terraform requires arguments to be returned as configured.
			*model = newCompany(found)
			return inventory.ExplainAdminRefusal(err)
		},
	}
}

type companiesModel struct {
	Companies []companyModel `tfsdk:"companies"`
}

func companies(h *session.Handle) datasource.DataSource {
	return source[companiesModel]{
		handle:      h,
		name:        "companies",
		description: "Lists every company that the signed-in person can see." + needsLogin,
		attributes:  attributes{"companies": computedObjects("The companies, ordered by name.", companyAttributes())},
		subject:     func(companiesModel) string { return "the companies" },
		read: func(ctx context.Context, s *session.Session, model *companiesModel) error {
			all, err := s.Client.ListCompanies(ctx)
			slices.SortFunc(all, func(a, b envaiclient.Company) int {
				return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
			})
			model.Companies = mapSlice(all, newCompany)
			return err
		},
	}
}
