package hclgen

import (
	"encoding/json"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"
)

func TestStringReadsBack(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("$%{}~\"\\\n\r\t\x00\u202e\ufeff aé😀"))).Draw(t, "text")
		expr, diags := hclsyntax.ParseExpression([]byte(String(text)), "", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatalf("%s: %v", String(text), diags)
		}
		if value, _ := expr.Value(nil); !value.RawEquals(cty.StringVal(text)) {
			t.Fatalf("%s reads as %#v", String(text), value)
		}
	})
}

func TestValue(t *testing.T) {
	t.Parallel()
	got := Value(map[string]any{
		"for":     []any{json.Number("12345678901234567890"), nil, true},
		"members": []any{map[string]any{"agent_id": Expression("envai_agent.a.id")}},
		"a b":     map[string]any{},
	}, "  ")
	const want = `{
    "a b" = {}
    "for" = [12345678901234567890, null, true]
    members = [
      { agent_id = envai_agent.a.id },
    ]
  }`
	if got != want {
		t.Errorf("got\n%s", got)
	}
}
