package envaiclient

import (
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
)

// ErrUnknownKey means that a key set has no key with the id asked for.
var ErrUnknownKey = errors.New("unknown signing key")

// JWKS is a set of public signing keys, retired ones included.
type JWKS struct {
	Keys []JWK `json:"keys"`
}

func (s JWKS) hasRequiredFields() bool { return s.Keys != nil }

// JWK is one public key.
type JWK struct {
	KeyID     string `json:"kid"`
	KeyType   string `json:"kty"`
	Curve     string `json:"crv"`
	Algorithm string `json:"alg"`
	Use       string `json:"use"`
	X         string `json:"x"`
}

// PublicKey returns the one Ed25519 signing key that has this id.
func (s JWKS) PublicKey(keyID string) (ed25519.PublicKey, error) {
	var matches []JWK
	for _, key := range s.Keys {
		if key.KeyID == keyID {
			matches = append(matches, key)
		}
	}
	if len(matches) == 0 {
		return nil, fmt.Errorf("%w %.80q", ErrUnknownKey, keyID)
	}
	if len(matches) > 1 {
		return nil, fmt.Errorf("%d signing keys have the id %.80q", len(matches), keyID)
	}
	key := matches[0]
	public, err := base64.RawURLEncoding.Strict().DecodeString(key.X)
	if err != nil || len(public) != ed25519.PublicKeySize ||
		key.KeyType != "OKP" || key.Curve != "Ed25519" || key.Algorithm != "EdDSA" || key.Use != "sig" {
		return nil, fmt.Errorf("key %.80q is not an Ed25519 signing key", keyID)
	}
	return public, nil
}

// JWKS fetches the keys that sign tool requests.
func (c *Client) JWKS(ctx context.Context) (JWKS, error) {
	return callForUnwrapped[JWKS](ctx, c, c.publicGet("getJwks", c.jwksURL))
}

// WikiWebhookJWKS fetches the keys that sign wiki webhooks.
func (c *Client) WikiWebhookJWKS(ctx context.Context) (JWKS, error) {
	location := c.origin.ResolveReference(&url.URL{Path: "/.well-known/wiki-webhook-jwks.json"})
	return callForUnwrapped[JWKS](ctx, c, c.publicGet("getWikiWebhookJwks", location))
}

func (c *Client) publicGet(operation string, location *url.URL) *request {
	r := c.call(operation, "GET /").as(noCredential)
	r.url = *location
	return r
}
