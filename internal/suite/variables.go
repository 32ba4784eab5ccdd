package suite

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-envai/internal/document"
	"terraform-provider-envai/internal/rules"
)

var (
	placeholder = regexp.MustCompile(`\{\{([^{}]*)\}\}`)
	// assertionLike matches the names that people give to a column of assertions by mistake.
	assertionLike = regexp.MustCompile(`(?i)^[\W_]*(expec|assert)`)
)

type variable struct {
	value any
	at    Position
}

// scope holds the variables of one turn.
type scope struct {
	loader *loader
	at     Position
	// levels define the variables. A later level overrides an earlier one.
	levels []turnSpec
	// used gathers the names that the case refers to.
	used map[string]bool
	// ownLookups counts the uses of the last level's variables.
	ownLookups int
	// unsent has the last level's variables, if none of them is in the message.
	unsent map[string]variable
}

func (s *scope) lookup(name string) (value any, defined bool) {
	s.used[name] = true
	for i, level := range slices.Backward(s.levels) {
		if found, ok := level.vars[name]; ok {
			if i == len(s.levels)-1 {
				s.ownLookups++
			}
			return found.value, true
		}
	}
	return nil, false
}

// faultf records a fault, unless it may only follow from one that is already listed.
func (s *scope) faultf(at Position, format string, args ...any) {
	if !slices.ContainsFunc(s.levels, func(level turnSpec) bool { return level.broken }) {
		s.loader.faultf(at, format, args...)
	}
}

// message returns the filled template. Without one, it is the variable message, or the only variable.
func (s *scope) message() string {
	value, ok := any(nil), false
	if template := s.loader.template; template == nil {
		value, ok = s.messageVariable()
	} else if !template.broken {
		value, ok = s.fill(template.text, s.at, "in the template at "+template.at.String()+", ")
	}
	message := asText(value)
	if ok && rules.CleanText(message) == "" {
		s.faultf(s.at, "the message is empty")
	}
	if ok && s.ownLookups == 0 {
		s.unsent = s.levels[len(s.levels)-1].vars
	}
	return message
}

func (s *scope) messageVariable() (value any, ok bool) {
	if value, ok = s.lookup("message"); ok {
		return value, s.loader.spend(s.at, sizeOf(value))
	}
	names := map[string]bool{}
	for _, level := range s.levels {
		for name := range level.vars {
			if names[name] = true; len(names) > 1 {
				s.faultf(s.at, "there are several variables, and none is named message; rename one, or add a template under prompts")
				return nil, false
			}
		}
	}
	for name := range names {
		value, _ = s.lookup(name)
		return value, s.loader.spend(s.at, sizeOf(value))
	}
	s.faultf(s.at, "there is no message; set the variable message")
	return nil, false
}

// fill returns a copy of value with the variables filled in. The text of a variable is not
// searched for more variables.
func (s *scope) fill(value any, at Position, prefix string) (_ any, ok bool) {
	ok = s.loader.spend(at, sizeOf(value))
	resolve := func(match string) any {
		name := strings.TrimSpace(strings.Trim(match, "{}"))
		found, defined := s.lookup(name)
		if !defined {
			s.faultf(at, "%sthe variable %s is not defined", prefix, document.Quote(name))
		}
		if ok = ok && defined && s.loader.spend(at, sizeOf(found)); !ok {
			return nil
		}
		return found
	}
	if !ok {
		return nil, false
	}
	filled := mapTexts(value, func(text string) any {
		// A variable that stands alone keeps its type, so that a number can match a tool's argument.
		if match := placeholder.FindString(text); match == text && text != "" {
			return resolve(match)
		}
		return placeholder.ReplaceAllStringFunc(text, func(match string) string { return asText(resolve(match)) })
	})
	return filled, ok
}

func hasPlaceholder(value any) (found bool) {
	mapTexts(value, func(text string) any {
		found = found || placeholder.MatchString(text)
		return text
	})
	return found
}

// mapTexts returns a copy of a decoded value with each text, keys included, replaced.
func mapTexts(value any, replace func(string) any) any {
	switch value := value.(type) {
	case string:
		return replace(value)
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = mapTexts(item, replace)
		}
		return list
	case map[string]any:
		mapping := make(map[string]any, len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			mapping[asText(replace(key))] = mapTexts(value[key], replace)
		}
		return mapping
	}
	return value
}

// asText returns text as it is, and any other value as JSON.
func asText(value any) string {
	if text, isText := value.(string); isText || value == nil {
		return text
	}
	encoded, _ := rules.EncodeJSON(value) // a decoded value can always be encoded
	return string(encoded)
}

// refuseMisplacedAssertions catches a column such as "expected", or one that holds "contains: x",
// which would otherwise be a variable that checks nothing.
func (l *loader) refuseMisplacedAssertions(vars map[string]variable, used map[string]bool) {
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		if value := vars[name].value; !used[name] && value != "" && (assertionLike.MatchString(name) || isAssertionCell(value)) {
			l.faultf(vars[name].at, "nothing uses the variable %s; an assertion belongs under assert, or in the column __expected", document.Quote(name))
			used[name] = true // One fault is enough.
		}
	}
}

// refuseUnsentQuestion catches a misspelt variable or template, under which a turn would send the
// default message in place of its own.
func (l *loader) refuseUnsentQuestion(vars map[string]variable, used map[string]bool) {
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		if !used[name] && vars[name].value != "" {
			l.faultf(vars[name].at, "nothing uses the variable %s, and the message has no variable of this turn; "+
				"correct its name, or the template under prompts", document.Quote(name))
		}
	}
}
