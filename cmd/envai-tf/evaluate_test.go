package main

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/sandbox"
)

func testArgs(suiteFile string, flags ...string) []string {
	return append([]string{"test", suiteFile, "--team", "support", "--workspace", "support-tests"}, flags...)
}

// createSupportTeam makes what testArgs names, and returns the ids.
func createSupportTeam(t *testing.T, env *acctest.Env) (teamID, workspaceID string) {
	t.Helper()
	agent, err := env.API.CreateAgent(t.Context(), envaiclient.AgentFields{Name: new("lead"), Mode: new("primary"), SystemPrompt: new("Help.")})
	if err != nil {
		t.Fatal(err)
	}
	team, err := env.API.CreateTeam(t.Context(), envaiclient.TeamFields{Name: new("support"), OrchestratorID: &agent.ID})
	if err != nil {
		t.Fatal(err)
	}
	workspace, err := env.API.CreateWorkspace(t.Context(), envaiclient.WorkspaceFields{Name: new("support-tests")})
	if err != nil {
		t.Fatal(err)
	}
	return team.ID, workspace.ID
}

func expectTurnsAndChats(t *testing.T, env *acctest.Env, workspaceID string, turns, chats int) {
	t.Helper()
	left, err := env.API.ListChats(t.Context(), workspaceID)
	if sent := len(env.Sandbox.History().Messages); err != nil || sent != turns || len(left) != chats {
		t.Errorf("%d turns and %d chats (%v), want %d and %d", sent, len(left), err, turns, chats)
	}
}

func TestAccTestExampleCatchesABadPrompt(t *testing.T) {
	t.Parallel()
	turns, err := sandbox.LoadTurns(acctest.Path("examples/suite/turns.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	cli := acctest.New(t, sandbox.Options{Turns: turns}).Terraform(t)
	cli.CopyExample("examples/suite")
	cli.Apply()
	passed := cli.EnvaiTF(testArgs("suite.yaml")...).Expect(t, 0, "refunds what was asked (5/5,", "4 of 4 cases passed")
	if passed.Output != passed.Stdout {
		t.Errorf("progress went to a pipe:\n%q", passed.Output)
	}

	cli.Write("main.tf", strings.Replace(cli.Read("main.tf"), "Look up the order before a refund.", "", 1))
	cli.Apply()
	cli.EnvaiTF(testArgs("suite.yaml", "--junit", "out/junit.xml", "--markdown", "out/report.md", "--json", "out/report.json")...).Expect(t, 2,
		"FAIL refunds what was asked (suite.yaml:11)", "Question: Refund order 17.", `"amount":200`, "Answer: I have refunded $200.",
		"3 of 4 cases passed, 1 failed")
	for file, want := range map[string]string{"junit.xml": `failures="1"`, "report.md": "| **fail** | 0/5 (needs 4) |", "report.json": `"outcome": "fail"`} {
		if got := cli.Read("out/" + file); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", file, want, got)
		}
	}
	cli.EnvaiTF(testArgs("suite.yaml", "--filter", "^remembers")...).Expect(t, 0, "1 of 1 case passed")
}

func TestAccTestExitsWithOneWhenItCannotCheck(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{Turns: []sandbox.Turn{
		{Message: "down", Steps: []sandbox.Step{{Fail: "the model is down"}}},
		{Steps: []sandbox.Step{{Say: "yes"}}, CostUSD: new(0.25)},
	}})
	teamID, workspaceID := createSupportTeam(t, env)
	cli := env.Terraform(t)
	cli.Write("good.csv", "message,__expected\na,yes\nb,yes\n")
	cli.Write("typo.csv", "message,__expcted,__expected\na,yes,fn: true\n")
	cli.Write("down.csv", "message,__expected\ndown,not-contains: password\n")
	cli.Write("junit.xml", "the report of an earlier pass")

	cli.EnvaiTF(testArgs("typo.csv", "--junit", "junit.xml")...).Expect(t, 1, `typo.csv:1: "__expcted" is not a known column`, `typo.csv:2: "fn" is not`)
	if report := cli.Read("junit.xml"); !strings.Contains(report, `errors="1"`) {
		t.Errorf("the report of a refused run is %s", report)
	}
	cli.EnvaiTF(testArgs("gone.yaml")...).Expect(t, 1, `cannot read "gone.yaml"`)
	cli.EnvaiTF(testArgs("good.csv", "--filter", "nothing")...).Expect(t, 1, "matches no description")
	cli.EnvaiTF(testArgs("good.csv", "--team", "sales")...).Expect(t, 1, `there is no team with the name or id "sales"`)
	cli.EnvaiTF(testArgs("good.csv", "--json", "good.csv/report.json")...).Expect(t, 1, "cannot write the JSON report")
	cli.EnvaiTF(testArgs("good.csv", "--max-cost-usd", "0", "--junit", "junit.xml")...).Expect(t, 1, "must be more than zero", "envai-tf test --help")
	if report := cli.Read("junit.xml"); !strings.Contains(report, "must be more than zero") {
		t.Errorf("the report of a run with a wrong flag is %s", report)
	}
	cli.EnvaiTF("test", "good.csv").Expect(t, 1, "--team and --workspace are required")
	expectTurnsAndChats(t, env, workspaceID, 0, 0)

	cli.EnvaiTF(testArgs("down.csv")...).Expect(t, 1, "ERROR down", "the model is down")
	cli.EnvaiTF("test", "good.csv", "--team", teamID, "--workspace", workspaceID, "--concurrency", "1", "--max-cost-usd", "0.2").
		Expect(t, 1, "the cost of $0.25 has reached the budget of $0.2", "1 of 2 cases passed, 1 did not run")
	expectTurnsAndChats(t, env, workspaceID, 2, 0)

	delete(cli.Env, "ENVAI_BASE_URL")
	cli.EnvaiTF(testArgs("good.csv")...).Expect(t, 1, "ENVAI_BASE_URL")
}

func TestAccTestOnEachSandbox(t *testing.T) {
	t.Parallel()
	acctest.EachSandbox(t, func(t *testing.T, env *acctest.Env) {
		_, workspaceID := createSupportTeam(t, env)
		cli := env.Terraform(t)
		cli.Write("suite.csv", "message,__expected\na,contains: Envai sandbox\n")
		if !env.Current() {
			cli.EnvaiTF(testArgs("suite.csv")...).Expect(t, 1, "cannot delete a chat", "--keep-chats")
			expectTurnsAndChats(t, env, workspaceID, 0, 0)
		}
		cli.EnvaiTF(testArgs("suite.csv", "--keep-chats")...).Expect(t, 0)
		expectTurnsAndChats(t, env, workspaceID, 1, 1)
	})
}

func TestAccTestInterruptedWithOnlyALogin(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		started := make(chan struct{}, 2)
		env := acctest.New(t, sandbox.Options{Turns: []sandbox.Turn{
			{Steps: []sandbox.Step{{Hook: func(string) { started <- struct{}{} }}, {Hang: true}}},
		}})
		_, workspaceID := createSupportTeam(t, env)
		cli := env.Terraform(t)
		delete(cli.Env, "ENVAI_API_KEY")
		cli.Env["ENVAI_PROJECT_ID"] = env.Sandbox.Credentials.ProjectID
		cli.Write("suite.csv", "message,__expected\n"+strings.Repeat("a,not-contains: b\n", 5))

		process := cli.StartEnvaiTF(testArgs("suite.csv", "--concurrency", "2", "--markdown", "report.md")...)
		<-started
		<-started
		process.Signal(signal)
		process.Wait().Expect(t, 1, "it was interrupted", "2 had an error, 3 did not run")
		expectTurnsAndChats(t, env, workspaceID, 2, 0)
		if report := cli.Read("report.md"); len(env.Sandbox.History().Cancelled) < 2 || !strings.Contains(report, "it was interrupted") {
			t.Errorf("cancelled %q, and the report is:\n%s", env.Sandbox.History().Cancelled, report)
		}
		keys, err := env.API.ListAPIKeys(t.Context())
		if err != nil || len(keys) != 2 || (keys[0].RevokedAt == nil) == (keys[1].RevokedAt == nil) {
			t.Errorf("want the sandbox's key and a revoked temporary one, got %+v, %v", keys, err)
		}
	}
}
