package datasources

import (
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/rules"
)

var apiKeys = kind[envaiclient.APIKey, models.APIKey]{
	typeName: "api_key",
	noun:     "API key",
	note:     "A token is never given back, and a revoked key counts as gone. On the current API this needs the provider's `login`.",
	id:       rules.APIKeyID,
	attributes: attributes{
		"id":         text("The key's id."),
		"name":       prose("The key's name, which need not be unique."),
		"scopes":     textSet("What the key may do."),
		"expires_at": instant("When the key stops working (RFC 3339), which may be in the past. Null if it never does."),
	},
	collection: func(i *inventory.Inventory) *inventory.Collection[envaiclient.APIKey] { return i.APIKeys },
	model:      models.FromAPIKey,
	omit:       func(key envaiclient.APIKey) bool { return key.RevokedAt != nil },
}
