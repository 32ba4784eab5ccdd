package envaiclient

import (
	"context"
	"errors"
	"net/http"
	"regexp"
)

// credential says who may make a call.
type credential int

const (
	// keyOrLogin is the project's API key or, if the client has none, the login.
	keyOrLogin credential = iota
	// keyOnly is for the routes that refuse a login.
	keyOnly
	// loginCookie is the signed-in person, outside any project. It is for the
	// administration routes.
	loginCookie
	// keyManager is the signed-in person in the client's project. On the older
	// API (without projects) it is the API key.
	keyManager
	noCredential
)

// keyOnlyRoutes are turns, attachments, the wiki and images.
var keyOnlyRoutes = regexp.MustCompile(`^/(atp|capabilities|chats|images)\b|/(attachments|files/sources|wiki)\b`)

// defaultCredential returns the credential that a route needs. The path still has its {} placeholders.
func defaultCredential(path string) credential {
	if keyOnlyRoutes.MatchString(path) {
		return keyOnly
	}
	return keyOrLogin
}

// ErrNoAPIKey is the error of a call that refuses a login, when the client has
// no key for its project and the context has no [KeySource].
var ErrNoAPIKey = errors.New("the server allows turns and the wiki only to an API key of the project, not to a login: " +
	"set api_key in the provider block, or ENVAI_API_KEY")

// HasAPIKey reports whether the client has a key for its project.
func (c *Client) HasAPIKey() bool { return c.apiKey != "" }

// KeySource returns an API key that is valid now. If the server has just
// refused the last one, as it does when a key expires, refused is that key.
type KeySource func(ctx context.Context, refused string) (token string, err error)

type keySourceKey struct{}

// WithKeySource returns a context in which a client without an API key gets
// one from source, for the calls that refuse a login.
func WithKeySource(ctx context.Context, source KeySource) context.Context {
	return context.WithValue(ctx, keySourceKey{}, source)
}

// authorization holds the credentials that are sent with one request.
type authorization struct {
	token   string
	session *cookieSession
	// project is the value of the project header, if that is sent.
	project string
}

func (a authorization) addTo(req *http.Request) {
	if a.token != "" {
		req.Header.Set("Authorization", "Bearer "+a.token)
	}
	if a.session != nil {
		a.session.authorize(req)
	}
	if a.project != "" {
		req.Header.Set(projectHeader, a.project)
	}
}

// authorized gives r the credential that it needs, and runs send.
func (c *Client) authorized(ctx context.Context, r *request, send func() error) error {
	if err := c.checkWriteAllowed(ctx, r); err != nil {
		return err
	}
	switch r.credential {
	case noCredential:
		return send()
	case keyOrLogin, keyOnly:
		if c.HasAPIKey() || r.credential == keyOnly {
			return c.sendWithKey(ctx, r, send)
		}
	case keyManager:
		generation, err := c.Generation(ctx)
		if err != nil {
			return err
		}
		if generation == Older {
			return c.sendWithKey(ctx, r, send)
		}
	case loginCookie:
	}

	if !c.HasLogin() {
		return ErrNoLogin
	}
	// The model catalog is the one project route that also answers without a project.
	if r.credential != loginCookie && (r.operation != "listModels" || c.knownOwner() != "") {
		var err error
		if r.project, err = c.ProjectID(ctx); err != nil {
			return err
		}
	}
	return c.sendSignedIn(ctx, r, send)
}

func (c *Client) sendWithKey(ctx context.Context, r *request, send func() error) error {
	r.project = c.projectID
	if c.HasAPIKey() {
		r.token = c.apiKey
		return send()
	}
	source, ok := ctx.Value(keySourceKey{}).(KeySource)
	if !ok {
		return ErrNoAPIKey
	}
	for refused := ""; ; refused = r.token {
		var err error
		if r.token, err = source(ctx, refused); err != nil {
			return prerequisiteError("making a temporary API key", err)
		}
		if err = send(); refused != "" || !hasStatus(err, http.StatusUnauthorized) || IsOutcomeUnknown(err) {
			return err
		}
	}
}

// IsForbidden reports whether Envai itself answered 403.
func IsForbidden(err error) bool {
	e, ok := errors.AsType[*APIError](err)
	return ok && e.Status == http.StatusForbidden && e.is("access_denied")
}
