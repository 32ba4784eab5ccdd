package suite

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"terraform-provider-envai/internal/assertion"
	"terraform-provider-envai/internal/chatturn"
	"terraform-provider-envai/internal/document"
)

// The keys of a turn, of defaultTest and of a case.
var (
	turnKeys    = []string{"vars", "assert", "attachments", "tools"}
	defaultKeys = slices.Concat(turnKeys, []string{"repeat", "min_passes"})
	caseKeys    = slices.Concat([]string{"description"}, defaultKeys, []string{"turns"})
)

// caseSpec is a case as its file writes it, before defaults and variables are applied.
type caseSpec struct {
	turnSpec
	description string
	// repeat and minPasses are 0 if the file leaves them out.
	repeat, minPasses int
	turns             []turnSpec
}

type turnSpec struct {
	at          Position
	vars        map[string]variable
	checks      []checkSpec
	attachments []string
	tools       *toolSet
	// broken is set if a fault hides some variables or assertions. What follows from their
	// absence is then not reported as well.
	broken bool
}

// readCase reads a case, or defaultTest. The caller has checked its keys.
func (l *loader) readCase(field document.Field) caseSpec {
	spec := caseSpec{
		turnSpec:    l.readTurn(field),
		description: strings.TrimSpace(optionalScalar(field.Get("description"))),
		repeat:      readCount(field.Get("repeat")),
		minPasses:   readCount(field.Get("min_passes")),
	}
	turns := field.Get("turns")
	if !turns.Present {
		return spec
	}
	for _, key := range []string{"assert", "attachments"} {
		if misplaced := field.Get(key); misplaced.Present {
			misplaced.Faultf("cannot stand beside turns; put it under the turn that it is for")
		}
	}
	for _, turn := range nonEmptyList(turns) {
		if turn.Record(turnKeys...) {
			spec.turns = append(spec.turns, l.readTurn(turn))
		}
	}
	spec.broken = spec.broken || len(spec.turns) == 0
	return spec
}

func (l *loader) readTurn(field document.Field) turnSpec {
	faultsBefore := len(l.faults)
	spec := turnSpec{at: positionOf(field), vars: l.readVars(field.Get("vars"))}
	spec.broken = len(l.faults) > faultsBefore
	for _, entry := range optionalList(field.Get("assert")) {
		if !l.spend(spec.at, 0) {
			return spec
		}
		spec.checks = append(spec.checks, l.readCheck(entry))
	}
	for _, entry := range optionalList(field.Get("attachments")) {
		if name := entry.Text(document.Unlimited); name != "" {
			spec.attachments = append(spec.attachments, l.readAttachment(name, positionOf(entry)))
		}
	}
	spec.tools = l.readTools(field.Get("tools"))
	return spec
}

func (l *loader) readVars(field document.Field) map[string]variable {
	vars := map[string]variable{}
	for name, entry := range optionalMapping(field).Members() {
		switch entry.Value.(type) {
		case nil:
			entry.Faultf("has no value")
		case []any:
			entry.Faultf("is a list, of which promptfoo would make a case for each item; write those cases, or put the list in quotes")
		default:
			value, _ := l.resolveFile(entry.Value, positionOf(entry), false)
			vars[name] = variable{value, positionOf(entry)}
		}
	}
	return vars
}

func (l *loader) readCheck(field document.Field) checkSpec {
	broken := checkSpec{broken: true}
	faultsBefore := len(l.faults)
	if !field.Record("type", "value", "threshold") {
		return broken
	}
	spec := assertion.Spec{Type: field.Get("type").Text(document.Unlimited)}
	if spec.Type != "" && !l.checkType(spec.Type, positionOf(field.Get("type")), "") {
		return broken
	}
	if threshold := field.Get("threshold"); threshold.Value != nil {
		number, ok := threshold.Number()
		if spec.Threshold = &number; !ok {
			threshold.MustBe("a number")
		}
	}
	value, ok := l.resolveValue(spec.Type, field.Get("value").Value, positionOf(field.Get("value")))
	if spec.Value = value; !ok || len(l.faults) > faultsBefore {
		return broken
	}
	return l.newCheckSpec(spec, positionOf(field))
}

// resolveValue reads the files that the value of an assertion names: as a whole, or as items of a list.
func (l *loader) resolveValue(assertionType string, value any, at Position) (_ any, ok bool) {
	items, isList := value.([]any)
	if !isList || !assertion.TakesList(assertionType) {
		return l.resolveFile(value, at, true)
	}
	items, ok = slices.Clone(items), true // A YAML alias may share the list.
	for i, item := range items {
		var wasRead bool
		items[i], wasRead = l.resolveFile(item, at, false)
		ok = ok && wasRead
	}
	return items, ok
}

func (l *loader) readAttachment(name string, at Position) string {
	path := l.resolvePath(strings.TrimPrefix(name, "file://"))
	if err := chatturn.CheckAttachments([]string{path}); err != nil {
		l.faultf(at, "%v", err)
	} else {
		l.digestFile(path, at)
	}
	return path
}

// readCount returns 0 if the value is left out or is not valid.
func readCount(field document.Field) int {
	if !field.Present {
		return 0
	}
	number, _ := field.Number()
	if number < 1 || number > MaxRepeat || number != math.Trunc(number) {
		field.MustBe(fmt.Sprintf("a whole number from 1 to %d", MaxRepeat))
		return 0
	}
	return int(number)
}

// optionalScalar reads text, and also a number or a boolean, which YAML users rarely put in quotes.
func optionalScalar(field document.Field) string {
	switch field.Value.(type) {
	case json.Number, bool:
		return fmt.Sprint(field.Value)
	}
	return field.OptionalText(document.Unlimited)
}

func optionalList(field document.Field) []document.Field {
	if field.Value == nil {
		return nil
	}
	return field.Items()
}

func nonEmptyList(field document.Field) []document.Field {
	if field.IsEmpty() {
		field.Faultf("is empty")
		return nil
	}
	return field.Items()
}

func optionalMapping(field document.Field) document.Field {
	if _, isMapping := field.Value.(map[string]any); !isMapping && field.Value != nil {
		field.MustBe("a mapping")
	}
	return field
}
