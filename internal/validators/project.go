package validators

import (
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-envai/internal/rules"
)

// ProjectID checks a project_id argument.
func ProjectID() []validator.String {
	return Of(rules.NotBlank, IDOf("envai_project", rules.ProjectID))
}
