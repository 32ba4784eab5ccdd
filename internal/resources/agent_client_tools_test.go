package resources_test

import (
	"testing"

	"terraform-provider-envai/internal/sandbox"
)

func TestAccUnknownClientToolGetsAWarning(t *testing.T) {
	t.Parallel()
	const warning = "names a tool that does not exist"
	tool := func(name string) string {
		return block("envai_tool", name, `name = "`+name+`"`, `parameters = jsonencode({ type = "object" })`)
	}
	_, cli := applied(t, sandbox.Options{}, fixed(tool("search_orders")))

	cli.Write("more.tf", tool("refund")+tool("unreferenced")+
		agentBlock("a", "a", "primary", `external_tools_enabled = ["search_orders", envai_tool.refund.name, "unreferenced"]`))
	if result := cli.Must("plan"); result.Contains(warning) {
		t.Fatal(result.Output)
	}
	cli.Write("more.tf", tool("refund")+
		agentBlock("a", "a", "primary", `external_tools_enabled = ["serch_orders", "refnd", envai_tool.refund.name, "exa_search"]`))
	cli.Must("plan").Expect(t, 0, warning, `no tool "serch_orders". The nearest is "search_orders"`,
		`no tool "refnd". The nearest is "refund"`, "move it to tools_enabled")
}
