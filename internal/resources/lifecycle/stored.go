package lifecycle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/values"
)

// containsSentValues reports whether remote contains everything that was sent in these arguments.
func containsSentValues[M any](sent, remote *M, arguments []string) bool {
	return !slices.ContainsFunc(arguments, func(name string) bool {
		value := values.Get(sent, name)
		return !value.IsUnknown() && !values.IsIntactIn(value, values.Get(remote, name))
	})
}

// A loss is an argument of which the server dropped or replaced a part.
type loss struct {
	argument    string
	alterations []values.Alteration
}

// checkStored compares what was sent with what the server stored, and remembers the result for
// later refreshes. It warns about trimmed strings and rounded numbers. If part of an argument
// was lost, it copies the server's value into state.
func (r *managed[M, O]) checkStored(rec *record, state, remote *M, arguments []string, diags *diag.Diagnostics) (lost []loss) {
	for _, name := range arguments {
		alterations := values.Alterations(values.Get(state, name), values.Get(remote, name))
		if harmful := ofKinds(alterations, values.Dropped, values.Replaced); len(harmful) > 0 {
			lost = append(lost, loss{name, harmful})
			values.Copy(state, remote, name)
		} else if notable := ofKinds(alterations, values.Trimmed, values.Rounded); len(notable) > 0 {
			diags.AddAttributeWarning(path.Root(name), fmt.Sprintf("The server altered %s of %s", name, r.label(state)),
				describeAlterations(name, notable)+"\n\nAgents get the server's value. Later plans do not show this as a change.")
		}
	}
	rememberStored(rec, state, remote, arguments)
	return lost
}

func (r *managed[M, O]) reportLost(model *M, lost []loss, outcome string, diags *diag.Diagnostics) {
	for _, loss := range lost {
		diags.AddAttributeError(path.Root(loss.argument), fmt.Sprintf("The server stored another %s for %s", loss.argument, r.label(model)),
			"It accepted the write, but holds something other than what was sent.\n\n"+
				describeAlterations(loss.argument, loss.alterations)+"\n\n"+plaintext.Diagnostic(outcome))
	}
}

func ofKinds(alterations []values.Alteration, kinds ...values.AlterationKind) []values.Alteration {
	return slices.DeleteFunc(slices.Clone(alterations), func(a values.Alteration) bool { return !slices.Contains(kinds, a.Kind) })
}

var alterationVerbs = map[values.AlterationKind]string{
	values.Trimmed:  "trimmed the string at",
	values.Rounded:  "rounded the number at",
	values.Dropped:  "dropped",
	values.Replaced: "changed",
}

const maxAlterationsShown = 10

func describeAlterations(argument string, alterations []values.Alteration) string {
	var lines []string
	for _, alteration := range alterations[:min(len(alterations), maxAlterationsShown)] {
		lines = append(lines, fmt.Sprintf("It %s %s%s.", alterationVerbs[alteration.Kind], argument, alteration.Path))
	}
	if more := len(alterations) - maxAlterationsShown; more > 0 {
		lines = append(lines, fmt.Sprintf("There are %d more.", more))
	}
	return plaintext.Diagnostic(strings.Join(lines, "\n"))
}
