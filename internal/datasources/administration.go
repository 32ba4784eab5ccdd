package datasources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
)

// This file has the helpers that the data sources for companies, projects, people and spending
// share.

const (
	needsLogin = descriptions.NeedsLogin
	needsAdmin = descriptions.NeedsAdminLogin
)

func companyID() schema.StringAttribute {
	return required("The company's id.", validators.IDOf("envai_company", rules.CompanyID))
}

func projectIDOrDefault() schema.StringAttribute {
	id := optional("The project's id. The default is the provider's project.", validators.IDOf("envai_project", rules.ProjectID))
	id.Computed = true
	return id
}

// fillProjectID sets id to the provider's project if the configuration omits it.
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
