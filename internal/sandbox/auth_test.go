package sandbox

import (
	"crypto/ed25519"
	"encoding/base64"
	"strings"
	"testing"
	"time"
)

func unbase64(t *testing.T, text string) []byte {
	t.Helper()
	decoded, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func TestTokenIsASignedJWT(t *testing.T) {
	t.Parallel()
	for _, options := range []Options{{}, {Generation: Older}, {Quirks: Quirks{TokenWithoutDot: true}}} {
		c := start(t, options)
		rest, ok := strings.CutPrefix(c.Credentials.APIKey, "envai_sk_"+c.Credentials.KeyID[len("key_"):])
		jwt, dotted := strings.CutPrefix(rest, ".")
		parts := strings.Split(jwt, ".")
		if !ok || dotted == options.Quirks.TokenWithoutDot || len(parts) != 3 {
			t.Fatalf("the token %s has the wrong layout", c.Credentials.APIKey)
		}
		response{t: t, body: string(unbase64(t, parts[1]))}.has("sub", c.Credentials.OwnerID, "jti", c.Credentials.KeyID, "exp", absent)
		public := c.tokenKey.Public().(ed25519.PublicKey)
		equal(t, "signature", ed25519.Verify(public, []byte(parts[0]+"."+parts[1]), unbase64(t, parts[2])), true)
	}
}

func TestSignIn(t *testing.T) {
	t.Parallel()
	bearer := start(t, Options{})
	bearer.want(401, "GET /api-keys")

	const login = `{"email":%q,"password":%q}`
	credentials := bearer.Credentials
	c := bearer.with("Authorization")
	withCSRF := func(c client) client {
		return c.with("X-CSRF-TOKEN", c.want(200, "GET /auth/csrf").get("data.csrf_token"))
	}
	c.want(419, "POST /auth/login", login, credentials.Email, credentials.Password)
	c = withCSRF(c)
	c.want(401, "GET /api-keys")
	c.want(401, "POST /auth/login", login, credentials.Email, "wrong")
	c.want(200, "POST /auth/login", login, credentials.Email, credentials.Password)

	c.want(403, "GET /api-keys")
	company := c.want(200, "GET /companies").get("data.0.id")
	c = c.with("X-Envai-Project-Id", c.want(200, "GET /companies/"+company+"/projects").get("data.0.id"))
	c.want(419, "POST /api-keys", `{"name":"k"}`) // Signing in changed the token.
	c = withCSRF(c)
	key := c.want(201, "POST /api-keys", `{"name":"k","expires_at":"1h"}`).has("data.project_id", credentials.ProjectID)
	c.as(key.get("data.token")).want(200, "GET /agents")
	c.as("envai_sk_wrong").want(401, "GET /agents")
	c.as(credentials.APIKey).want(401, "GET /api-keys")
	c.want(404, "DELETE /api-keys/"+c.NewProject().KeyID)

	c.want(204, "DELETE /auth/session")
	c.want(401, "GET /api-keys")
}

func TestKeysExpireAndAreRevoked(t *testing.T) {
	t.Parallel()
	c := start(t, Options{Generation: Older})
	c.refuses("expires_at", "POST /api-keys", `{"name":"k","expires_at":"1h"}`)
	c.refuses("scopes", "POST /api-keys", `{"name":"k","scopes":[{}]}`)
	c.want(403, "DELETE /api-keys/"+c.NewProject().KeyID)

	expiring := c.as(c.want(201, "POST /api-keys", `{"name":"k"}`).get("data.token"))
	c.Advance(30*day - time.Hour)
	expiring.want(200, "GET /agents")
	c.Advance(time.Hour)
	expiring.want(401, "GET /agents")

	key := c.want(201, "POST /api-keys", `{"name":"k","expires_at":"never"}`).has("data.expires_at", "null")
	revoke := "DELETE /api-keys/" + key.get("data.id")
	c.want(204, revoke)
	c.want(204, revoke)
	c.as(key.get("data.token")).want(401, "GET /agents")
	c.want(200, "GET /api-keys").has("data.#", "3", "data.2.token", absent)

	c.SetQuirks(AllQuirks())
	c.want(404, revoke)
	c.want(200, "GET /api-keys").has("data.#", "1")
}
