package adoption_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// strictest refuses any write that comes in the wrong order.
func strictest() sandbox.Options {
	quirks := sandbox.AllQuirks()
	quirks.MemberDeleteBlocked, quirks.ToolDeleteBlocked, quirks.UnknownToolsRefused = true, true, true
	return sandbox.Options{Quirks: quirks}
}

// synced holds the ids of what an SDK made of examples/cut-over/envai.
type synced struct{ tool, lead, clerk, team string }

func syncExample(t *testing.T, env *acctest.Env) synced {
	t.Helper()
	ctx := t.Context()
	tool := require.OK(env.API.CreateTool(ctx, envaiclient.ToolFields{
		Name: new("find_order"), Description: new("Finds an order by its number"), TimeoutSeconds: new(int64(30)),
		Parameters: json.RawMessage(`{"required":["number"],"type":"object","properties":{"number":{"type":"integer","maximum":9223372036854775807}}}`),
	}))(t)
	lead := require.OK(env.API.CreateAgent(ctx, envaiclient.AgentFields{
		Name: new("Support lead"), Mode: new("primary"),
		SystemPrompt: new("Answer the customer. Ask the clerk about anything that concerns an order."),
	}))(t)
	clerk := require.OK(env.API.CreateAgent(ctx, envaiclient.AgentFields{
		Name: new("clerk"), Mode: new("subagent"), Description: new("Finds orders"),
		SystemPrompt: new("Find the order and report its status. Never guess a date."),
		ToolsEnabled: &[]string{"calculator"}, ExternalToolsEnabled: &[]string{"find_order"},
		Config: json.RawMessage(`{"temperature":0.2}`),
	}))(t)
	team := require.OK(env.API.CreateTeam(ctx, envaiclient.TeamFields{
		Name: new("Customer support"), OrchestratorID: &lead.ID,
		Members: &[]envaiclient.TeamMember{{AgentID: clerk.ID, Role: "Knows the orders"}},
	}))(t)
	return synced{tool: tool.ID, lead: lead.ID, clerk: clerk.ID, team: team.ID}
}

// copyCutOver sets up one of the examples, with the sample definitions in envai/.
func copyCutOver(t *testing.T, cli *acctest.CLI, example string) {
	t.Helper()
	cli.CopyExample("examples/cut-over/" + example)
	if err := os.CopyFS(filepath.Join(cli.Dir, "envai"), os.DirFS(acctest.Path("examples/cut-over/envai"))); err != nil {
		t.Fatal(err)
	}
	cli.Env["TF_VAR_path"] = "envai"
}

func edit(t *testing.T, cli *acctest.CLI, file, old, replacement string) {
	t.Helper()
	text := cli.Read(file)
	if !strings.Contains(text, old) {
		t.Fatalf("%s lacks %q", file, old)
	}
	cli.Write(file, strings.Replace(text, old, replacement, 1))
}

// expectNoWrite checks the whole request log. Signing in and out writes no object.
func expectNoWrite(t testing.TB, env *acctest.Env) {
	t.Helper()
	for _, request := range env.Sandbox.Requests() {
		if request.Method != http.MethodGet && !strings.HasPrefix(request.Path, "/auth/") {
			t.Errorf("the server got %s %s %s", request.Method, request.Path, request.Body)
		}
	}
}
