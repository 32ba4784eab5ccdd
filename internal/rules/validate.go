package rules

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// MaxPatternTime bounds one match of a pattern in JavaScript's syntax, whose engine backtracks.
const MaxPatternTime = time.Second

const validationTimeLimit = 10 * time.Second

// ErrUnchecked means that it is not known whether a value fits a schema. Its text continues a
// sentence that starts with the value's name.
var ErrUnchecked = errors.New("could not be checked against the schema")

// ValidateJSON checks a decoded value against a schema from [CompileSchema]. It returns
// [ErrUnchecked] as soon as a pattern times out, the whole check takes too long, or ctx ends.
func ValidateJSON(ctx context.Context, schema *jsonschema.Schema, value any) error {
	ctx, cancel := context.WithTimeoutCause(ctx, validationTimeLimit, fmt.Errorf("it took more than %s", validationTimeLimit))
	defer cancel()

	// The library takes no context, so a check that is given up finishes in the background.
	verdict := make(chan error, 1)
	go func() {
		defer func() {
			if reason := recover(); reason != nil {
				verdict <- fmt.Errorf("%w: %v", ErrUnchecked, reason)
			}
		}()
		verdict <- schema.Validate(value)
	}()
	select {
	case err := <-verdict:
		return err
	case <-ctx.Done():
		return fmt.Errorf("%w: %w", ErrUnchecked, context.Cause(ctx))
	}
}

// ecmaScriptPattern gives "pattern" the dialect that JSON Schema prescribes;
// Go's own would refuse look-arounds that the server takes.
type ecmaScriptPattern struct{ *regexp2.Regexp }

func compileECMAScript(pattern string) (jsonschema.Regexp, error) {
	compiled, err := CompileJavaScriptPattern(pattern)
	return ecmaScriptPattern{compiled}, err
}

// CompileJavaScriptPattern compiles a regular expression in JavaScript's syntax. A match that
// takes longer than MaxPatternTime returns an error.
func CompileJavaScriptPattern(pattern string) (*regexp2.Regexp, error) {
	compiled, err := regexp2.Compile(pattern, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil && !strings.Contains(strings.ToLower(pattern), `\p{`) {
		// Unicode mode refuses needless escapes such as \_, which people often write.
		compiled, err = regexp2.Compile(pattern, regexp2.ECMAScript)
	}
	if err != nil {
		return nil, err
	}
	compiled.MatchTimeout = MaxPatternTime
	return compiled, nil
}

// MatchString panics on a timeout, and ValidateJSON recovers. The library's interface has no error
// result, and neither answer is safe: inside "not", returning false would accept the value.
func (p ecmaScriptPattern) MatchString(text string) bool {
	matched, err := p.Regexp.MatchString(text)
	if err != nil {
		panic(fmt.Sprintf("the pattern %.80q took more than %s", p.String(), MaxPatternTime))
	}
	return matched
}
