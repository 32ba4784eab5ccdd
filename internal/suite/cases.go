package suite

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-envai/internal/assertion"
	"terraform-provider-envai/internal/chatturn"
	"terraform-provider-envai/internal/document"
)

// entryBytes is what each assertion and handler of a turn counts toward MaxExpandedBytes.
const entryBytes = 32

// template is the one entry of prompts.
type template struct {
	text   string
	at     Position
	broken bool
}

// checkSpec is an assertion as its file writes it.
type checkSpec struct {
	assertion.Spec
	at Position
	// compiled is nil if the value has variables, so that each turn must compile its own.
	compiled *assertion.Assertion
	broken   bool
}

func (l *loader) checkType(name string, at Position, advice string) bool {
	known := assertion.IsType(name)
	if !known {
		l.faultf(at, "%s is not a known type of assertion%s (known, each also with not-: %s)",
			document.Quote(name), advice, strings.Join(assertion.Types(), ", "))
	}
	return known
}

func (l *loader) newCheckSpec(spec assertion.Spec, at Position) checkSpec {
	if hasPlaceholder(spec.Value) {
		return checkSpec{Spec: spec, at: at}
	}
	compiled, ok := l.compile(spec, at, "")
	return checkSpec{Spec: spec, at: at, compiled: &compiled, broken: !ok}
}

func (l *loader) compile(spec assertion.Spec, at Position, prefix string) (assertion.Assertion, bool) {
	if l.assertions++; l.assertions > MaxAssertions {
		l.stop(at, "the suite has more than %d assertions", MaxAssertions)
	}
	if l.stopped {
		return assertion.Assertion{}, false
	}
	compiled, err := assertion.Compile(spec)
	if err != nil {
		l.faultf(at, "%s%v", prefix, err)
	} else if length := len(compiled.Rubric()); length > chatturn.MaxRubricBytes {
		l.faultf(at, "%sthe rubric has %d bytes, and the limit is %d", prefix, length, chatturn.MaxRubricBytes)
	}
	return compiled, err == nil
}

// addCase applies the defaults and the variables to a case, and adds it to the suite.
func (l *loader) addCase(spec caseSpec) {
	if len(l.suite.Cases) == MaxCases {
		l.stop(spec.at, "the suite has more than %d cases", MaxCases)
		return
	}
	c := Case{Description: spec.description, Position: spec.at, Repeat: cmp.Or(spec.repeat, l.defaults.repeat, 1)}
	// The default min_passes goes with the default repeat. With more repeats it would be too lenient.
	if c.MinPasses = spec.minPasses; spec.repeat == 0 {
		c.MinPasses = cmp.Or(spec.minPasses, l.defaults.minPasses)
	}
	if c.MinPasses = cmp.Or(c.MinPasses, c.Repeat); c.MinPasses > c.Repeat {
		l.faultf(spec.at, "min_passes is %d, but repeat is only %d", c.MinPasses, c.Repeat)
	}

	used, hasChecks := map[string]bool{}, len(l.defaults.checks)+len(spec.checks) > 0
	turns, shared := spec.turns, []turnSpec{l.defaults.turnSpec, spec.turnSpec}
	if len(turns) == 0 {
		turns, shared = shared[1:], shared[:1]
	}
	var unsent []map[string]variable
	for _, turn := range turns {
		if !l.spend(turn.at, entryBytes) {
			return
		}
		vars := &scope{loader: l, at: turn.at, levels: append(slices.Clip(shared), turn), used: used}
		c.Turns = append(c.Turns, l.buildTurn(vars))
		unsent = append(unsent, vars.unsent)
		hasChecks = hasChecks || len(turn.checks) > 0
	}
	if !hasChecks && !spec.broken {
		l.faultf(spec.at, "the case has no assertion, so it cannot fail")
	}
	for _, turn := range append(spec.turns, spec.turnSpec) {
		l.refuseMisplacedAssertions(turn.vars, used)
	}
	for _, vars := range unsent {
		l.refuseUnsentQuestion(vars, used)
	}
	l.suite.Cases = append(l.suite.Cases, c)
}

// buildTurn combines the levels that apply to a turn: defaultTest first, and the turn's own last.
func (l *loader) buildTurn(vars *scope) Turn {
	at, levels := vars.at, vars.levels
	turn := Turn{Message: vars.message(), tools: levels[0].tools}
	for i, level := range levels {
		turn.Attachments = append(turn.Attachments, level.attachments...)
		if merged := turn.tools.with(level.tools); i > 0 && merged != turn.tools {
			turn.tools = merged
			l.spend(at, entryBytes*len(merged.handlers))
		}
		for _, spec := range level.checks {
			if l.spend(at, entryBytes) && !spec.broken {
				turn.Checks = append(turn.Checks, l.buildCheck(spec, vars, i == 0))
			}
		}
	}
	if l.spend(at, entryBytes*len(turn.Attachments)); len(turn.Attachments) > chatturn.MaxAttachments {
		l.faultf(at, "the turn has %d attachments, and the limit is %d", len(turn.Attachments), chatturn.MaxAttachments)
	}
	return turn
}

func (l *loader) buildCheck(spec checkSpec, vars *scope, isDefault bool) Check {
	check := Check{Type: spec.Type, Position: spec.at}
	if spec.compiled != nil {
		check.assertion = *spec.compiled
		return check
	}
	// A default assertion can be wrong for some cases only, so the fault is the case's.
	at, prefix := spec.at, ""
	if isDefault {
		at, prefix = vars.at, "in the assertion at "+spec.at.String()+", "
	}
	if value, ok := vars.fill(spec.Value, at, prefix); ok {
		spec.Value = value
		check.assertion, _ = l.compile(spec.Spec, at, prefix)
	}
	return check
}
