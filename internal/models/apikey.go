package models

import (
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/values"
)

// APIKey is what the server tells of a key at any time, so not its token.
type APIKey struct {
	InProject
	ID        types.String      `tfsdk:"id"`
	Name      values.Text       `tfsdk:"name"`
	Scopes    types.Set         `tfsdk:"scopes"`
	ExpiresAt timetypes.RFC3339 `tfsdk:"expires_at"` // null if it never expires
}

// FromAPIKey maps a key.
func FromAPIKey(key envaiclient.APIKey) APIKey {
	return APIKey{
		ID:        types.StringValue(key.ID),
		Name:      values.NewText(key.Name),
		Scopes:    StringSet(key.Scopes),
		ExpiresAt: Time(key.ExpiresAt),
	}
}

// Fields is what to send for a key that lasts for window.
func (k APIKey) Fields(window string) envaiclient.APIKeyFields {
	fields := envaiclient.APIKeyFields{Name: textField(k.Name), ExpiresIn: &window}
	if !k.Scopes.IsNull() { // the server has a default
		fields.Scopes = setField(k.Scopes)
	}
	return fields
}

// Time maps a time, in UTC whatever offset the server wrote it with. Nil is null.
func Time(instant *time.Time) timetypes.RFC3339 {
	if instant == nil {
		return timetypes.NewRFC3339Null()
	}
	return timetypes.NewRFC3339TimeValue(instant.UTC())
}
