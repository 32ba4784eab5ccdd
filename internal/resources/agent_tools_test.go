package resources_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func TestAccToolReferencesKeepTheirExtraKeys(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	cli := env.Terraform(t)
	configure := func(tools string) {
		cli.Write("main.tf", block("envai_agent", "a", `name = "a"`, `mode = "primary"`, `system_prompt = "Search."`, "tools_enabled = "+tools))
	}
	configure(`["exa_search"]`)
	cli.Apply()

	// The client has no way to write these keys, or to show them.
	address := env.Sandbox.QuietURL + "/api/v1/agents/" + require.OK(env.API.ListAgents(t.Context()))(t)[0].ID
	call := func(method, body string) string {
		request := require.OK(http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body)))(t)
		request.Header.Set("Authorization", "Bearer "+env.Sandbox.Credentials.APIKey)
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		return string(require.OK(io.ReadAll(response.Body))(t))
	}
	const reference = `{"name":"exa_search","max_results":3}`
	call(http.MethodPut, `{"tools_enabled":[`+reference+`]}`)

	configure(`["exa_search", "calculator"]`)
	cli.Apply()
	if stored := call(http.MethodGet, ""); !strings.Contains(stored, `[{"name":"calculator"},`+reference+`]`) {
		t.Errorf("the server holds %s", stored)
	}
}
