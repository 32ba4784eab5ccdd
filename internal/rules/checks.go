package rules

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Check tests one argument. Its error says what is wrong and what to do.
type Check = func(string) error

// NotBlank refuses text that is empty after the server has trimmed it.
func NotBlank(text string) error {
	if CleanText(text) == "" {
		return errors.New("it is empty or only white space; give it some text")
	}
	return nil
}

// Trimmed refuses a name with surrounding white space, which the server may remove.
func Trimmed(text string) error {
	if text != CleanText(text) {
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

// MaxTextLength is MaxLength for text that is cleaned before it is sent.
func MaxTextLength(limit int) Check {
	return func(text string) error { return MaxLength(limit)(CleanText(text)) }
}

// PromptSize refuses a system prompt that is too large to be read back.
func PromptSize(prompt string) error {
	if len(prompt) > MaxPromptBytes {
		return fmt.Errorf("it has %d bytes and the limit is %d; move reference material to an envai_wiki_source", len(prompt), MaxPromptBytes)
	}
	return nil
}

// ToolNameShape describes the pattern ToolName in words.
const ToolNameShape = "a lower-case letter, then up to 254 lower-case letters, digits and underscores"

// NewToolName accepts a name that a client tool can be given.
func NewToolName(name string) error { return Name(ToolName, ToolNameShape, ReservedToolNames)(name) }

// Name checks a name against a pattern and a list of reserved names. The
// shape describes the pattern in words.
func Name(pattern *regexp.Regexp, shape string, reserved []string) Check {
	return func(name string) error {
		if !pattern.MatchString(name) {
			return fmt.Errorf("%.80q is not a valid name: use %s", name, shape)
		}
		if slices.Contains(reserved, name) {
			return fmt.Errorf("%q is reserved for Envai's own use; choose another name", name)
		}
		return nil
	}
}
