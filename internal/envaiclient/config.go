package envaiclient

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
)

// Defaults for [Config].
const (
	DefaultTimeout               = 60 * time.Second
	DefaultMaxRetries            = 4
	DefaultMaxConcurrentRequests = 128
)

const apiPrefix = "/api/v1"

// Config says where the server is and how to call it.
type Config struct {
	// BaseURL is the server's origin, with or without /api/v1.
	BaseURL   string
	APIKey    string
	ProjectID string
	// Email and Password are a user login. It is used for calls that an API key may not make, and in
	// every project that APIKey does not belong to.
	Email    string
	Password string
	// AllowHTTP permits plain HTTP to hosts other than loopback.
	AllowHTTP bool
	// Timeout limits one attempt. For an upload or a download, it limits the time without progress.
	// Zero means DefaultTimeout.
	Timeout time.Duration
	// MaxRetries is how often a failed attempt is repeated. Zero means never.
	MaxRetries int
	// MaxConcurrentRequests bounds the requests in flight, for all projects
	// together. Zero means DefaultMaxConcurrentRequests.
	MaxConcurrentRequests int
	// CACertPEM holds certificates to trust besides the system's.
	CACertPEM string
	// Headers go with every request to the origin, and to no other host.
	Headers map[string]string
	// JWKSURL replaces the origin's /.well-known/jwks.json.
	JWKSURL   string
	UserAgent string
	// ReportOnly refuses every write, except to sign in and out.
	ReportOnly bool
	// Log, if set, is called once for each request sent.
	Log func(ctx context.Context, msg string, fields map[string]any)
}

// ConfigError describes an invalid field of [Config]. It never contains a secret.
type ConfigError struct {
	// Field is the name of the provider's argument, such as "base_url".
	Field   string
	Problem string
}

func (e *ConfigError) Error() string { return e.Field + " " + e.Problem }

func (c Config) origin() (*url.URL, error) {
	base, err := c.parseURL("base_url", c.BaseURL)
	if err != nil {
		return nil, err
	}
	// With a mistyped path the server would answer not_found for every object, and the provider would
	// conclude that they were all deleted.
	if path := strings.TrimRight(base.Path, "/"); (path != "" && path != apiPrefix) || base.RawQuery != "" || base.Fragment != "" {
		return nil, &ConfigError{"base_url", "must be an origin, with nothing after the host but an optional " + apiPrefix}
	}
	return &url.URL{Scheme: base.Scheme, Host: base.Host}, nil
}

func (c Config) jwksURL(origin *url.URL) (*url.URL, error) {
	if c.JWKSURL == "" {
		return origin.ResolveReference(&url.URL{Path: "/.well-known/jwks.json"}), nil
	}
	return c.parseURL("jwks_url", c.JWKSURL)
}

func (c Config) parseURL(field, raw string) (*url.URL, error) {
	u, err := url.Parse(raw)
	switch {
	case err != nil, u.Hostname() == "", u.Scheme != "https" && u.Scheme != "http":
		return nil, &ConfigError{field, "must be a URL that starts with https://, such as https://envai.example.com"}
	case u.User != nil:
		return nil, &ConfigError{field, "must not hold a user name or password"}
	case u.Scheme == "http" && !c.AllowHTTP && !isLoopback(u.Hostname()):
		return nil, &ConfigError{field, "uses plain HTTP, which anyone on the network can read and change: use https, or set allow_http"}
	}
	return u, nil
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

func (c Config) checkCredentials(key tokenClaims) error {
	switch {
	case (c.Email == "") != (c.Password == ""):
		return &ConfigError{"login", "needs both an email and a password"}
	case c.APIKey == "" && c.Email == "":
		return &ConfigError{"api_key", "is missing: set it or ENVAI_API_KEY, or set login"}
	case !isVisibleASCII(c.APIKey):
		return &ConfigError{"api_key", "contains a space, a line break or another character that is not valid in a key"}
	case c.ProjectID == "" || c.ProjectID == key.Owner:
		return nil
	case generationOf(c.ProjectID) != Current || !isVisibleASCII(c.ProjectID):
		return &ConfigError{"project_id", "must be a project's id, which starts with prj_"}
	case generationOf(key.Owner) == Older:
		return &ConfigError{"project_id", "cannot be used: api_key is from the older API (without projects)"}
	case key.Owner != "":
		return &ConfigError{"project_id", fmt.Sprintf("is %q, but api_key belongs to %q", c.ProjectID, key.Owner)}
	}
	return nil
}

func trimFileText(s string) string { return strings.Trim(s, "\ufeff \t\r\n") }

func isVisibleASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r < '!' || r > '~' })
}

// ownHeaders are set by the client or by net/http, or change how they behave.
var ownHeaders = []string{
	"Accept", "Accept-Encoding", "Authorization", "Connection", "Content-Length", "Content-Type",
	"Cookie", "Host", "Idempotency-Key", "Transfer-Encoding", "User-Agent", "X-Envai-Extensions",
	"X-Idempotency-Key", csrfHeader, projectHeader, versionHeader,
}

func isOwnHeader(name string) bool {
	return slices.Contains(ownHeaders, http.CanonicalHeaderKey(name))
}

func (c Config) checkHeaders() error {
	for _, name := range slices.Sorted(maps.Keys(c.Headers)) {
		switch {
		case !httpguts.ValidHeaderFieldName(name):
			return &ConfigError{"headers", "has a key that is not a valid HTTP header name"}
		case isOwnHeader(name):
			return &ConfigError{"headers", fmt.Sprintf("cannot set %s, which the provider manages", name)}
		case !httpguts.ValidHeaderFieldValue(c.Headers[name]):
			return &ConfigError{"headers", fmt.Sprintf("has a line break or control character in the value of %s", name)}
		}
	}
	return nil
}

func (c Config) checkLimits() error {
	switch {
	case c.Timeout < 0:
		return &ConfigError{"request_timeout", "must be positive"}
	case c.MaxRetries < 0:
		return &ConfigError{"max_retries", "must not be negative"}
	case c.MaxConcurrentRequests < 0:
		return &ConfigError{"max_concurrent_requests", "must be at least 1"}
	}
	return nil
}

func (c Config) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if c.CACertPEM == "" {
		return config, nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM([]byte(c.CACertPEM)) {
		return nil, &ConfigError{"ca_cert_pem", "holds no PEM certificate"}
	}
	config.RootCAs = roots
	return config, nil
}
