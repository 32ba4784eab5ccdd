package resources

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
)

// maxUnknownToolsShown keeps the warning short when many names are wrong.
const maxUnknownToolsShown = 5

// checkClientTools warns of names in external_tools_enabled that no tool has.
// The server may accept them, and the agent then silently lacks those tools.
func checkClientTools(ctx context.Context, s *session.Session, change *lifecycle.Change[models.Agent]) {
	if !change.Writes("external_tools_enabled") {
		return
	}
	known := map[string]bool{}
	unknown := slices.DeleteFunc(models.Strings(change.Planned.ExternalToolsEnabled.SetValue), func(name string) bool { return name == "" })
	allKnown := func() bool {
		for _, tool := range lifecycle.Changes[models.Tool](change.Plan) {
			if tool.Planned != nil && tool.Planned.MayShareProject(change.Planned.InProject) && tool.Planned.Name.ValueString() != "" {
				known[tool.Planned.Name.ValueString()] = true
			}
		}
		unknown = slices.DeleteFunc(unknown, func(name string) bool { return known[name] })
		return len(unknown) == 0
	}
	if allKnown() {
		return
	}
	tools, err := s.Inventory.Tools.All(ctx)
	if err != nil {
		return // This check only gives advice, so it adds no error during an outage.
	}
	for _, tool := range tools {
		known[tool.Name] = true
	}
	// If the agent names a tool with a literal string and not a reference, Terraform plans the two
	// in parallel.
	if change.Plan.Await(ctx, allKnown); len(unknown) == 0 {
		return
	}

	candidates := slices.Sorted(maps.Keys(known))
	var lines []string
	for _, name := range unknown[:min(len(unknown), maxUnknownToolsShown)] {
		lines = append(lines, describeUnknownTool(s, name, candidates))
	}
	if more := len(unknown) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("%d more names are unknown too.", more))
	}
	change.Diagnostics.AddAttributeWarning(path.Root("external_tools_enabled"),
		fmt.Sprintf("Agent %q names a tool that does not exist", change.Planned.Name.Clean()),
		strings.Join(lines, "\n")+"\n\nThe agent cannot call a tool until it exists. If this configuration creates it, "+
			"refer to it as envai_tool.example.name, so that it is created first.")
}

func describeUnknownTool(s *session.Session, name string, candidates []string) string {
	switch {
	case slices.Contains(rules.ReservedToolNames, name):
		return fmt.Sprintf("%q is a built-in tool; move it to tools_enabled.", name)
	case len(candidates) == 0:
		return fmt.Sprintf("There is no tool %q.", name)
	}
	nearest := slices.MinFunc(candidates, func(a, b string) int {
		return cmp.Compare(levenshtein.Distance(name, a, nil), levenshtein.Distance(name, b, nil))
	})
	return fmt.Sprintf("There is no tool %q. The nearest is %q.", name, s.Client.Printable(nearest))
}
