// Package suite tests a team with a file of cases in promptfoo's format. It reads and checks the
// file, runs each case in a scratch chat, and writes the reports. The resource envai_evaluation
// and the command envai-tf test are both built on it.
//
// A suite never passes by accident. Whatever it does not understand is refused before the first
// turn, and whatever could not be checked is an error, not a pass.
package suite

import (
	"fmt"
	"regexp"
	"slices"

	"terraform-provider-envai/internal/assertion"
	"terraform-provider-envai/internal/chatturn"
	"terraform-provider-envai/internal/document"
	"terraform-provider-envai/internal/tooling"
)

// Limits on a suite, with the files that it includes.
const (
	MaxCases  = 10_000
	MaxRepeat = 100
	// MaxTotalTurns counts every turn of every repeat.
	MaxTotalTurns = 100_000
	// MaxAssertions counts an assertion with variables once for each turn that it applies to.
	MaxAssertions = 100_000
	// MaxFileBytes applies to each file that is read as cases or as text.
	MaxFileBytes = 4 << 20
	// MaxSeparators bounds the values in a YAML or JSON file, or in a line of a CSV file, before
	// it is parsed. A parser needs hundreds of bytes for a value that takes two in the file.
	MaxSeparators = 400_000
	// MaxFiles counts a file again each time it is included.
	MaxFiles = 1000
	// MaxExpandedBytes bounds the suite with its aliases, includes, variables and defaults written out.
	MaxExpandedBytes = 32 << 20
	// MaxAliasGrowth is how many times larger YAML aliases may make a file.
	MaxAliasGrowth = 100
	// MaxFaults is the number of faults after which reading stops.
	MaxFaults = 1000
)

// Suite is a checked suite file.
type Suite struct {
	Path        string
	Description string
	Cases       []Case
	// Notices says what the file has that is ignored.
	Notices []string
	// Digest changes when the suite file or a file that it names does. It does not depend on where
	// the files are, on their line endings, or on a byte order mark.
	Digest string

	// files holds the path of each file that the digest covers.
	files []string
}

// Case is a conversation that is run Repeat times, each time in a new chat.
type Case struct {
	// Description may be empty.
	Description string
	Position    Position
	Turns       []Turn
	Repeat      int
	MinPasses   int
}

// Turn is a message, and what must be true of the team's response.
type Turn struct {
	Message     string
	Attachments []string
	Checks      []Check

	tools *toolSet
}

// Check is an assertion of a suite.
type Check struct {
	Type     string
	Position Position

	assertion assertion.Assertion
}

// toolSet holds handlers by the tool's name. The turns that add no handler share one set.
type toolSet struct {
	handlers  map[string]tooling.Handler
	positions map[string]Position
}

// Position is a line of a file. The line is 0 for the file as a whole.
type Position struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Position) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

func positionOf(field document.Field) Position {
	file, line := field.Position()
	return Position{file, line}
}

func (p Position) fault(format string, args ...any) document.Fault {
	return document.Fault{File: p.File, Line: p.Line, Cause: fmt.Sprintf(format, args...)}
}

// MaxTurns is the most turns that a run can bill.
func (s *Suite) MaxTurns() (turns int) {
	for _, c := range s.Cases {
		turns += c.Repeat * len(c.Turns)
	}
	return turns
}

// MaxJudgements is the most times that a run can ask the judge, which is billed apart from turns.
func (s *Suite) MaxJudgements() (judgements int) {
	for _, c := range s.Cases {
		for _, turn := range c.Turns {
			for _, check := range turn.Checks {
				if check.assertion.Rubric() != "" {
					judgements += c.Repeat
				}
			}
		}
	}
	return judgements
}

// Filter drops the cases whose description does not match. It is an error if none does.
func (s *Suite) Filter(pattern *regexp.Regexp) error {
	all := len(s.Cases)
	s.Cases = slices.DeleteFunc(s.Cases, func(c Case) bool { return !pattern.MatchString(c.Description) })
	if len(s.Cases) == 0 {
		return fmt.Errorf("%s: the filter %#q matches no description among its %s", s.Path, pattern, count(all, "case"))
	}
	return nil
}

// Needs lists what a run asks of the server that not every server can do.
func (s *Suite) Needs(options Options) chatturn.Needs {
	needs := chatturn.Needs{DeleteChat: !options.KeepChats, Judge: s.MaxJudgements() > 0}
	for _, c := range s.Cases {
		needs.Attachments = needs.Attachments || slices.ContainsFunc(c.Turns, func(turn Turn) bool { return len(turn.Attachments) > 0 })
	}
	return needs
}

// count puts a number before a noun whose plural ends in s.
func count(number int, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", number, noun)
}
