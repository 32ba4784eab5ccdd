package assertion

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"terraform-provider-envai/internal/rules"
)

// MaxPatternBytes limits a suite's regular expression, which takes far more memory than its text.
const MaxPatternBytes = 16 << 10

var (
	// contextCheck finds the parts of a pattern, other than ^ and $, that depend on the text around a match.
	contextCheck = regexp.MustCompile(`\\[bBAzZ]|\(\?<?[=!]`)
	// javaScriptLiteral matches a pattern that is written as in JavaScript code.
	javaScriptLiteral = regexp.MustCompile(`^/.+/[gimsu]*$`)
	// posixClass matches a class such as [:digit:] inside brackets, which Terraform has and JavaScript lacks.
	posixClass = regexp.MustCompile(`\[[^\]]*(\[:\^?[a-z]+:\])`)
	// surrogate matches the escape of one half of a character in UTF-16.
	surrogate = regexp.MustCompile(`\\u[dD][89a-fA-F][[:xdigit:]]{2}`)
)

// Matches holds when a pattern in Go's syntax, which is also Terraform's, matches the answer.
func Matches(source string) (Assertion, error) {
	pattern, err := regexp.Compile(source)
	if err != nil {
		return Assertion{}, err
	}
	made, err := matches(source, func(answer string) (bool, error) { return pattern.MatchString(answer), nil })
	if err != nil {
		return Assertion{}, fmt.Errorf("it %w", err)
	}
	return made, nil
}

// matchesJavaScript is Matches for the syntax that promptfoo's suites use. Some common mistakes give
// a valid pattern that never matches, so that not-regex would always pass. They are refused.
func matchesJavaScript(source string) (Assertion, error) {
	switch {
	case len(source) > MaxPatternBytes:
		return Assertion{}, fmt.Errorf("has %d bytes, and the limit is %d", len(source), MaxPatternBytes)
	case strings.Contains(source, "\b"):
		return Assertion{}, errors.New(`has a backspace, which is what \b means between double quotes; for a word boundary, write \\b there`)
	case javaScriptLiteral.MatchString(source):
		return Assertion{}, errors.New(`is between slashes, which would be part of the pattern; leave them out, ` +
			`and start with (?i) to ignore case. To match a slash, write \/`)
	case posixClass.MatchString(source):
		return Assertion{}, fmt.Errorf(`has the class %s, which JavaScript does not know; use a range such as [0-9], or \d, \s or \w`,
			posixClass.FindStringSubmatch(source)[1])
	case surrogate.MatchString(source):
		return Assertion{}, errors.New(`has half of a surrogate pair, but whole characters are matched; write the character, or an escape such as \u{1F600}`)
	}
	pattern, err := rules.CompileJavaScriptPattern(normalize(source))
	if err != nil {
		return Assertion{}, fmt.Errorf("is not a valid regular expression: %s", shorten(strings.TrimPrefix(err.Error(), "error parsing regexp: ")))
	}
	return matches(source, pattern.MatchString)
}

func matches(source string, match func(string) (bool, error)) (Assertion, error) {
	// A pattern that matches the empty text also matches at the start or the end of any other,
	// unless it is tied to both or looks at what is around it.
	tiedToBothEnds := strings.Contains(source, "^") && strings.Contains(source, "$")
	if matchesEmpty, _ := match(""); matchesEmpty && !tiedToBothEnds && !contextCheck.MatchString(source) {
		return Assertion{}, errors.New("matches every answer, so it checks nothing")
	}
	return Assertion{test: func(_ context.Context, turn Turn) (bool, string, error) {
		holds, err := match(normalize(turn.Answer))
		if err != nil { // its text would repeat the whole answer
			return false, "", fmt.Errorf("matching %#q took more than %s", shorten(source), rules.MaxPatternTime)
		}
		return holds, fmt.Sprintf("the answer %s %#q", choose(holds, "matches", "does not match"), shorten(source)), nil
	}}, nil
}
