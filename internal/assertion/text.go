package assertion

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"terraform-provider-envai/internal/rules"
)

// normalize removes the differences that a reader cannot see: the style of line endings, and
// whether an accent is a character of its own.
func normalize(text string) string { return norm.NFC.String(rules.UnifyLines(text)) }

func foldCase(text string) string { return normalize(cases.Fold().String(text)) }

// Equals holds when the answer is exactly text.
func Equals(text string) Assertion {
	return Assertion{test: func(_ context.Context, turn Turn) (bool, string, error) {
		holds := normalize(turn.Answer) == normalize(text)
		return holds, choose(holds, "the answer is ", "the answer is not ") + quote(text), nil
	}}
}

// StartsWith holds when the answer begins with text.
func StartsWith(text string) Assertion {
	return Assertion{test: func(_ context.Context, turn Turn) (bool, string, error) {
		holds := strings.HasPrefix(normalize(turn.Answer), normalize(text))
		return holds, choose(holds, "the answer starts with ", "the answer does not start with ") + quote(text), nil
	}}
}

// Contains holds when the answer contains text.
func Contains(text string) Assertion { return containsAll(normalize, []string{text}) }

func containsAll(prepare func(string) string, texts []string) Assertion {
	return Assertion{test: func(_ context.Context, turn Turn) (bool, string, error) {
		found, missing := search(prepare, turn.Answer, texts)
		if len(missing) > 0 {
			return false, "the answer does not contain " + quote(missing...), nil
		}
		return true, "the answer contains " + quote(found...), nil
	}}
}

func containsAny(prepare func(string) string, texts []string) Assertion {
	return Assertion{test: func(_ context.Context, turn Turn) (bool, string, error) {
		found, missing := search(prepare, turn.Answer, texts)
		if len(found) == 0 {
			return false, "the answer contains none of " + quote(missing...), nil
		}
		return true, "the answer contains " + quote(found...), nil
	}}
}

func search(prepare func(string) string, answer string, texts []string) (found, missing []string) {
	answer = prepare(answer)
	for _, text := range texts {
		if strings.Contains(answer, prepare(text)) {
			found = append(found, text)
		} else {
			missing = append(missing, text)
		}
	}
	return found, missing
}

// Matches holds when a pattern in Go's syntax, which is also Terraform's, matches the answer.
func Matches(pattern *regexp.Regexp) Assertion {
	return matches(pattern.String(), func(answer string) (bool, error) { return pattern.MatchString(answer), nil })
}

// positionCheck finds the parts of a pattern that depend on the text around a match. A pattern
// that has none of them, and matches the empty text, matches every text.
var positionCheck = regexp.MustCompile(`[$^]|\\[bBAzZ]|\(\?<?[=!]`)

// matchesJavaScript is Matches for the syntax that promptfoo's suites use.
func matchesJavaScript(source string) (Assertion, error) {
	pattern, err := rules.CompileJavaScriptPattern(normalize(source))
	if err != nil {
		return Assertion{}, fmt.Errorf("is not a valid regular expression: %s", shorten(strings.TrimPrefix(err.Error(), "error parsing regexp: ")))
	}
	if !positionCheck.MatchString(source) {
		if matchesEmpty, _ := pattern.MatchString(""); matchesEmpty {
			return Assertion{}, errors.New("matches every answer, so it checks nothing")
		}
	}
	return matches(source, pattern.MatchString), nil
}

func matches(source string, match func(string) (bool, error)) Assertion {
	return Assertion{test: func(_ context.Context, turn Turn) (bool, string, error) {
		holds, err := match(normalize(turn.Answer))
		if err != nil { // its text would repeat the whole answer
			return false, "", fmt.Errorf("matching %#q took more than %s", shorten(source), rules.MaxPatternTime)
		}
		return holds, fmt.Sprintf("the answer %s %#q", choose(holds, "matches", "does not match"), shorten(source)), nil
	}}
}
