package datasources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/session"
)

type currentUserModel struct {
	ID            types.String `tfsdk:"id"`
	Name          types.String `tfsdk:"name"`
	Email         types.String `tfsdk:"email"`
	EmailVerified types.Bool   `tfsdk:"email_verified"`
	IsSuperAdmin  types.Bool   `tfsdk:"is_super_admin"`
}

func currentUser(h *session.Handle) datasource.DataSource {
	return source[currentUserModel]{
		handle:      h,
		name:        "current_user",
		description: "The person that the provider signs in as." + needsLogin,
		attributes: attributes{
			"id":             computedString("The user's id."),
			"name":           computedString("The user's name."),
			"email":          computedString("The user's email address."),
			"email_verified": computedBool("Whether the user has confirmed the address."),
			"is_super_admin": computedBool("Whether the user runs the platform, and so has an admin's rights in every company."),
		},
		subject: func(currentUserModel) string { return "the signed-in user" },
		read:    readCurrentUser,
	}
}

func readCurrentUser(ctx context.Context, s *session.Session, model *currentUserModel) error {
	user, err := s.Client.CurrentUser(ctx)
	*model = currentUserModel{
		ID:            types.StringValue(user.ID),
		Name:          types.StringValue(user.Name),
		Email:         types.StringValue(user.Email),
		EmailVerified: types.BoolValue(user.EmailVerified),
		IsSuperAdmin:  types.BoolValue(user.IsSuperAdmin),
	}
	return err
}
