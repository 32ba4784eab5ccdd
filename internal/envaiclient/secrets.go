package envaiclient

import (
	"encoding/base64"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/rules"
)

const (
	redacted     = "[redacted]"
	maxTextRunes = 500
	// minPartLength keeps a short value such as "1" from being redacted in every message.
	minPartLength = 8
	// maxCookies is well above the number of requests that are under way at once.
	maxCookies = 256
)

var (
	anyAPIKey  = regexp.MustCompile(`envai_sk_[\w.-]+`)
	authScheme = regexp.MustCompile(`(?i)^(basic|bearer|token) `)
)

// secrets holds what must not be printed, even when a server echoes it.
type secrets struct {
	mu     sync.RWMutex
	values []string // longest first, so that a secret is redacted before its parts
	// cookies are the latest ones, oldest first. A server may set a new one with every reply.
	cookies []string
}

func (s *secrets) add(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if value != "" && !slices.Contains(s.values, value) {
			s.values = append(s.values, value)
		}
	}
	slices.SortStableFunc(s.values, func(a, b string) int { return len(b) - len(a) })
}

// addParts adds a value and its pieces: a JWT's sections, the token after "Basic".
func (s *secrets) addParts(value string) {
	parts := strings.FieldsFunc(value, func(r rune) bool { return r == ' ' || r == '.' })
	s.add(slices.DeleteFunc(append(parts, value), func(part string) bool {
		return len(part) < minPartLength || isJWTHeader(part)
	})...)
}

// isJWTHeader reports whether part is the first section of a JWT. It is no
// secret, and unrelated tokens have the same one.
func isJWTHeader(part string) bool {
	var header struct{ Alg string }
	text, err := base64.RawURLEncoding.DecodeString(part)
	return err == nil && json.Unmarshal(text, &header) == nil && header.Alg != ""
}

// addHeaders adds the headers that hold a credential. Masking a value such as
// "production" would garble answers and withhold variables from tool commands.
func (s *secrets) addHeaders(headers map[string]string) {
	for name, value := range headers {
		if rules.NamesCredential(name) || authScheme.MatchString(value) {
			s.addParts(value)
		}
	}
}

func (s *secrets) addCookie(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(value) >= minPartLength && !slices.Contains(s.cookies, value) {
		s.cookies = append(s.cookies[max(0, len(s.cookies)+1-maxCookies):], value)
	}
}

func (s *secrets) redact(text string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, value := range slices.Concat(s.cookies, s.values) {
		text = strings.ReplaceAll(text, value, redacted)
	}
	return anyAPIKey.ReplaceAllLiteralString(text, redacted)
}

// clean turns text from a server into one short line, without secrets or control characters.
func (s *secrets) clean(text string) string {
	// Cleaning can change a secret, or join the halves of one.
	return plaintext.Line(s.redact(plaintext.Clean(s.redact(text))), maxTextRunes)
}

// Redact masks every credential that the client knows of in text.
func (c *Client) Redact(text string) string { return c.secrets.redact(text) }

// Printable makes text from a reply fit for a terminal or a diagnostic, as the
// client does for its own errors.
func (c *Client) Printable(text string) string { return c.secrets.clean(text) }
