//go:build unix

package resilience

import (
	"crypto/rand"
	_ "embed"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/sandbox"
)

//go:embed testdata/turn.tf
var turnConfig string

func TestAccTraceHoldsNoSecret(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{Turns: []sandbox.Turn{{Steps: []sandbox.Step{{Tool: "wave"}, {Say: "{{output.wave}}"}}}}})
	cli, credentials := env.Terraform(t), env.Sandbox.Credentials
	writeWave(cli)
	cli.Write("turn.tf", turnConfig)
	wrongPassword, gatewayToken, toolSecret := rand.Text(), rand.Text(), rand.Text()
	cli.Env["TF_LOG"], cli.Env["TF_VAR_gateway_token"], cli.Env["TF_VAR_tool_secret"] = "TRACE", gatewayToken, toolSecret
	secrets := map[string]string{ // what each one is
		credentials.Password: "the password", wrongPassword: "the wrong password",
		gatewayToken: "a header's value", toolSecret: "a tool's environment",
	}

	// The log goes to standard error, so this has the diagnostics and the plans too.
	var printed strings.Builder
	run := func(exit int, phrase string, args ...string) {
		t.Helper()
		printed.WriteString(cli.Run(args...).Expect(t, exit, phrase).Output)
		if token, ok := instances(t, cli.Read("terraform.tfstate"))["envai_api_key.wave"].Attributes["token"].(string); ok {
			secrets[signature(token)] = "a new token"
		}
	}
	run(0, "14 added", "apply", "-auto-approve")
	run(0, fmt.Sprintf("the secret has %d characters", len(toolSecret)), "apply", "-auto-approve", "-invoke=action.envai_chat_turn.ask")
	run(0, "1 added, 6 changed, 1 destroyed", "apply", "-auto-approve", "-var=text=Second.", "-replace=envai_api_key.wave")

	cli.Env["ENVAI_PASSWORD"] = wrongPassword
	run(1, "The email or password is wrong", "plan")
	// A server may repeat what it was sent.
	env.Sandbox.Inject(
		sandbox.Fault{Path: "/auth/login", Status: http.StatusUnprocessableEntity, Message: "Refused " + wrongPassword + " from " + gatewayToken},
		sandbox.Fault{Path: "/agents/*", Status: http.StatusUnauthorized, Message: "Refused Bearer " + credentials.APIKey})
	run(1, "Refused Bearer", "plan")
	env.Sandbox.ClearFaults()
	cli.Env["ENVAI_PASSWORD"] = credentials.Password
	run(0, "14 destroyed", "destroy", "-auto-approve")

	for _, request := range env.Sandbox.Requests() {
		secrets[signature(request.Header.Get("Authorization"))] = "a key in use"
		secrets[strings.TrimPrefix(request.Header.Get("Cookie"), "session=")] = "a cookie"
		secrets[request.Header.Get("X-Csrf-Token")] = "a CSRF token"
	}
	delete(secrets, "")
	log, kinds := printed.String(), map[string]bool{}
	for secret, kind := range secrets {
		kinds[kind] = true
		if before, _, found := strings.Cut(log, secret); found {
			t.Errorf("%s is printed after: %s", kind, before[strings.LastIndex(before, "\n")+1:])
		}
	}
	if len(kinds) != 8 {
		t.Errorf("want eight kinds of secret to look for, got %v", kinds)
	}
	for _, operation := range []string{"login", "createApiKey", "updateAgent", "deleteWorkspace"} {
		if !strings.Contains(log, "operation="+operation) {
			t.Errorf("the provider's line for %s is not in the log that was searched", operation)
		}
	}
}

// signature is the part of a token that cannot be worked out from the key's public facts.
func signature(token string) string { return token[strings.LastIndex(token, ".")+1:] }
