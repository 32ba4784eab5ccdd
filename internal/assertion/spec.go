package assertion

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Spec is an assertion as a suite file writes it.
type Spec struct {
	// Type is one of [Types], with or without "not-" in front.
	Type string
	// Value is decoded JSON, with numbers as [encoding/json.Number]. It is nil if there is none.
	Value any
	// Threshold is nil if there is none.
	Threshold *float64
}

// ErrUnknownType is the error of [Compile] for a type that is not among [Types].
var ErrUnknownType = errors.New("unknown assertion type")

// A specType makes an assertion from either a value or a threshold.
type specType struct {
	fromValue     func(value any) (Assertion, error)
	fromThreshold func(threshold float64) Assertion
	takesList     bool
}

var specTypes = map[string]specType{
	"equals":        {fromValue: compileEquals},
	"starts-with":   ofText(StartsWith),
	"contains":      ofText(Contains),
	"icontains":     ofText(func(text string) Assertion { return containsAll(foldCase, []string{text}) }),
	"contains-all":  ofList(func(texts []string) Assertion { return containsAll(normalize, texts) }),
	"contains-any":  ofList(func(texts []string) Assertion { return containsAny(normalize, texts) }),
	"icontains-all": ofList(func(texts []string) Assertion { return containsAll(foldCase, texts) }),
	"icontains-any": ofList(func(texts []string) Assertion { return containsAny(foldCase, texts) }),
	"regex":         {fromValue: compileRegex},

	"is-json":       ofSchema(IsJSON),
	"contains-json": ofSchema(containsJSON),

	"trajectory:tool-used":       ofList(func(names []string) Assertion { return ToolUsed(names...) }),
	"trajectory:tool-sequence":   {fromValue: compileToolSequence, takesList: true},
	"trajectory:tool-args-match": {fromValue: compileToolArgsMatch},
	"delegated-to":               ofText(delegatedTo),

	"cost":       {fromThreshold: CostAtMost},
	"latency":    {fromThreshold: latencyAtMost},
	"llm-rubric": {fromValue: compileRubric},
}

// Types lists the types of assertion in alphabetical order, without their "not-" forms.
func Types() []string { return slices.Sorted(maps.Keys(specTypes)) }

// IsType reports whether name is a type, with or without "not-".
func IsType(name string) bool {
	_, known := specTypes[strings.TrimPrefix(name, "not-")]
	return known
}

// TakesList reports whether the value of a type is a list.
func TakesList(name string) bool { return specTypes[strings.TrimPrefix(name, "not-")].takesList }

// Compile checks a spec and returns its assertion. It refuses one that could never fail, and a
// value or threshold that the type would ignore.
func Compile(spec Spec) (Assertion, error) {
	name, negated := strings.CutPrefix(spec.Type, "not-")
	kind, known := specTypes[name]
	if !known {
		return Assertion{}, ErrUnknownType
	}
	if negated && name != "equals" && isOrListsBoolean(spec.Value) {
		return Assertion{}, fmt.Errorf("the value of %s is read as a boolean, which loses its spelling; put it in quotes", spec.Type)
	}
	compiled, err := kind.compile(spec)
	compiled.negated = negated
	return compiled, err
}

func (t specType) compile(spec Spec) (Assertion, error) {
	switch {
	case t.fromValue != nil && spec.Threshold != nil:
		return Assertion{}, fmt.Errorf("%s takes no threshold", spec.Type)
	case t.fromValue != nil:
		compiled, err := t.fromValue(spec.Value)
		if err != nil {
			return Assertion{}, fmt.Errorf("the value of %s %w", spec.Type, err)
		}
		return compiled, nil
	case spec.Value != nil:
		return Assertion{}, fmt.Errorf("%s takes a threshold, not a value", spec.Type)
	case spec.Threshold == nil:
		return Assertion{}, fmt.Errorf("%s needs a threshold", spec.Type)
	case *spec.Threshold < 0:
		return Assertion{}, fmt.Errorf("the threshold of %s cannot be negative", spec.Type)
	}
	return t.fromThreshold(*spec.Threshold), nil
}

// reading joins a function that reads a value to one that makes an assertion of it.
func reading[T any](read func(any) (T, error), build func(T) Assertion) func(any) (Assertion, error) {
	return func(value any) (Assertion, error) {
		typed, err := read(value)
		if err != nil {
			return Assertion{}, err
		}
		return build(typed), nil
	}
}

func ofText(build func(string) Assertion) specType {
	return specType{fromValue: reading(readText, build)}
}

func ofList(build func([]string) Assertion) specType {
	return specType{fromValue: reading(readList, build), takesList: true}
}

func ofSchema(build func(*jsonschema.Schema) Assertion) specType {
	return specType{fromValue: reading(readSchema, build)}
}

func compileEquals(value any) (Assertion, error) {
	switch value.(type) {
	case map[string]any, []any:
		return equalsJSON(value), nil
	}
	return reading(readText, Equals)(value)
}

func compileRegex(value any) (Assertion, error) {
	source, err := readText(value)
	if err != nil {
		return Assertion{}, err
	}
	made, err := matchesJavaScript(source)
	if trimmed := withoutFinalBreak(source); err == nil && trimmed != source {
		if opposite, err := matchesJavaScript(trimmed); err == nil { // Otherwise the break is part of the pattern.
			made.opposite = opposite.test
		}
	}
	return made, err
}

func compileRubric(value any) (Assertion, error) {
	if text, ok := value.(string); ok {
		value = strings.TrimSpace(text)
	}
	return reading(readText, Rubric)(value)
}

func compileToolSequence(value any) (Assertion, error) {
	if _, isMapping := value.(map[string]any); isMapping {
		mapping, err := readMapping(value, "steps")
		if err != nil {
			return Assertion{}, err
		}
		value = mapping["steps"]
	}
	return reading(readList, toolSequence)(value)
}

func compileToolArgsMatch(value any) (Assertion, error) {
	mapping, err := readMapping(value, "name", "args", "mode")
	if err != nil {
		return Assertion{}, err
	}
	name, _ := mapping["name"].(string)
	args, hasArgs := mapping["args"].(map[string]any)
	mode, hasMode := mapping["mode"]
	switch {
	case name == "":
		return Assertion{}, errors.New("needs the tool's name under name")
	case !hasArgs:
		return Assertion{}, errors.New("needs a mapping of arguments under args")
	case hasMode && mode != "partial" && mode != "exact":
		return Assertion{}, fmt.Errorf("has the mode %s; the modes are partial and exact", showJSON(mode))
	case len(args) == 0 && mode != "exact":
		return Assertion{}, errors.New("has empty args, which every call matches; for a call without arguments, add mode: exact")
	}
	return toolArgsMatch(name, args, mode == "exact"), nil
}
