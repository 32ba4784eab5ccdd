package envaiclient

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
)

// Generation tells the current API from the older API (without projects). Both report version 3.
type Generation int

// The generations.
const (
	UnknownGeneration Generation = iota
	Current
	Older
)

// String returns the value that the envai_capabilities data source reports as its generation.
func (g Generation) String() string {
	return [...]string{"unknown", "current", "65-operation"}[g]
}

func generationOf(owner string) Generation {
	switch {
	case strings.HasPrefix(owner, "prj_"):
		return Current
	case strings.HasPrefix(owner, "usr_"):
		return Older
	}
	return UnknownGeneration
}

// Ownership says who owns an object: a project on the current API, or a user on the older API.
type Ownership struct {
	ProjectID       string `json:"project_id"`
	UserID          string `json:"user_id"`
	CreatedByUserID string `json:"created_by_user_id"`
}

// Owner returns the project's id, or else the user's.
func (o Ownership) Owner() string { return cmp.Or(o.ProjectID, o.UserID) }

// tokenClaims are the JWT claims inside an API key. The client only reads them; the server verifies them.
type tokenClaims struct {
	Owner string `json:"sub"`
	KeyID string `json:"jti"`
}

// readTokenClaims returns the zero value for a key whose format it does not recognize.
func readTokenClaims(key string) tokenClaims {
	parts := strings.Split(key, ".")
	if len(parts) < 3 {
		return tokenClaims{}
	}
	var found tokenClaims
	payload, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(parts[len(parts)-2], "="))
	if err != nil || json.Unmarshal(payload, &found) != nil {
		return tokenClaims{}
	}
	if generationOf(found.Owner) == UnknownGeneration {
		found.Owner = ""
	}
	return found
}

// identity holds what the client has learned about the owner of its credential.
type identity struct {
	tokenClaims tokenClaims
	observed    atomic.Pointer[string] // the owner of an object that was read with the key

	mu         sync.Mutex // held while discovering
	discovered Generation
}

func (i *identity) observe(owner string) {
	if generationOf(owner) != UnknownGeneration {
		i.observed.CompareAndSwap(nil, &owner)
	}
}

// UsesKey reports whether the client's own API key has this id or this token. The token may be
// empty. For a key in an unknown format, only the token can match.
func (c *Client) UsesKey(id, token string) bool {
	_, ulid, _ := strings.Cut(strings.ToLower(id), "_")
	return token != "" && token == c.config.APIKey ||
		strings.EqualFold(id, readTokenClaims(c.config.APIKey).KeyID) ||
		strings.HasPrefix(strings.ToLower(c.config.APIKey), "envai_sk_"+ulid)
}

func (c *Client) knownOwner() string {
	owner := cmp.Or(c.identity.tokenClaims.Owner, c.projectID)
	if observed := c.identity.observed.Load(); owner == "" && observed != nil && c.HasAPIKey() {
		return *observed
	}
	return owner
}

// Owner returns the id of the project or user that the credential acts for. It is "" if the key
// does not name its owner and no object exists yet, or if a login has no project.
func (c *Client) Owner(ctx context.Context) (string, error) {
	_, err := c.Generation(ctx)
	return c.knownOwner(), err
}

// ProjectID returns the id of the credential's project.
func (c *Client) ProjectID(ctx context.Context) (string, error) {
	return c.projectFor(ctx, "projects")
}

// projectCall starts a request whose first {} is the credential's project.
func (c *Client) projectCall(ctx context.Context, feature, operation, route string, ids ...string) *request {
	project, err := c.projectFor(ctx, feature)
	r := c.call(operation, route, append([]string{project}, ids...)...).currentOnly(feature)
	if err != nil {
		r.err = err
	}
	return r
}

func (c *Client) projectFor(ctx context.Context, feature string) (string, error) {
	if err := c.requireCurrent(ctx, feature); err != nil {
		return "", err
	}
	if project := c.knownOwner(); project != "" {
		return project, nil
	}
	if !c.HasAPIKey() {
		return "", ErrNoProject
	}
	return "", errors.New("cannot tell which project the API key belongs to: set project_id")
}

func (c *Client) requireCurrent(ctx context.Context, feature string) error {
	generation, err := c.Generation(ctx)
	if generation == Older {
		return needsCurrent(feature)
	}
	return err
}

// Generation returns which API the server has. If the key does not show that, it asks the server
// once. The result is UnknownGeneration only together with an error.
func (c *Client) Generation(ctx context.Context) (Generation, error) {
	if generation := generationOf(c.knownOwner()); generation != UnknownGeneration {
		return generation, nil
	}
	if !c.HasAPIKey() {
		return Current, nil // A login alone works only with projects.
	}
	c.identity.mu.Lock()
	defer c.identity.mu.Unlock()
	if c.identity.discovered == UnknownGeneration {
		generation, err := c.discover(ctx)
		if err != nil {
			return UnknownGeneration, prerequisiteError("finding the owner of the API key", err)
		}
		c.identity.discovered = generation
	}
	return c.identity.discovered, nil
}

type ownedObject struct{ Ownership }

func (o ownedObject) hasRequiredFields() bool { return generationOf(o.Owner()) != UnknownGeneration }

func (c *Client) discover(ctx context.Context) (Generation, error) {
	for _, r := range []*request{
		c.call("listWorkspaces", "GET /workspaces"),
		c.call("listTeams", "GET /teams"),
		c.call("listAgents", "GET /agents"),
	} {
		objects, err := callForList[ownedObject](ctx, c, r)
		if err != nil {
			return UnknownGeneration, err
		}
		if len(objects) > 0 {
			c.identity.observe(objects[0].Owner())
			return generationOf(objects[0].Owner()), nil
		}
	}
	// The key works, but no objects exist yet. Only the older API lets an API key list keys.
	_, err := callForList[APIKey](ctx, c, c.call("listApiKeys", "GET /api-keys"))
	if hasStatus(err, http.StatusUnauthorized) {
		return Current, nil
	}
	return Older, err
}
