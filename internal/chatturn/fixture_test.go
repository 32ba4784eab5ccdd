package chatturn

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
	"terraform-provider-envai/internal/tooling"
)

type steps = []sandbox.Step

// fixture is a sandbox with a team of "lead" and "helper", who can both call the tool "lookup".
type fixture struct {
	testing.TB
	sandbox *sandbox.Server
	client  *envaiclient.Client
	request Request
	runLog  string

	mu      sync.Mutex
	printed []string
}

func newFixture(tb testing.TB, options sandbox.Options, script ...sandbox.Step) *fixture {
	tb.Helper()
	options.PingInterval = cmp.Or(options.PingInterval, 50*time.Millisecond)
	options.Turns = append(options.Turns, sandbox.Turn{Steps: script})
	server := require.OK(sandbox.Start(options))(tb)
	tb.Cleanup(func() { server.Close() })
	client := require.OK(envaiclient.New(envaiclient.Config{BaseURL: server.URL, APIKey: server.Credentials.APIKey, MaxRetries: envaiclient.DefaultMaxRetries}))(tb)

	ctx := tb.Context()
	require.OK(client.CreateTool(ctx, envaiclient.ToolFields{
		Name: new("lookup"), Parameters: []byte(`{"type":"object","properties":{"n":{"type":"integer"},"any":{}}}`),
	}))(tb)
	agent := func(name, mode string) string {
		return require.OK(client.CreateAgent(ctx, envaiclient.AgentFields{
			Name: &name, Mode: &mode, SystemPrompt: new("Help."),
			ToolsEnabled: &[]string{"calculator"}, ExternalToolsEnabled: &[]string{"lookup"},
		}))(tb).ID
	}
	team := require.OK(client.CreateTeam(ctx, envaiclient.TeamFields{
		Name: new("team"), OrchestratorID: new(agent("lead", "primary")),
		Members: &[]envaiclient.TeamMember{{AgentID: agent("helper", "subagent")}},
	}))(tb)
	workspace := require.OK(client.CreateWorkspace(ctx, envaiclient.WorkspaceFields{Name: new("workspace")}))(tb)

	f := &fixture{TB: tb, sandbox: server, client: client, runLog: filepath.Join(tb.TempDir(), "runs")}
	record := func(line string) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.printed = append(f.printed, line)
	}
	f.request = Request{
		WorkspaceID: workspace.ID, TeamID: team.ID, Turn: Turn{
			Message: envaiclient.Message{Text: "Hello?"}, Timeout: time.Minute,
			Tools:  map[string]tooling.Handler{"lookup": {Command: []string{"sh", "-c", `echo "$ENVAI_CALL_ID" >>"$0"; cat`, f.runLog}}},
			Status: record, Answer: record,
		}}
	return f
}

func (f *fixture) run() (Report, error) { return Run(f.Context(), f.client, f.request) }

func (f *fixture) useChat() {
	f.request.ChatID = require.OK(f.client.CreateChat(f.Context(), f.request.WorkspaceID, f.request.TeamID))(f).ID
}

// awaitIdle waits until a cancelled turn has ended.
func (f *fixture) awaitIdle() {
	for {
		if _, err := f.client.CancelTurn(f.Context(), f.request.ChatID); err != nil {
			return
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func (f *fixture) toolRuns() int {
	log, _ := os.ReadFile(f.runLog)
	return len(strings.Fields(string(log)))
}

func (f *fixture) chats() int {
	return len(require.OK(f.client.ListChats(f.Context(), f.request.WorkspaceID))(f))
}

func (f *fixture) sends() (count int) {
	for _, request := range f.sandbox.Requests() {
		if strings.HasSuffix(request.Path, "/messages") {
			count++
		}
	}
	return count
}

// expectError fails unless err has this text, or is nil when there is no text.
func (f *fixture) expectError(err error, text string) {
	f.Helper()
	if (err == nil) != (text == "") || err != nil && !strings.Contains(err.Error(), text) {
		f.Errorf("got error %v, want %q", err, text)
	}
}
