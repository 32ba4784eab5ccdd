package export

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/cases"
	"pgregory.net/rapid"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/hclgen"
)

func labelsOf(names ...string) map[string]string {
	var objects []namedObject
	for _, name := range names {
		objects = append(objects, namedObject{name, name})
	}
	return assignLabels("agent", objects, func(string) bool { return false })
}

func TestLabelsComeFromNames(t *testing.T) {
	t.Parallel()
	want := map[string]string{
		"Billing support": "billing_support", "Café été": "cafe_ete", "../x": "x", "CON": "agent_con", "count": "agent_count",
		"3rd line": "agent_3rd_line", "Поддержка": "поддержка", "❤️": "agent_" + shortHash("❤️"),
		"writer": "writer", "Writer": "writer_" + shortHash("Writer"),
		"a b": "a_b_" + shortHash("a b"), "a-b": "a_b_" + shortHash("a-b"),
	}
	if diff := cmp.Diff(want, labelsOf(slices.Collect(maps.Keys(want))...)); diff != "" {
		t.Error(diff)
	}
}

func TestAnyNamesGetDistinctSafeAndStableLabels(t *testing.T) {
	t.Parallel()
	name := rapid.OneOf(rapid.StringN(1, 255, -1), rapid.StringOfN(rapid.RuneFrom([]rune("aA _.1é")), 1, 3, -1))
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfNDistinct(name, 2, 12, rapid.ID).Draw(t, "names")
		labels, before, seen := labelsOf(names...), labelsOf(names[1:]...), map[string]bool{}
		for name, label := range labels {
			folded := cases.Fold().String(label)
			if !hclsyntax.ValidIdentifier(label) || !filepath.IsLocal(label) || len(label) > 230 || seen[folded] {
				t.Fatalf("%q got the label %q", name, label)
			}
			seen[folded] = true
			if name != names[0] && label != before[name] && labelFor("agent", name) != labelFor("agent", names[0]) {
				t.Fatalf("adding %q renamed %q", names[0], name)
			}
		}
	})
}

func TestRenderAddsToAnExistingModule(t *testing.T) {
	t.Parallel()
	module, err := Render(&Project{
		Agents: []envaiclient.Agent{{
			ID: "agt_2", Name: "Clerk", Mode: "subagent", SystemPrompt: "Find ${it}.\r\n",
			ExternalToolsEnabled: []string{"search", "gone"}, Config: []byte(`{"seed":12345678901234567890}`), Permissions: []byte(`[]`),
		}},
		Teams: []envaiclient.Team{{ID: "team_1", Name: "Support", OrchestratorID: "agt_1", Members: []envaiclient.TeamMember{{AgentID: "agt_2"}}}},
	}, Existing{
		AgentIDs:  map[string]hclgen.Expression{"agt_1": "envai_agent.lead.id"},
		ToolNames: map[string]hclgen.Expression{"search": "envai_tool.search.name"},
		IsTaken:   func(name string) bool { return name == "prompts/clerk.md" },
	})
	if err != nil {
		t.Fatal(err)
	}
	label := "clerk_" + shortHash("Clerk")
	want := map[string]string{
		"prompts/" + label + ".md": "Find ${it}.\n",
		"agents.tf": fmt.Sprintf(`resource "envai_agent" %q {
  name                   = "Clerk"
  mode                   = "subagent"
  system_prompt          = file("${path.module}/prompts/%[1]s.md")
  external_tools_enabled = ["gone", envai_tool.search.name]
  config                 = jsonencode({ seed = 12345678901234567890 })

  lifecycle {
    create_before_destroy = true
  }
}
`, label),
		"teams.tf": fmt.Sprintf(`resource "envai_team" "support" {
  name            = "Support"
  orchestrator_id = envai_agent.lead.id
  members = [
    { agent_id = envai_agent.%s.id },
  ]
}
`, label),
		"imports.tf": fmt.Sprintf("import {\n  to = envai_agent.%s\n  id = \"agt_2\"\n}\n\nimport {\n  to = envai_team.support\n  id = \"team_1\"\n}\n", label),
	}
	if diff := cmp.Diff(want, module.Files); diff != "" {
		t.Error(diff)
	}
}

func TestAFileThatCannotBeCheckedOutEverywhereIsLeftOut(t *testing.T) {
	t.Parallel()
	spellings := map[string]string{}
	for _, c := range []struct{ path, want string }{
		{"/Docs/a.md", ""}, {"/Docs/b.md", ""}, {"/docs/c.md", "letter case"}, {"/Docs/A.md", "letter case"},
		{"/.git/config", "leaves out"}, {"/nul.txt", "not every system"}, {"/a:b.md", "not every system"}, {"/a./b.md", "not every system"},
		{"/../x.md", `".."`},
	} {
		if err := checkLocalPath(c.path, spellings); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.path, err, c.want)
		}
	}
}

func TestAFailedWriteLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	for ctx, last := range map[context.Context]string{t.Context(): "z/../../outside", interrupted: "z"} {
		parent := t.TempDir()
		err := Write(ctx, filepath.Join(parent, "new", "module"), Module{Files: map[string]string{"a/b.md": "text", last: "text"}})
		if left, _ := os.ReadDir(parent); err == nil || len(left) > 0 {
			t.Errorf("got %v, and %v is left", err, left)
		}
	}
}
