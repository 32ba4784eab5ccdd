package adoption_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// stateFormats give each SDK's default path, and its file around the records
// of the connection "production".
var stateFormats = []struct{ sdk, path, layout string }{
	{"php", ".envai", `{"format":1,"connections":{"default":{"resources":[]},"production":{"ready_manifest":null,"resources":%s}}}`},
	{"python", ".envai/state.json", `{"format_version":"1","scopes":{"production":{"ready":{"manifest_hash":""},"resources":%s}}}`},
	{"typescript", ".envai/definitions.json", `{"format_version":"1","scopes":{"production":{"records":%s}}}`},
	{"go", fmt.Sprintf(".envai-state/%x.json", sha256.Sum256([]byte("production"))), `{"format_version":"1","ready_hash":"","resources":%s}`},
}

func stateRecords(ids synced) string {
	return fmt.Sprintf(`{
		"tool:find_order": {"remote_id": %q, "remote_name": "find_order", "status": "applied"},
		"agent:lead": {"remote_id": %q, "remote_name": "An older name", "status": "drifted", "last_applied": {"config": []}},
		"agent:clerk": {"remote_id": %q, "remote_name": "clerk", "status": "applied", "last_applied": {"config": {"a": 1}}},
		"team:support": {"remote_id": %q, "remote_name": "Customer support", "status": "applied"},
		"agent:no:definition": {"remote_id": "agt_01ARZ3NDEKTSV4RRFFQ69G5FAV", "remote_name": "x", "status": "applied"},
		"agent:null_id": {"remote_id": null, "remote_name": "null_id", "status": "ambiguous"},
		"agent:empty_id": {"remote_id": "", "remote_name": "empty_id", "status": "ambiguous"},
		"agent:gone": {"remote_id": "agt_01ARZ3NDEKTSV4RRFFQ69G5FAW", "remote_name": "gone", "status": "missing"}
	}`, ids.tool, ids.lead, ids.clerk, ids.team)
}

const (
	newAgent    = "---\nformat: 1\nmode: subagent\n---\nHelp.\n"
	importsOnly = "4 imported, 0 added, 0 changed, 0 destroyed"
)

func TestAccCutOverFromEachStateFormat(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{Quirks: sandbox.AllQuirks()}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		ids := syncExample(t, env)
		copyCutOver(t, cli, "from-state")
		cli.Env["TF_VAR_connection"] = "production"
		for _, format := range stateFormats {
			recorded := ids
			if format.sdk == "go" {
				recorded.tool = ""
			}
			cli.Remove(".envai")
			cli.Remove("terraform.tfstate")
			cli.Write(format.path, fmt.Sprintf(format.layout, stateRecords(recorded)))
			cli.Env["TF_VAR_sdk"] = format.sdk
			cli.Apply().Expect(t, 0, importsOnly, ids.lead, ids.clerk, ids.team)
		}
		cli.Remove(".envai-state") // as in CI
		cli.Apply().Expect(t, 0, "0 added, 0 changed, 0 destroyed")
		cli.Settled()
		expectNoWrite(t, env)
	})
}

func TestAccCutOverReadsUntidyStateFiles(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	state := fmt.Sprintf(stateFormats[0].layout, stateRecords(syncExample(t, env)))
	cli := env.Terraform(t)
	copyCutOver(t, cli, "from-state")
	cli.Env["TF_VAR_sdk"] = "php"
	for _, key := range []string{"null_id", "empty_id", "gone"} {
		cli.Write("envai/agents/"+key+".md", newAgent)
	}

	cli.Write(".envai", "\uFEFF"+strings.ReplaceAll(state, "\n", "\r\n"))
	cli.Run("plan", "-var=connection=production").Expect(t, 0, "4 to import, 3 to add, 0 to change")
	refused := cli.Run("plan", "-var=connection=prod").Expect(t, 1, `has no connection "prod"`, `["default","production"]`)
	if refused.Contains("remote_id") {
		t.Errorf("the error shows the state file:\n%s", refused.Output)
	}
	cli.Run("plan").Expect(t, 0, "Plan: 7 to add", "import {") // no records, so the names are taken
	cli.Run("plan", "-var=sdk=go", "-var=state_file=.envai").Expect(t, 1, "is not a state file of the go SDK")
	cli.Write(".envai", "\n")
	cli.Run("plan").Expect(t, 0, "Plan: 7 to add")
}

func TestAccCutOverByName(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, strictest(), func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		ids := syncExample(t, env)
		copyCutOver(t, cli, "by-name")
		cli.Write("envai/agents/new.md", newAgent)
		cli.Run("plan").Expect(t, 0, "4 to import, 1 to add, 0 to change")
		cli.Remove("envai/agents/new.md")
		cli.Apply().Expect(t, 0, importsOnly)

		// The guide's last apply is what lets a member and its file go together.
		cli.Remove("imports.tf")
		cli.Apply().Expect(t, 0, "0 added, 0 changed, 0 destroyed")
		expectNoWrite(t, env)
		cli.Remove("envai/agents/clerk.md")
		cli.Write("envai/manifest.json", `{"format_version":"1","teams":{"support":{"name":"Customer support","orchestrator_id":"lead","members":[]}}}`)
		cli.Apply().Expect(t, 0, "0 added, 1 changed, 2 destroyed")
		if _, err := env.API.GetAgent(t.Context(), ids.clerk); !envaiclient.IsNotFound(err) {
			t.Errorf("the clerk is still there: %v", err)
		}
	})
}

func TestAccCutOverFromPHPCode(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, strictest(), func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		syncExample(t, env)
		ctx := t.Context()
		stranger := require.OK(env.API.CreateAgent(ctx, envaiclient.AgentFields{Name: new("stranger"), Mode: new("primary"), SystemPrompt: new("Lead.")}))(t)
		require.OK(env.API.CreateTeam(ctx, envaiclient.TeamFields{Name: new("Not ours"), OrchestratorID: &stranger.ID}))(t)
		require.OK(env.API.CreateTool(ctx, envaiclient.ToolFields{Name: new("unused"), Parameters: []byte(`{"type":"object"}`)}))(t)

		copyCutOver(t, cli, "export-manifest")
		cli.Remove("envai/manifest.json")
		cli.Write("envai/tools.php", "<?php")
		cli.Apply()
		if got, want := cli.Must("output", "-json", "left_out").Stdout, `{"teams":["Not ours"],"tools":["unused"]}`; strings.TrimSpace(got) != want {
			t.Errorf("left_out = %s, want %s", got, want)
		}
		cli.Write("envai/manifest.json", cli.Output("manifest"))

		cli.Remove("terraform.tfstate")
		cli.CopyExample("examples/cut-over/by-name")
		cli.Must("init")
		cli.Apply().Expect(t, 0, importsOnly)
		expectNoWrite(t, env)
	})
}
