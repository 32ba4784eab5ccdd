package tfplan

import (
	"testing"

	"terraform-provider-envai/internal/require"
)

func TestTargetsAreSpelledAsInAPlan(t *testing.T) {
	t.Setenv("TF_CLI_ARGS", "")
	t.Setenv("TF_CLI_ARGS_plan", `-lock=false -target='envai_agent.this["a b"]'`)
	cli := CLI{PlanArgs: []string{"--target", "module.m[ 0 ]", "-var=target=x", "-target=resource.envai_tool.t"}}
	require.Equal(t, []string{`envai_agent.this["a b"]`, "module.m[0]", "envai_tool.t"}, cli.targets())
}
