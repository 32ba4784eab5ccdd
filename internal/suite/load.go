package suite

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-envai/internal/document"
)

// Load reads and checks a suite and the files that it names. It sends no request.
//
// The error is a [document.FaultsError] that lists everything wrong. The suite then has no cases,
// and is good only for [Suite.ReportRefusal].
func Load(path string) (*Suite, error) {
	l := &loader{
		suite: &Suite{Path: path}, dir: filepath.Dir(path), digest: sha256.New(), digested: map[string]bool{},
		bytesLeft: MaxExpandedBytes,
		defaults:  caseSpec{turnSpec: turnSpec{tools: &toolSet{}}},
	}
	l.readCaseFile(path, Position{File: path}, l.readSuite)
	if turns := l.suite.MaxTurns(); turns > MaxTotalTurns {
		l.faultf(Position{File: path}, "the suite has %d turns with its repeats, and the limit is %d", turns, MaxTotalTurns)
	}
	if len(l.faults) > MaxFaults {
		l.faults = append(l.faults[:MaxFaults], Position{File: path}.fault("reading stopped after %d faults", MaxFaults))
	}
	if err := l.faults.Err(); err != nil {
		l.suite.Cases = nil
		return l.suite, err
	}
	l.suite.Digest = fmt.Sprintf("sha256:%x", l.digest.Sum(nil))
	return l.suite, nil
}

// loader gathers a suite and its faults. It reads on after a fault, to find the others too.
type loader struct {
	suite *Suite
	// dir is the directory of the suite file. Every path in the suite is relative to it.
	dir      string
	template *template
	defaults caseSpec

	faults document.FaultsError

	digest   hash.Hash
	digested map[string]bool

	// including holds the files of cases that are being read, the outermost first.
	including  []os.FileInfo
	filesRead  int
	assertions int
	bytesLeft  int
	// stopped is set when the suite is past a limit.
	stopped bool
}

func (l *loader) faultf(at Position, format string, args ...any) {
	if !l.stopped && len(l.faults) <= MaxFaults {
		l.faults = append(l.faults, at.fault(format, args...))
	}
}

func (l *loader) stop(at Position, format string, args ...any) {
	l.faultf(at, format, args...)
	l.stopped = true
}

// spend counts bytes toward MaxExpandedBytes, and reports whether reading may go on.
func (l *loader) spend(at Position, bytes int) bool {
	if l.bytesLeft -= bytes; l.bytesLeft < 0 {
		l.stop(at, "with its aliases, includes, variables and defaults written out, the suite is larger than %d MiB", MaxExpandedBytes>>20)
	}
	l.stopped = l.stopped || len(l.faults) > MaxFaults
	return !l.stopped
}

// readCaseFile adds the cases of a CSV file, or passes the content of a YAML or JSON file to read.
func (l *loader) readCaseFile(path string, namedAt Position, read func(document.Field)) {
	format := strings.ToLower(filepath.Ext(path))
	if format != ".csv" && !isStructured(path) {
		l.faultf(namedAt, "the name %s must end in .yaml, .yml, .json or .csv", document.Quote(filepath.Base(path)))
		return
	}
	text, info, ok := l.readText(path, namedAt)
	if !ok {
		return
	}
	if slices.ContainsFunc(l.including, func(open os.FileInfo) bool { return os.SameFile(open, info) }) {
		l.faultf(namedAt, "%s includes itself, directly or through other files", document.Quote(path))
		return
	}
	l.including = append(l.including, info)
	defer func() { l.including = l.including[:len(l.including)-1] }()

	casesBefore, faultsBefore := len(l.suite.Cases), len(l.faults)
	if format == ".csv" {
		l.readCSV(path, text)
	} else if root, ok := l.decode(path, text); ok && root.Value != nil {
		read(root)
	}
	if len(l.suite.Cases) == casesBefore && len(l.faults) == faultsBefore {
		l.faultf(Position{path, 1}, "the file has no cases")
	}
}

// readSuite reads the top of the suite file.
func (l *loader) readSuite(root document.Field) {
	if _, isMapping := root.Value.(map[string]any); !isMapping {
		l.readIncluded(root)
		return
	}
	root.Record("description", "prompts", "providers", "defaultTest", "tests")
	l.suite.Description = root.Get("description").OptionalText(document.Unlimited)
	if providers := root.Get("providers"); providers.Present {
		l.suite.Notices = append(l.suite.Notices, fmt.Sprintf("%s: providers is ignored, because the suite runs against an Envai team", positionOf(providers)))
	}
	if prompts := root.Get("prompts"); prompts.Present {
		l.readPrompts(prompts)
	}
	if defaults := root.Get("defaultTest"); defaults.Value != nil && defaults.Record(defaultKeys...) {
		l.defaults = l.readCase(defaults)
	}
	l.readTests(root.Get("tests"))
}

// readIncluded reads the top of an included file, which cannot change the suite's settings.
func (l *loader) readIncluded(root document.Field) {
	switch root.Value.(type) {
	case []any:
		l.readTests(root)
	case map[string]any:
		root.Record("description", "tests")
		l.readTests(root.Get("tests"))
	default:
		l.faultf(positionOf(root), "the file must hold a list of cases, or a mapping with the key tests")
	}
}

func (l *loader) readPrompts(prompts document.Field) {
	l.template = &template{broken: true}
	list, _ := prompts.Value.([]any)
	if len(list) != 1 {
		prompts.Faultf("must be a list of exactly one template")
		return
	}
	prompt := prompts.Items()[0]
	value, ok := l.resolveFile(prompt.Text(document.Unlimited), positionOf(prompt), false)
	text, _ := value.(string)
	if strings.Contains(text, "{%") {
		prompt.Faultf("has a {%% ... %%} tag; only variables such as {{name}} are filled in")
	} else if ok && prompt.Value != nil && text != "" {
		l.template = &template{text: text, at: positionOf(prompt)}
	}
}

func (l *loader) readTests(tests document.Field) {
	entries := []document.Field{tests}
	if list, isList := tests.Value.([]any); len(list) > MaxCases {
		l.stop(positionOf(tests), "the suite has more than %d cases", MaxCases)
		return
	} else if isList {
		entries = tests.Items()
	} else if _, isFile := l.fileReference(tests.Value); !isFile {
		tests.MustBe("a list of cases, or one file://")
		return
	}
	for _, entry := range entries {
		if !l.spend(positionOf(entry), 0) {
			return
		}
		if path, isFile := l.fileReference(entry.Value); isFile {
			l.readCaseFile(path, positionOf(entry), l.readIncluded)
		} else if entry.Record(caseKeys...) {
			l.addCase(l.readCase(entry))
		}
	}
}
