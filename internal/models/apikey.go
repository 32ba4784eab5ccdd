package models

import (
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/values"
)

// APIKey holds the attributes that the server returns for an existing key. The token is not
// among them.
type APIKey struct {
	InProject
	ID        types.String      `tfsdk:"id"`
	Name      values.Text       `tfsdk:"name"`
	Scopes    types.Set         `tfsdk:"scopes"`
	ExpiresAt timetypes.RFC3339 `tfsdk:"expires_at"` // null if it never expires
}

// FromAPIKey converts an API key to its model.
func FromAPIKey(key envaiclient.APIKey) APIKey {
	return APIKey{
		ID:        types.StringValue(key.ID),
		Name:      values.NewText(key.Name),
		Scopes:    StringSet(key.Scopes),
		ExpiresAt: Time(key.ExpiresAt),
	}
}

// Fields returns the request body that creates a key. window is its expires_in.
func (k APIKey) Fields(window string) envaiclient.APIKeyFields {
	fields := envaiclient.APIKeyFields{Name: textField(k.Name), ExpiresIn: &window}
	if !k.Scopes.IsNull() { // the server has a default
		fields.Scopes = setField(k.Scopes)
	}
	return fields
}

// Time converts a time to a Terraform value in UTC. Nil becomes null.
func Time(instant *time.Time) timetypes.RFC3339 {
	if instant == nil {
		return timetypes.NewRFC3339Null()
	}
	return timetypes.NewRFC3339TimeValue(instant.UTC())
}
