package envaiclient

import (
	"context"
	"errors"
	"net/http"
	"net/http/cookiejar"
	"sync"
	"sync/atomic"
	"time"
)

const (
	statusCSRFMismatch = 419
	// maxUnusableSessions stops the client from signing in once for each call
	// when the server refuses every session, as behind a proxy that drops cookies.
	maxUnusableSessions = 2
)

// ErrNoLogin is the error of a call that only a signed-in person can make,
// when the client has no login.
var ErrNoLogin = errors.New("the server allows this only to a signed-in person, not to an API key: " +
	"set login in the provider block, or ENVAI_EMAIL and ENVAI_PASSWORD")

// HasLogin reports whether the client can sign in as a person.
func (c *Client) HasLogin() bool { return c.config.Email != "" }

// login is a person's sign-in, which the clients of all projects share.
type login struct {
	mu      sync.Mutex // held while signing in or out
	session *cookieSession
	// unusable counts the latest sessions that ended before any call succeeded.
	unusable int

	failure  error
	failedAt time.Time
	// refused is set when the server rejected the sign-in. It is not tried
	// again, because repeating a wrong password can lock the account.
	refused bool
}

// cookieSession is one sign-in. Calls on it run in parallel.
type cookieSession struct {
	cookies *cookiejar.Jar
	worked  atomic.Bool

	renewing sync.Mutex // held while the CSRF token is fetched
	csrf     atomic.Pointer[string]
}

func (s *cookieSession) authorize(req *http.Request) {
	for _, cookie := range s.cookies.Cookies(req.URL) {
		req.AddCookie(cookie)
	}
	if csrf := s.csrf.Load(); csrf != nil && req.Method != http.MethodGet {
		req.Header.Set(csrfHeader, *csrf)
	}
}

// sendSignedIn runs send with r in the person's session. If the session has
// expired it signs in again and repeats r, which the server has not run.
func (c *Client) sendSignedIn(ctx context.Context, r *request, send func() error) error {
	var expired *cookieSession
	for {
		session, err := c.currentSession(ctx, expired)
		if err != nil {
			return err
		}
		r.session = session
		err = c.withCSRF(ctx, session, send)
		if !hasStatus(err, http.StatusUnauthorized) && !hasStatus(err, statusCSRFMismatch) {
			session.worked.Store(true)
			return err
		}
		if expired != nil || IsOutcomeUnknown(err) {
			return err
		}
		expired = session
	}
}

// currentSession returns the session, and signs in if there is none or if it
// is the expired one. Calls that wait for one sign-in share its result.
func (c *Client) currentSession(ctx context.Context, expired *cookieSession) (*cookieSession, error) {
	asked := time.Now()
	l := &c.login
	l.mu.Lock()
	defer l.mu.Unlock()
	if expired != nil && l.session == expired {
		if l.unusable++; expired.worked.Load() {
			l.unusable = 0
		}
		if l.unusable < maxUnusableSessions {
			l.session = nil
		}
	}
	if l.session != nil {
		return l.session, nil
	}
	if l.refused || l.failedAt.After(asked) {
		return nil, l.failure
	}

	session, err := c.signIn(ctx)
	if err == nil {
		l.session = session
		return session, nil
	}
	failure := prerequisiteError("signing in with login", err)
	if ctx.Err() == nil {
		l.failure, l.failedAt, l.refused = failure, time.Now(), isRefusedSignIn(err)
	}
	return nil, failure
}

func isRefusedSignIn(err error) bool {
	e, ok := errors.AsType[*APIError](err)
	return ok && e.Status/100 == 4 && !e.transient && e.Status != statusCSRFMismatch
}

// withCSRF runs send, and once more with a new token if the server refused the old one.
func (c *Client) withCSRF(ctx context.Context, session *cookieSession, send func() error) error {
	used := session.csrf.Load()
	if err := send(); !hasStatus(err, statusCSRFMismatch) || IsOutcomeUnknown(err) {
		return err
	}
	if err := c.renewCSRF(ctx, session, used); err != nil {
		return prerequisiteError("renewing the CSRF token", err)
	}
	return send()
}

type csrfToken struct {
	Token string `json:"csrf_token"`
}

func (t csrfToken) hasRequiredFields() bool { return t.Token != "" && isVisibleASCII(t.Token) }

// renewCSRF replaces the stale token, unless another call already has.
func (c *Client) renewCSRF(ctx context.Context, session *cookieSession, stale *string) error {
	session.renewing.Lock()
	defer session.renewing.Unlock()
	if session.csrf.Load() != stale {
		return nil
	}
	csrf, err := callForObject[csrfToken](ctx, c, c.call("getCsrfToken", "GET /auth/csrf").inSession(session))
	if err != nil {
		return err
	}
	c.secrets.addParts(csrf.Token)
	session.csrf.Store(&csrf.Token)
	return nil
}

// inSession sends r with the session's cookies. It is for the steps of signing in and out, which
// must not start another sign-in.
func (r *request) inSession(session *cookieSession) *request {
	r.session = session
	return r.as(noCredential)
}

type signedInUser struct {
	ID string `json:"id"`
}

func (u signedInUser) hasRequiredFields() bool { return u.ID != "" }

func (c *Client) signIn(ctx context.Context) (*cookieSession, error) {
	cookies, err := cookiejar.New(nil)
	if err != nil {
		return nil, err
	}
	session := &cookieSession{cookies: cookies}
	if err := c.renewCSRF(ctx, session, nil); err != nil {
		return nil, err
	}
	r := c.call("login", "POST /auth/login").inSession(session).
		json(map[string]string{"email": c.config.Email, "password": c.config.Password})
	r.repeatable = true // At worst, a session that nobody uses is left to expire.
	send := func() error {
		_, err := callForObject[signedInUser](ctx, c, r)
		return err
	}
	// A sign-in whose reply was lost may have used up the token.
	if err = send(); hasStatus(err, statusCSRFMismatch) {
		if err = c.renewCSRF(ctx, session, session.csrf.Load()); err == nil {
			err = send()
		}
	}
	if err != nil {
		return nil, err
	}
	return session, c.renewCSRF(ctx, session, session.csrf.Load()) // Signing in replaces the token.
}

func (c *Client) signOut(ctx context.Context) error {
	c.login.mu.Lock()
	defer c.login.mu.Unlock()
	session := c.login.session
	if session == nil {
		return nil
	}
	c.login.session = nil
	return c.withCSRF(ctx, session, func() error {
		return c.noContent(ctx, c.call("logout", "DELETE /auth/session").inSession(session))
	})
}
