// Package envaiclient calls the Envai Teams HTTP API, both the current one and
// the older one (without projects). It knows nothing of Terraform.
//
// Reads are retried. A write is sent again only when it certainly did not run
// or an idempotency key makes that safe; otherwise its error satisfies
// [IsOutcomeUnknown]. Redirects and URLs in responses are never followed, and
// no error or log line holds a credential.
//
// In the Fields structs that creates and updates take, a nil field is left
// out, and a pointer to "" clears a field that the API lets be null.
package envaiclient

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"
)

// Client works in one project, or in none if it has only a login. It is safe
// for concurrent use.
type Client struct {
	*connection

	// projectID is empty if the project is known only from the API key.
	projectID string
	// apiKey is empty if the project is reached through the login.
	apiKey   string
	identity identity
}

// connection is what the clients of all projects share.
type connection struct {
	config    Config
	origin    *url.URL
	jwksURL   *url.URL
	transport *http.Transport

	secrets       secrets
	limiter       *limiter
	breaker       *breaker
	cleanups      sync.Map // a set of *Cleanup
	login         login
	interruptedAt atomic.Pointer[time.Time]
	features      atomic.Pointer[[]string]
}

// New checks config and returns a client, without sending anything. A bad
// field gives a [*ConfigError].
func New(config Config) (*Client, error) {
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	config.MaxConcurrentRequests = cmp.Or(config.MaxConcurrentRequests, DefaultMaxConcurrentRequests)
	// Both values may come from file(), with a byte order mark or a final newline.
	config.APIKey, config.CACertPEM = trimFileText(config.APIKey), trimFileText(config.CACertPEM)
	c := &Client{connection: &connection{config: config}, projectID: config.ProjectID, apiKey: config.APIKey}
	c.identity.tokenClaims = readTokenClaims(config.APIKey)

	var err error
	if c.origin, err = config.origin(); err != nil {
		return nil, err
	}
	if c.jwksURL, err = config.jwksURL(c.origin); err != nil {
		return nil, err
	}
	if generationOf(c.projectID) != Current {
		c.projectID = "" // The older API takes no project header.
	}
	if err = cmp.Or(config.checkCredentials(c.identity.tokenClaims), config.checkHeaders(), config.checkLimits()); err != nil {
		return nil, err
	}
	c.limiter, c.breaker = newLimiter(config.MaxConcurrentRequests), newBreaker(config.MaxRetries)
	tlsConfig, err := config.tlsConfig()
	if err != nil {
		return nil, err
	}
	c.transport = &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		TLSClientConfig:     tlsConfig,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: config.MaxConcurrentRequests,
		// Below common server limits: a write on a connection that the server
		// is closing has an unknown outcome.
		IdleConnTimeout:        30 * time.Second,
		MaxResponseHeaderBytes: 1 << 20,
	}

	c.secrets.add(config.APIKey, config.Password)
	c.secrets.addParts(config.APIKey)
	c.secrets.addHeaders(config.Headers)
	return c, nil
}

// MaxConcurrentRequests is the most requests that the client has in flight. A
// caller with many requests to make gains nothing from more goroutines.
func (c *Client) MaxConcurrentRequests() int { return c.config.MaxConcurrentRequests }

// Close runs the clean-ups that are left, signs out if the client has signed
// in, and drops idle connections. It stops when ctx ends.
func (c *Client) Close(ctx context.Context) error {
	defer c.transport.CloseIdleConnections()
	return errors.Join(c.RunCleanups(ctx), c.signOut(asCleanup(ctx)))
}
