package sandbox

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	onlyScope = "completions:write"
	day       = 24 * time.Hour
)

type apiKey struct {
	record
	name      string
	expiresAt time.Time // zero for never
	revokedAt time.Time
	limit     spendLimit
}

// tokenDigest is all that the server keeps of a token.
type tokenDigest = [sha256.Size]byte

func (k *apiKey) live(now time.Time) bool {
	return k.revokedAt.IsZero() && (k.expiresAt.IsZero() || now.Before(k.expiresAt))
}

func (s *Server) keyView(k *apiKey) fields {
	view := fields{
		"id": k.id, "name": k.name, "scopes": []string{onlyScope}, "created_at": s.timestamp(k.createdAt),
		"expires_at": s.timestamp(k.expiresAt), "revoked_at": s.timestamp(k.revokedAt),
	}
	if s.generation == Current {
		view["project_id"], view["created_by_user_id"] = k.project.id, orNull(k.createdBy)
	}
	return view
}

var base64URL = base64.RawURLEncoding.EncodeToString

// issue stores a key and returns its token: a prefix, the key's ULID and a signed JWT.
func (s *Server) issue(k *apiKey) string {
	claims := fields{"sub": k.project.userID, "jti": k.id, "scopes": []string{onlyScope}, "iat": k.createdAt.Unix()}
	if s.generation == Current {
		claims["sub"], claims["token_use"] = k.project.id, "project_api_key"
		claims["iss"], claims["aud"] = "envai-teams", "envai-project-api"
	}
	if !k.expiresAt.IsZero() {
		claims["exp"] = k.expiresAt.Unix()
	}
	signed := base64URL(encode(fields{"typ": "JWT", "alg": "EdDSA"})) + "." + base64URL(encode(claims))

	token := "envai_sk_" + strings.TrimPrefix(k.id, "key_")
	if !s.quirks.TokenWithoutDot {
		token += "."
	}
	token += signed + "." + base64URL(ed25519.Sign(s.tokenKey, []byte(signed)))
	s.keys.add(k)
	s.tokens[sha256.Sum256([]byte(token))] = k
	return token
}

func (s *Server) createKey(c *call) (*reply, error) {
	f, err := s.cleanForm(c)
	if err != nil {
		return nil, err
	}
	k := &apiKey{record: s.newRecord("key", c)}
	f.require("name")
	f.text("name", maxName, &k.name)
	if scopes, ok := typed[[]any](f, "scopes", "a list"); ok {
		if len(scopes) == 0 || slices.ContainsFunc(scopes, func(scope any) bool { return scope != onlyScope }) {
			f.refuse("scopes", "must hold %s and nothing else", onlyScope)
		}
	}
	window, windows := "30d", []string{"30d", "90d", "1y", "never"}
	if s.generation == Current {
		windows = append(windows, "1h")
	}
	f.oneOf("expires_at", &window, windows...)
	var limit *spendLimit
	if s.generation == Current {
		if nested := f.nested("spend_limit"); nested != nil {
			limit = new(readSpendLimit(nested))
			nested.refuseUnknown()
		}
	}
	if err := f.err(); err != nil {
		return nil, err
	}
	if limit != nil {
		if err := s.capNewKey(c, k, *limit); err != nil {
			return nil, err
		}
	}

	start := k.createdAt.Truncate(time.Second)
	k.expiresAt = map[string]time.Time{
		"1h": start.Add(time.Hour), "30d": start.Add(30 * day), "90d": start.Add(90 * day), "1y": start.AddDate(1, 0, 0),
	}[window]
	view := s.keyView(k)
	view["token"] = s.issue(k)
	return data(http.StatusCreated, view), nil
}

func (s *Server) listKeys(c *call) (*reply, error) {
	keys := slices.DeleteFunc(s.keys.of(c.project), func(k *apiKey) bool {
		return s.quirks.DeadKeysUnlisted && !k.live(s.now())
	})
	return unordered(s, keys, s.keyView)
}

func (s *Server) revokeKey(c *call) (*reply, error) {
	k, err := s.keys.find(c, "key", s.generation == Older)
	switch {
	case err != nil:
		return nil, err
	case k.revokedAt.IsZero():
		k.revokedAt = s.now()
	case s.quirks.RevokeTwiceNotFound:
		return nil, notFound("Key")
	}
	return noContent(), nil
}
