package datasources

import (
	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/rules"
)

var apiKeys = kind[envaiclient.APIKey, models.APIKey]{
	typeName: "api_key",
	noun:     "API key",
	note:     " The server never returns a token, and revoked keys are left out. On the current API this needs the provider's `login`.",
	id:       rules.APIKeyID,
	attributes: attributes{
		"id":         computedString(descriptions.APIKeyID),
		"name":       computedText(descriptions.APIKeyName),
		"scopes":     computedStringSet(descriptions.APIKeyScopes),
		"expires_at": computedTime(descriptions.APIKeyExpiresAt + " It may be in the past."),
	},
	collection: func(i *inventory.Inventory) *inventory.Collection[envaiclient.APIKey] { return i.APIKeys },
	model:      models.FromAPIKey,
	omit:       func(key envaiclient.APIKey) bool { return key.RevokedAt != nil },
}
