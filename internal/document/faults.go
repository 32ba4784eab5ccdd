package document

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Fault is one thing wrong with a file. File is empty for text that came from no file, and
// Line is 0 where the fault has no line.
type Fault struct {
	File  string
	Line  int
	Cause string
}

func (f Fault) String() string {
	switch {
	case f.Line == 0 && f.File == "":
		return f.Cause
	case f.Line == 0:
		return fmt.Sprintf("%s: %s", f.File, f.Cause)
	case f.File == "":
		return fmt.Sprintf("line %d: %s", f.Line, f.Cause)
	}
	return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Cause)
}

// FaultsError is everything wrong with a set of files, by file and line.
type FaultsError []Fault

func (faults FaultsError) Error() string {
	if len(faults) == 1 {
		return faults[0].String()
	}
	// Terraform leaves an indented line unwrapped, so each fault keeps its own.
	var text strings.Builder
	fmt.Fprintf(&text, "%d faults:", len(faults))
	for _, fault := range faults {
		text.WriteString("\n  " + fault.String())
	}
	return text.String()
}

// Err returns the faults as an error, sorted and without repeats, or nil if there are none.
func (faults FaultsError) Err() error {
	if len(faults) == 0 {
		return nil
	}
	slices.SortStableFunc(faults, func(a, b Fault) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	seen := map[Fault]bool{}
	return slices.DeleteFunc(faults, func(fault Fault) bool {
		repeated := seen[fault]
		seen[fault] = true
		return repeated
	})
}

// Quote shows a user's text in a message: escaped, and cut short if it is long.
func Quote(text string) string {
	const shown = 255
	if cut := fmt.Sprintf("%.*s", shown, text); cut != text {
		return strconv.Quote(cut) + "…"
	}
	return strconv.Quote(text)
}

// Bare is like Quote, but leaves out the quotation marks if the text needs no escaping.
func Bare(text string) string {
	if quoted := Quote(text); text == "" || len(quoted) != len(text)+2 {
		return quoted
	}
	return text
}
