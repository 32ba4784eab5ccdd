package datasources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
)

// The data sources about companies, projects, people and spending share these.

const (
	needsLogin = " Needs `login`."
	needsAdmin = " Needs the `login` of an admin of the company."
)

func companyID() schema.StringAttribute {
	return required("The company's id.", validators.IDOf("envai_company", rules.CompanyID))
}

func projectIDOrDefault() schema.StringAttribute {
	id := optional("The project's id. The default is the provider's project.", validators.IDOf("envai_project", rules.ProjectID))
	id.Computed = true
	return id
}

// fillProjectID sets an id that the configuration left out to the provider's project.
func fillProjectID(ctx context.Context, s *session.Session, id *types.String) error {
	if !id.IsNull() {
		return nil
	}
	project, err := s.Default().Client.ProjectID(ctx)
	*id = types.StringValue(project)
	return err
}

// canonicalAmount returns an exact amount without needless zeros, or nil for nil.
func canonicalAmount(amount *string) *string {
	if amount == nil {
		return nil
	}
	return new(rules.CanonicalAmount(*amount))
}
