package assertion

import (
	"context"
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
