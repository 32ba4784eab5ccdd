package datasources_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/cenkalti/backoff/v5"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func newChat(t *testing.T, api *envaiclient.Client) envaiclient.Chat {
	t.Helper()
	ctx := t.Context()
	workspace := require.OK(api.CreateWorkspace(ctx, envaiclient.WorkspaceFields{Name: new("main")}))(t)
	agent := require.OK(api.CreateAgent(ctx, envaiclient.AgentFields{Name: new("planner"), Mode: new("primary"), SystemPrompt: new("Plan.")}))(t)
	team := require.OK(api.CreateTeam(ctx, envaiclient.TeamFields{Name: new("forecasting"), OrchestratorID: &agent.ID}))(t)
	return require.OK(api.CreateChat(ctx, workspace.ID, team.ID))(t)
}

// await polls until done, for as long as the test may run.
func await(t *testing.T, done func() bool) {
	t.Helper()
	ctx := t.Context()
	require.OK(backoff.Retry(ctx, func() (struct{}, error) {
		if !done() {
			return struct{}{}, context.DeadlineExceeded
		}
		return struct{}{}, nil
	}, backoff.WithBackOff(backoff.NewConstantBackOff(time.Millisecond)), backoff.WithMaxElapsedTime(time.Minute)))(t)
}

func runTurn(t *testing.T, api *envaiclient.Client, chat envaiclient.Chat, message string) string {
	t.Helper()
	ctx := t.Context()
	id := require.OK(api.SendMessage(ctx, chat.ID, envaiclient.Message{Text: message}))(t)
	await(t, func() bool {
		turn, err := api.GetCompletion(ctx, chat.WorkspaceID, chat.ID, id)
		return err == nil && turn.Status != "running"
	})
	return id
}

func TestAccReports(t *testing.T) {
	t.Parallel()
	acctest.EachSandbox(t, func(t *testing.T, env *acctest.Env) {
		api, ctx := env.API, t.Context()
		if err := env.Sandbox.SetTurns(
			sandbox.Turn{Message: "priced", CostUSD: new(0.01), Steps: []sandbox.Step{{Say: "Done."}}},
			sandbox.Turn{Message: "unknown", UnknownCost: true, Steps: []sandbox.Step{{Fail: "No."}}},
		); err != nil {
			t.Fatal(err)
		}
		chat := newChat(t, api)
		first := runTurn(t, api, chat, "priced")
		for range 99 { // with the next, one more than a page holds
			runTurn(t, api, chat, "priced")
		}
		last := runTurn(t, api, chat, "unknown")

		const path = "/notes/50% a+b #1 é?.md"
		require.OK(api.CreateFile(ctx, chat.WorkspaceID, path, "Olá\nmundo"))(t)
		indexed := require.OK(api.CreateWorkspace(ctx, envaiclient.WorkspaceFields{Name: new("indexed")}))(t).ID
		category := indexSomething(t, api, indexed)

		config := fmt.Sprintf(`
			data "envai_capabilities" "server" {}
			data "envai_models" "all" {}
			data "envai_completions" "where" {
			  for_each = {
			    all    = {}
			    failed = { status = "failed" }
			    newest = { limit = 2 }
			    past   = { started_to = "2020-01-01T00:00:00+01:00" }
			  }
			  workspace_id = %[1]q
			  chat_id      = %[2]q
			  status       = try(each.value.status, null)
			  limit        = try(each.value.limit, null)
			  started_to   = try(each.value.started_to, null)
			}
			data "envai_workspace_file" "notes" {
			  workspace_id = %[1]q
			  path         = %[3]q
			}
			data "envai_wiki_categories" "empty" { workspace_id = %[1]q }
			data "envai_wiki_categories" "indexed" { workspace_id = %[4]q }
			locals {
			  turns  = { for name, found in data.envai_completions.where : name => found.completions }
			  models = data.envai_models.all.models
			}`, chat.WorkspaceID, chat.ID, path, indexed)
		expectations := []expectation{
			{"data.envai_capabilities.server.generation", map[bool]string{true: `"current"`, false: `"65-operation"`}[env.Current()]},
			{"data.envai_capabilities.server.supported_contract_versions", "[2,3]"},
			{`contains(data.envai_capabilities.server.features, "client_tools")`, "true"},
			{"data.envai_models.all.default_subagent_model", fmt.Sprintf("%q", sandbox.SubagentModel)},
			{"local.models[*].id == sort(local.models[*].id)", "true"},
			{fmt.Sprintf("[for id in [%q, %q] : contains(local.models[*].id, id)]", sandbox.OtherModel, chat.TeamID), "[true, false]"},
			{"[for m in local.models : m.id if m.deprecated && m.sunset_at != null]", fmt.Sprintf("[%q]", sandbox.DeprecatedModel)},
			{"{ for name, turns in local.turns : name => length(turns) }", `{"all":101, "failed":1, "newest":2, "past":0}`},
			{"[local.turns.all[0].id, local.turns.failed[0].id, local.turns.all[100].id]", fmt.Sprintf("[%q,%[1]q,%q]", last, first)},
			{"local.turns.newest[*].cost_usd", "[null, 0.01]"},
			{"local.turns.newest[*].status", `["failed", "succeeded"]`},
			{"local.turns.newest[1].output_tokens > 0", "true"},
			{"data.envai_workspace_file.notes.content", `"Olá\nmundo"`},
			{"data.envai_wiki_categories.empty.categories", "[]"},
			{"data.envai_wiki_categories.indexed.categories", fmt.Sprintf(`[{"id":%q,"name":%q,"description":%q}]`, category.ID, category.Name, category.Description)},
		}
		if env.Current() {
			config += `
				data "envai_usage" "recent" {}
				locals { days = data.envai_usage.recent.days }`
			expectations = append(expectations,
				expectation{`format("%.4f", sum([for day in local.days : tonumber(lookup(day.totals, "USD", "0"))]))`, `"1.0000"`},
				expectation{"[sum(local.days[*].completion_count), sum(local.days[*].unknown_invocations)]", "[101, 1]"},
				expectation{"distinct(flatten(local.days[*].by_api_key[*].api_key_id))", fmt.Sprintf("[%q]", env.Sandbox.Credentials.KeyID)},
				expectation{"local.days[*].date == sort(local.days[*].date)", "true"})
		}
		expectValues(t, env.Terraform(t), config, expectations)
	})
}

func indexSomething(t *testing.T, api *envaiclient.Client, workspaceID string) envaiclient.WikiCategory {
	t.Helper()
	ctx := t.Context()
	upload := envaiclient.Upload{Name: "a.md", Size: 1, Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("a")), nil }}
	source := require.OK(api.UploadWikiSource(ctx, workspaceID, upload, "", "upload"))(t)
	await(t, func() bool { return require.OK(api.GetWikiSource(ctx, workspaceID, source.FileID))(t).Converted() })
	run := require.OK(api.StartWikiRun(ctx, workspaceID, envaiclient.WikiInbox, "https://hooks.example.com", "run"))(t)
	await(t, func() bool { return require.OK(api.GetWikiOperation(ctx, workspaceID, run.ID))(t).Finished() })
	return require.OK(api.ListWikiCategories(ctx, workspaceID))(t).Categories[0]
}
