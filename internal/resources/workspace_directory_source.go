package resources

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/filetree"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/values"
)

// hasKnownSource reports whether the files can be selected yet.
func (m *directoryModel) hasKnownSource() bool {
	return !slices.ContainsFunc([]attr.Value{m.SourceDir, m.Include, m.Exclude}, func(value attr.Value) bool {
		return !values.IsWhollyKnown(value)
	})
}

func (m *directoryModel) source() filetree.Source {
	remoteDir := m.Path.ValueString()
	if m.Path.IsUnknown() {
		remoteDir = "/unknown" // The apply plans again, and checks the real paths.
	}
	return filetree.Source{Dir: m.SourceDir.ValueString(), Include: globs(m.Include), Exclude: globs(m.Exclude), RemoteDir: remoteDir}
}

// selectFiles reads the local directory of a configuration, and reports what cannot be sent.
func selectFiles(config *directoryModel, diags *diag.Diagnostics) filetree.Selection {
	source := config.source()
	selection, err := filetree.Select(source)

	at, where := path.Root("source_dir"), plaintext.Diagnostic(fmt.Sprintf("%q", source.Dir))
	const howToDelete = "To delete all of the directory's files from the workspace, remove this resource."
	switch {
	case err != nil:
		diags.AddAttributeError(at, "Cannot read the files of "+config.label(),
			plaintext.Diagnostic(err.Error())+". A relative source_dir starts at Terraform's working directory, so begin it with path.module.\n\n"+howToDelete)
		return selection
	case len(selection.Refused) > 0:
		diags.AddAttributeError(at, "The server cannot take some files in "+where,
			listProblems(selection.Refused)+"\n\nCorrect them, or leave them out with patterns in exclude, such as:\n\n  exclude = "+excludeExample(selection.Refused))
	case len(selection.Files) == 0:
		diags.AddAttributeError(at, "No file is selected in "+where,
			"Check source_dir, include and exclude. Blank files, dotfiles and editor backups do not count.\n\n"+howToDelete)
	}
	if len(selection.Blank) > 0 {
		diags.AddAttributeWarning(at, "Blank files in "+where+" are skipped",
			"The server does not accept blank files: "+listNames(selection.Blank, len(selection.Blank))+". Add them to exclude to silence this warning.")
	}
	if len(selection.Links) > 0 {
		diags.AddAttributeWarning(at, "Some links in "+where+" are not followed",
			listProblems(selection.Links)+"\n\nAdd them to exclude to silence this warning.")
	}
	return selection
}

// globs returns nil only for a null list.
func globs(list types.List) []string {
	if list.IsNull() {
		return nil
	}
	patterns := []string{}
	for _, pattern := range list.Elements() {
		patterns = append(patterns, pattern.(types.String).ValueString())
	}
	return patterns
}

func listProblems(problems []filetree.Problem) string {
	lines := make([]string, len(problems))
	for i, problem := range problems {
		lines[i] = fmt.Sprintf("  - %q: %v", problem.Name, problem.Err)
	}
	return plaintext.Diagnostic(strings.Join(lines, "\n"))
}

// listNames shows at most limit names on one line.
func listNames(names []string, limit int) string {
	list := strings.Join(names[:min(len(names), limit)], ", ")
	if len(names) > limit {
		list += fmt.Sprintf(" and %d more", len(names)-limit)
	}
	return plaintext.Line(list, len(list))
}

// specialInPattern matches what would need escaping in a glob or in a Terraform string.
var specialInPattern = regexp.MustCompile(`[*\[\]{}\\"\p{C}\x{FFFD}]`)

// excludeExample returns a list, ready to paste, that leaves out the first few files.
func excludeExample(problems []filetree.Problem) string {
	const limit = 10
	var patterns []string
	for _, problem := range problems[:min(len(problems), limit)] {
		patterns = append(patterns, `"`+specialInPattern.ReplaceAllString(problem.Name, "?")+`"`)
	}
	return "[" + strings.Join(patterns, ", ") + "]"
}
