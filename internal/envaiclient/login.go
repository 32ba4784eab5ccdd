package envaiclient

import (
	"context"
	"errors"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"sync"
)

const statusCSRFMismatch = 419

var errNoLogin = errors.New("this server lets only a signed-in person manage API keys: " +
	"set login in the provider block, or ENVAI_EMAIL and ENVAI_PASSWORD")

// login is a person's cookie session. Calls on it run one at a time, because
// any reply may replace the cookie or the CSRF token.
type login struct {
	mu       sync.Mutex
	signedIn bool
	// failure is kept so that a wrong password is tried once, not per resource.
	failure error
	cookies *cookiejar.Jar
	csrf    string
}

func (l *login) authorize(req *http.Request) {
	for _, cookie := range l.cookies.Cookies(req.URL) {
		req.AddCookie(cookie)
	}
	if l.csrf != "" && req.Method != http.MethodGet {
		req.Header.Set(csrfHeader, l.csrf)
	}
}

func (l *login) remember(from *url.URL, resp *http.Response) []*http.Cookie {
	cookies := resp.Cookies()
	l.cookies.SetCookies(from, cookies)
	return cookies
}

// asKeyManager runs send with the credential that may manage API keys.
func (c *Client) asKeyManager(ctx context.Context, send func(credential) error) error {
	generation, err := c.Generation(ctx)
	switch {
	case err != nil:
		return err
	case generation == Operations65:
		return send(bearerKey)
	case c.config.Email == "":
		return errNoLogin
	}
	if _, err := c.ProjectID(ctx); err != nil {
		return err
	}

	c.login.mu.Lock()
	defer c.login.mu.Unlock()
	if !c.login.signedIn && c.login.failure == nil {
		if err := c.signIn(ctx); err != nil {
			c.login.failure = prerequisiteError("signing in with login", err)
		}
	}
	if c.login.failure != nil {
		return c.login.failure
	}
	return c.withCSRF(ctx, func() error { return send(loginCookie) })
}

// withCSRF runs send, and once more with a fresh token if the server refused the old one.
func (c *Client) withCSRF(ctx context.Context, send func() error) error {
	if err := send(); !hasStatus(err, statusCSRFMismatch) {
		return err
	}
	if err := c.refreshCSRF(ctx); err != nil {
		return prerequisiteError("renewing the CSRF token", err)
	}
	return send()
}

type csrfToken struct {
	Token string `json:"csrf_token"`
}

func (t csrfToken) complete() bool { return t.Token != "" && isVisibleASCII(t.Token) }

func (c *Client) refreshCSRF(ctx context.Context) error {
	csrf, err := one[csrfToken](ctx, c, c.call("getCsrfToken", "GET /auth/csrf").as(loginCookie))
	if err != nil {
		return err
	}
	c.secrets.addParts(csrf.Token)
	c.login.csrf = csrf.Token
	return nil
}

type person struct {
	ID string `json:"id"`
}

func (p person) complete() bool { return p.ID != "" }

func (c *Client) signIn(ctx context.Context) (err error) {
	if c.login.cookies, err = cookiejar.New(nil); err != nil {
		return err
	}
	if err := c.refreshCSRF(ctx); err != nil {
		return err
	}
	body := map[string]string{"email": c.config.Email, "password": c.config.Password}
	if err := c.withCSRF(ctx, func() error {
		_, err := one[person](ctx, c, c.call("login", "POST /auth/login").as(loginCookie).json(body))
		return err
	}); err != nil {
		return err
	}
	c.login.signedIn = true
	return c.refreshCSRF(ctx) // signing in replaces the token
}

func (c *Client) signOut(ctx context.Context) error {
	c.login.mu.Lock()
	defer c.login.mu.Unlock()
	if !c.login.signedIn {
		return nil
	}
	c.login.signedIn = false
	return c.withCSRF(ctx, func() error {
		return c.noContent(ctx, c.call("logout", "DELETE /auth/session").as(loginCookie))
	})
}
