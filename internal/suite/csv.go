package suite

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-envai/internal/assertion"
	"terraform-provider-envai/internal/document"
)

const descriptionColumn = "__description"

var (
	expectedColumn = regexp.MustCompile(`^__expected\d*$`)
	// separatorLine is how a file can name its separator to Excel.
	separatorLine = regexp.MustCompile(`^sep=[,;\t]\n`)
	// typedCell matches "type", "type(threshold)" and either of them followed by ": value".
	typedCell = regexp.MustCompile(`(?s)^((?:not-)?trajectory:[a-z-]+|[a-z][a-z0-9_-]*)(\([^()]*\))?(:.*)?$`)
)

func newCSVReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

// findSeparator returns the separator that splits the first row into the most cells. Spreadsheets
// use a semicolon in countries that write a decimal comma.
func findSeparator(text string) rune {
	cells := func(separator rune) int {
		row, _ := newCSVReader(text, separator).Read()
		return len(row)
	}
	text = strings.TrimLeft(text, " \n")
	return slices.MaxFunc([]rune{',', ';', '\t'}, func(a, b rune) int { return cells(a) - cells(b) })
}

func (l *loader) readCSV(path, text string) {
	at := Position{File: path}
	for line := range strings.Lines(text) {
		if at.Line++; !l.checkSeparators(at, "line", line, ",", ";", "\t") {
			return
		}
	}
	text = separatorLine.ReplaceAllString(text, "\n")
	reader := newCSVReader(text, findSeparator(text))
	var columns []string
	for !l.stopped {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return
		}
		if invalid, ok := errors.AsType[*csv.ParseError](err); ok {
			at := Position{path, invalid.StartLine}
			l.faultf(at, `the CSV is not valid: %v; put the whole cell in quotes, and write a quote inside it as ""`, invalid.Err)
			if !l.spend(at, 0) || columns == nil {
				return
			}
			continue
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		line, _ := reader.FieldPos(0)
		switch at := (Position{path, line}); {
		case !slices.ContainsFunc(cells, isFilled), !l.spend(at, 0):
		case columns == nil:
			columns = cells
			l.checkColumns(columns, at)
		default:
			l.readRow(columns, cells, at)
		}
	}
}

func isFilled(cell string) bool { return cell != "" }

func isVariableColumn(name string) bool { return name != "" && !strings.HasPrefix(name, "_") }

func (l *loader) checkColumns(columns []string, at Position) {
	seen := map[string]bool{}
	for _, name := range columns {
		switch {
		case name == "" || !l.spend(at, 0):
		case seen[name]:
			l.faultf(at, "the column %s is repeated", document.Quote(name))
		case !isVariableColumn(name) && name != descriptionColumn && !expectedColumn.MatchString(name):
			l.faultf(at, "%s is not a known column (known: __description, __expected, __expected1, __expected2 and so on, "+
				"and variables, which do not start with _)", document.Quote(name))
		}
		seen[name] = true
	}
}

func (l *loader) readRow(columns, cells []string, at Position) {
	// Some programs leave out empty cells at the end of a row. A row without one of its variables
	// is more likely the rest of a cell with a line break, and one with too many cells has a stray separator.
	shared := min(len(columns), len(cells))
	if !l.spend(at, len(columns)) {
		return
	}
	if slices.ContainsFunc(columns[shared:], isVariableColumn) || slices.ContainsFunc(cells[shared:], isFilled) {
		l.faultf(at, "the row has %s, and the header has %d; put a cell in quotes if it holds the separator or a line break",
			count(len(cells), "cell"), len(columns))
		return
	}

	spec := caseSpec{turnSpec: turnSpec{at: at, vars: map[string]variable{}}}
	for i, cell := range cells[:shared] {
		switch name := columns[i]; {
		case isVariableColumn(name):
			value, ok := l.resolveFile(cell, at, false)
			spec.vars[name], spec.broken = variable{value, at}, spec.broken || !ok
		case cell == "":
		case name == "":
			l.faultf(at, "column %d has a value, but no name in the header", i+1)
			spec.broken = true
		case name == descriptionColumn:
			spec.description = cell
		case expectedColumn.MatchString(name):
			spec.checks = append(spec.checks, l.readCell(cell, at))
		default:
			spec.broken = true // the header has the fault
		}
	}
	l.addCase(spec)
}

// isAssertionCell reports whether a value is a known type with its value or threshold.
func isAssertionCell(value any) bool {
	cell, _ := value.(string)
	parts := typedCell.FindStringSubmatch(cell)
	return parts != nil && assertion.IsType(parts[1]) && parts[2]+parts[3] != ""
}

// readCell reads the assertion in a cell of an __expected column.
func (l *loader) readCell(cell string, at Position) checkSpec {
	parts := typedCell.FindStringSubmatch(cell)
	if parts == nil || !strings.Contains(parts[1]+parts[3], ":") && !assertion.IsType(parts[1]) {
		return l.newCheckSpec(assertion.Spec{Type: "equals", Value: cell}, at)
	}
	spec, threshold, value := assertion.Spec{Type: parts[1]}, parts[2], strings.TrimSpace(strings.TrimPrefix(parts[3], ":"))
	if !l.checkType(spec.Type, at, `; to compare the answer with this text, start the cell with "equals:"`) {
		return checkSpec{broken: true}
	}
	if threshold != "" && (json.Unmarshal([]byte(strings.Trim(threshold, "()")), &spec.Threshold) != nil) {
		l.faultf(at, "the threshold of %s must be a number such as 0.02, not %s", spec.Type, document.Quote(strings.Trim(threshold, "()")))
		return checkSpec{broken: true}
	}

	if slices.ContainsFunc(strings.Split(value, "\n")[1:], func(line string) bool { return isAssertionCell(strings.TrimSpace(line)) }) {
		l.faultf(at, "the cell has more than one assertion; give each a column of its own, such as __expected1 and __expected2")
		return checkSpec{broken: true}
	}

	switch _, isFile := l.fileReference(value); {
	case value == "":
	case assertion.TakesList(spec.Type) && (!isFile || strings.Contains(value, ",")):
		// Splitting comes before the variables are filled in, so that a comma in one is only text.
		spec.Value = assertion.SplitList(value)
	default:
		spec.Value = value
	}
	var ok bool
	spec.Value, ok = l.resolveValue(spec.Type, spec.Value, at)
	if !ok {
		return checkSpec{broken: true}
	}
	return l.newCheckSpec(spec, at)
}
