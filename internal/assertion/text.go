package assertion

import (
	"cmp"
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

// withoutFinalBreak removes the line break that a YAML block or a heredoc adds to a value. An
// answer seldom has one there, so a negated assertion that kept it could hardly fail.
func withoutFinalBreak(text string) string { return cmp.Or(strings.TrimRight(text, "\r\n"), text) }

// textAssertion tests the answer against texts. Its negation ignores their final line breaks.
func textAssertion(texts []string, check func(answer string, texts []string) (holds bool, finding string)) Assertion {
	testFor := func(texts []string) test {
		return func(_ context.Context, turn Turn) (bool, string, error) {
			holds, finding := check(turn.Answer, texts)
			return holds, finding, nil
		}
	}
	trimmed := make([]string, len(texts))
	for i, text := range texts {
		trimmed[i] = withoutFinalBreak(text)
	}
	return Assertion{test: testFor(texts), opposite: testFor(trimmed)}
}

// Equals holds when the answer is exactly text.
func Equals(text string) Assertion {
	return textAssertion([]string{text}, func(answer string, texts []string) (bool, string) {
		holds := normalize(answer) == normalize(texts[0]) || normalize(answer) == normalize(text)
		return holds, choose(holds, "the answer is ", "the answer is not ") + quote(texts...)
	})
}

// StartsWith holds when the answer begins with text.
func StartsWith(text string) Assertion {
	return textAssertion([]string{text}, func(answer string, texts []string) (bool, string) {
		holds := strings.HasPrefix(normalize(answer), normalize(texts[0]))
		return holds, choose(holds, "the answer starts with ", "the answer does not start with ") + quote(texts...)
	})
}

// Contains holds when the answer contains text.
func Contains(text string) Assertion { return containsAll(normalize, []string{text}) }

func containsAll(prepare func(string) string, texts []string) Assertion {
	return textAssertion(texts, func(answer string, texts []string) (bool, string) {
		found, missing := search(prepare, answer, texts)
		if len(missing) > 0 {
			return false, "the answer does not contain " + quote(missing...)
		}
		return true, "the answer contains " + quote(found...)
	})
}

func containsAny(prepare func(string) string, texts []string) Assertion {
	return textAssertion(texts, func(answer string, texts []string) (bool, string) {
		found, missing := search(prepare, answer, texts)
		if len(found) == 0 {
			return false, "the answer contains none of " + quote(missing...)
		}
		return true, "the answer contains " + quote(found...)
	})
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
