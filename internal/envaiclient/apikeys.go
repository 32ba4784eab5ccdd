package envaiclient

import (
	"context"
	"errors"
	"net/http"
	"time"
)

const keySpendLimits = "spend limits on keys"

// APIKey is a credential. Revoked and expired keys stay listed.
type APIKey struct {
	Ownership
	ID     string   `json:"id"`
	Name   string   `json:"name"`
	Scopes []string `json:"scopes"`
	// Token is set only in the reply to CreateAPIKey.
	Token string `json:"token"`
	// ExpiresAt is nil for a key that never expires.
	ExpiresAt *time.Time `json:"expires_at"`
	RevokedAt *time.Time `json:"revoked_at"`
	CreatedAt time.Time  `json:"created_at"`
	// SpendLimit is not part of a key in the API. It is nil unless a caller has read it separately.
	SpendLimit *SpendLimit `json:"-"`
}

func (k APIKey) hasRequiredFields() bool { return k.ID != "" }

type newAPIKey struct{ APIKey }

func (k newAPIKey) hasRequiredFields() bool { return k.ID != "" && k.Token != "" }

// APIKeyFields describes a key to make.
type APIKeyFields struct {
	Name   *string   `json:"name,omitempty"`
	Scopes *[]string `json:"scopes,omitempty"`
	// ExpiresIn is 1h, 30d, 90d, 1y or never.
	ExpiresIn  *string     `json:"expires_at,omitempty"`
	SpendLimit *SpendLimit `json:"spend_limit,omitempty"`
}

// ListAPIKeys returns every key, without tokens.
func (c *Client) ListAPIKeys(ctx context.Context) ([]APIKey, error) {
	return callForList[APIKey](ctx, c, c.call("listApiKeys", "GET /api-keys").as(keyManager))
}

// CreateAPIKey makes a key and returns it with its token.
func (c *Client) CreateAPIKey(ctx context.Context, fields APIKeyFields) (APIKey, error) {
	r := c.call("createApiKey", "POST /api-keys").as(keyManager).json(fields)
	if fields.ExpiresIn != nil && *fields.ExpiresIn == "1h" {
		r.currentOnly(`keys that expire in "1h"`)
	}
	if fields.SpendLimit != nil {
		r.currentOnly(keySpendLimits)
	}
	key, err := callForObject[newAPIKey](ctx, c, r)
	c.secrets.add(key.Token)
	return key.APIKey, err
}

// RevokeAPIKey revokes a key. It stops working immediately.
func (c *Client) RevokeAPIKey(ctx context.Context, id string) error {
	return c.noContent(ctx, c.call("deleteApiKey", "DELETE /api-keys/{}", id).as(keyManager))
}

// GetAPIKeySpendLimit returns a key's spend limit. Its Amount is nil if none is set.
func (c *Client) GetAPIKeySpendLimit(ctx context.Context, id string) (SpendLimitStatus, error) {
	r := c.call("getApiKeySpendLimit", "GET /api-keys/{}/spend-limit", id)
	return callForObject[SpendLimitStatus](ctx, c, r.as(keyManager).currentOnly(keySpendLimits))
}

// SetAPIKeySpendLimit replaces a key's spend limit. The zero value removes the limit.
func (c *Client) SetAPIKeySpendLimit(ctx context.Context, id string, limit SpendLimit) (SpendLimitStatus, error) {
	r := c.call("updateApiKeySpendLimit", "PUT /api-keys/{}/spend-limit", id).json(limit)
	return callForObject[SpendLimitStatus](ctx, c, r.as(keyManager).currentOnly(keySpendLimits))
}

// AcceptsKey reports whether the server accepts token as an API key. Only
// Envai's own 401 means that it does not; any other failure is an error.
func (c *Client) AcceptsKey(ctx context.Context, token string) (bool, error) {
	c.secrets.add(token)
	_, err := (&Client{connection: c.connection, apiKey: token}).ListModels(ctx)
	if e, ok := errors.AsType[*APIError](err); ok && e.Status == http.StatusUnauthorized && e.is("unauthenticated") {
		return false, nil
	}
	return err == nil, err
}
