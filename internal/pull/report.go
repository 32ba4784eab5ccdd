package pull

import (
	"fmt"
	"strings"

	"terraform-provider-envai/internal/plaintext"
)

// Report says what a run did.
type Report struct {
	DryRun bool
	// Diff is what a dry run would change.
	Diff string
	// Pulled and Left have a line for each change.
	Pulled, Left []string
	// KnockOn has the addresses of resources that the next apply changes because they depend on a pulled value.
	KnockOn []string
}

func (p *puller) addOutcomes(report *Report) {
	for _, c := range p.changes {
		switch {
		case !c.selected:
		case c.added != nil && c.left != nil:
			report.Left = append(report.Left, fmt.Sprintf("%s: %v", c.added, c.left))
		case c.added != nil:
			report.Pulled = append(report.Pulled, fmt.Sprintf("%s -> %s, which the next apply imports", c.added, c.address))
		case c.left != nil && c.savedAs != "":
			report.Left = append(report.Left, fmt.Sprintf("%s: %v\n  The server's value is in %s", c.slot, c.left, c.savedAs))
		case c.left != nil:
			report.Left = append(report.Left, fmt.Sprintf("%s: %v", c.slot, c.left))
		case c.merged():
			report.Pulled = append(report.Pulled, fmt.Sprintf("%s -> %s (merged with your edit)", c.slot, p.relative(c.source.File)))
		default:
			report.Pulled = append(report.Pulled, fmt.Sprintf("%s -> %s", c.slot, p.relative(c.source.File)))
		}
	}
}

// String is the report as the command prints it.
func (r *Report) String() string {
	if len(r.Pulled)+len(r.Left) == 0 {
		return "Nothing to pull.\n"
	}
	var out strings.Builder
	out.WriteString(r.Diff)
	list := func(label string, lines []string) {
		for _, line := range lines {
			fmt.Fprintf(&out, "%s: %s\n", label, line)
		}
	}
	if r.DryRun {
		list("would pull", r.Pulled)
	} else {
		list("pulled", r.Pulled)
	}
	list("not pulled", r.Left)
	list("the next apply also changes", r.KnockOn)
	return plaintext.Clean(out.String())
}
