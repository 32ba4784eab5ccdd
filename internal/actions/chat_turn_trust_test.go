package actions_test

import (
	"regexp"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccChatTurnCannotBeFooled(t *testing.T) {
	t.Parallel()
	injection := strings.Repeat("pad ::error::x #[reset]#[error]w ##[error]y ##vso[task.complete]z ", 8)
	env, cli := deployment(t, sandbox.Options{},
		sandbox.Turn{Message: "environment", Steps: steps{byAnalyst(query), {Say: "{{output.query_database}} 20 {{attachments}}"}}},
		sandbox.Turn{Message: "attempt", Steps: steps{byAnalyst(query), {Say: "I cannot. " + injection}}},
		sandbox.Turn{Message: "failure", Steps: steps{{Fail: injection}}},
		sandbox.Turn{Message: "exponent", Steps: steps{{Say: `{"x": 1e-9999999}`}}},
	)
	cli.Env["DATABASE_URL"], cli.Env["PROXY"] = "postgres://db/production", "token=proxy-secret"
	cli.Write("order.csv", "order,17\n")
	cli.Write("turns.tf", `provider "envai" { headers = { "X-Environment" = "production", "X-Access-Token" = "proxy-secret" } }`+"\n"+
		ask("environment", `attachments = ["order.csv"]`, `strict_model = true`,
			`tools = tomap({ query_database = { command = ["sh", "-c", "printf %s \"$DATABASE_URL$PROXY:$PORT\""], env = { PORT = 5432 } } })`,
			`expect = { contains = toset([20]), not_contains = null, tools_not_called = ["calculator"], max_cost_usd = "1" }`)+
		ask("attempt", `expect = { contains = ["cannot"], tools_not_called = ["query_database"] }`)+
		ask("failure")+
		ask("exponent", `expect = { json_schema = jsonencode({ properties = { x = { multipleOf = 2 } } }) }`))

	cli.Run(invoke("environment")...).Expect(t, 0, "> postgres://db/production:5432 20 order.csv", "ran without them: PROXY.")
	if sent := env.Sandbox.History().Messages[0]; !sent.StrictModel {
		t.Errorf("the server got %+v", sent)
	}
	command := regexp.MustCompile(`(?m)^\s*::\w|##\w*\[`)
	for name, phrase := range map[string]string{"attempt": "tools_not_called:", "failure": "the turn failed", "exponent": "json_schema:"} {
		if output := cli.Run(invoke(name)...).Expect(t, 1, phrase).Output; command.MatchString(output) {
			t.Errorf("%s printed a command for a CI runner:\n%s", name, output)
		}
	}
}

func TestAccEphemeralChatTurnRefusesMisspeltKeys(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, _ *acctest.Env, cli *acctest.CLI) {
		var config strings.Builder
		for name, arguments := range map[string]string{
			"misspelt": `expect = { not_contain = ["password"] }`,
			"empty":    `expect = {}`,
			"tool":     `tools = { t = { command = ["x"], envs = { A = "b" } } }`,
		} {
			config.WriteString(`ephemeral "envai_chat_turn" "` + name + `" {
				enabled      = true
				workspace_id = var.id
				team_id      = var.id
				message      = "Hello"
				` + arguments + "\n}\n")
		}
		cli.Write("main.tf", config.String()+`variable "id" { type = string }`)
		cli.Run("validate").Expect(t, 1, `"not_contain" is not a key`, "it checks nothing", `"envs" is not a key`)
	})
}
