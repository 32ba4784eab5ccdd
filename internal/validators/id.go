package validators

import (
	"context"
	"fmt"
	"regexp"
	"strings"
)

// IDOf checks that a value is the id of a resource type, not its name.
//
// With mock_provider, Terraform makes ids up and still has the real provider
// validate them, but never configures it. So a wrong id is an error only in a
// configured provider, which every real plan has. Before that it is a warning,
// unless it looks like one that Terraform or OpenTofu made up.
func IDOf(typeName string, pattern *regexp.Regexp) Check {
	return func(id string) error {
		if pattern.MatchString(id) {
			return nil
		}
		return wrongIDError{typeName: typeName, looksMocked: looksMocked(id)}
	}
}

type wrongIDError struct {
	typeName    string
	looksMocked bool
}

func (e wrongIDError) Error() string {
	return fmt.Sprintf("it is not the id of an %s; refer to one, as in %[1]s.example.id", e.typeName)
}

var alphanumeric = regexp.MustCompile(`^[0-9A-Za-z]+$`)

// looksMocked recognizes mocked ids. Terraform generates eight lower-case letters and digits,
// and OpenTofu generates a mix of upper case, lower case and digits.
func looksMocked(id string) bool {
	return alphanumeric.MatchString(id) && (len(id) == 8 || strings.ContainsFunc(id, func(r rune) bool { return r < 'a' }))
}

type configuredKey struct{}

// WithConfiguredProvider tells validators that the values are meant for a real server.
func WithConfiguredProvider(ctx context.Context) context.Context {
	return context.WithValue(ctx, configuredKey{}, true)
}

func hasConfiguredProvider(ctx context.Context) bool { return ctx.Value(configuredKey{}) != nil }
