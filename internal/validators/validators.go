// Package validators puts the API's rules on attributes, so that a mistake is
// named by `terraform validate`, without a server.
package validators

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/values"
)

// A Check is a validator made from a function, which sees only known values.
// Its error says what is wrong and what to do.
type Check func(string) error

// Of lists checks for an attribute's Validators.
func Of(checks ...Check) []validator.String {
	validators := make([]validator.String, len(checks))
	for i, check := range checks {
		validators[i] = check
	}
	return validators
}

// Description implements validator.Describer.
func (Check) Description(context.Context) string {
	return "value must be one that the Envai API accepts"
}

// MarkdownDescription implements validator.Describer.
func (c Check) MarkdownDescription(ctx context.Context) string { return c.Description(ctx) }

// ValidateString implements validator.String.
func (c Check) ValidateString(ctx context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if !values.IsKnown(req.ConfigValue) {
		return
	}
	err := c(req.ConfigValue.ValueString())
	if warning, ok := errors.AsType[warningError](err); ok {
		resp.Diagnostics.AddAttributeWarning(req.Path, warning.summary, warning.detail)
	} else if wrongID, ok := errors.AsType[wrongIDError](err); ok && !hasConfiguredProvider(ctx) {
		if !wrongID.looksMocked {
			resp.Diagnostics.AddAttributeWarning(req.Path, "Invalid "+req.Path.String(), err.Error()+". Only a mocked provider accepts it.")
		}
	} else if err != nil {
		resp.Diagnostics.AddAttributeError(req.Path, "Invalid "+req.Path.String(), err.Error())
	}
}

// warningError is what a Check returns for a value that it doubts but accepts.
type warningError struct{ summary, detail string }

func (e warningError) Error() string { return e.detail }

// NotBlank refuses text of which the server would keep nothing.
func NotBlank(text string) error {
	if rules.CleanText(text) == "" {
		return errors.New("it is empty or only white space; give it some text")
	}
	return nil
}

// Trimmed refuses a name that the server might keep under another spelling.
func Trimmed(text string) error {
	if text != rules.CleanText(text) {
		return fmt.Errorf("%q begins or ends with white space, which the server may drop; remove it", text)
	}
	return nil
}

// NoNUL refuses the one character that the server's database cannot hold.
func NoNUL(text string) error {
	if strings.ContainsRune(text, 0) {
		return errors.New("it has a NUL character; remove it, or save the file as UTF-8")
	}
	return nil
}

// MaxLength counts characters, as the server does.
func MaxLength(limit int) Check {
	return func(text string) error {
		if length := utf8.RuneCountInString(text); length > limit {
			return fmt.Errorf("it has %d characters; shorten it to %d", length, limit)
		}
		return nil
	}
}

// MaxTextLength is MaxLength for text that is sent clean.
func MaxTextLength(limit int) Check {
	return func(text string) error { return MaxLength(limit)(rules.CleanText(text)) }
}

// PromptSize holds a system prompt to what can be read back.
func PromptSize(prompt string) error {
	if len(prompt) > rules.MaxPromptBytes {
		return fmt.Errorf("it has %d bytes and the limit is %d; move reference material to an envai_wiki_source", len(prompt), rules.MaxPromptBytes)
	}
	return nil
}

// Name checks a name against its pattern, described by shape, and the reserved ones.
func Name(pattern *regexp.Regexp, shape string, reserved []string) Check {
	return func(name string) error {
		if !pattern.MatchString(name) {
			return fmt.Errorf("%.80q will not do: use %s", name, shape)
		}
		if slices.Contains(reserved, name) {
			return fmt.Errorf("%q is reserved for Envai's own use; choose another name", name)
		}
		return nil
	}
}

// ObjectName is the rule for the name of a workspace, agent, team or key.
func ObjectName() []validator.String { return Of(NotBlank, MaxTextLength(rules.MaxNameLength)) }

// KeyScopes is the rule for an API key's scopes.
func KeyScopes() []validator.Set {
	return []validator.Set{
		setvalidator.SizeAtLeast(1),
		setvalidator.NoNullValues(),
		setvalidator.ValueStringsAre(stringvalidator.OneOf(rules.KeyScopes...)),
	}
}
