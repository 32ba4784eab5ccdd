package actions_test

import (
	"strings"
	"testing"

	"terraform-provider-envai/internal/sandbox"
)

// BenchmarkChatTurnCLI times terraform apply -invoke from start to exit. "plan only" starts no
// turn, and shows about how much of the rest is Terraform's own.
func BenchmarkChatTurnCLI(b *testing.B) {
	const size = 10 << 20
	_, cli := deployment(b, sandbox.Options{},
		sandbox.Turn{Message: "short", Steps: steps{{Say: "Yes."}}},
		sandbox.Turn{Message: "lines", Steps: steps{{Say: strings.Repeat("x", 79) + "\n", Repeat: size / 80}}},
		sandbox.Turn{Message: "unbroken", Steps: steps{{Say: strings.Repeat("x", size)}}},
		sandbox.Turn{Message: "calls", Steps: steps{byAnalyst(sandbox.Step{Tool: query.Tool, Args: query.Args, Repeat: 1000})}})
	cli.Write("turns.tf", ask("short")+ask("lines")+ask("unbroken")+
		ask("calls", `tools = { query_database = { command = ["cat"] } }`, `expect = { tools_called = ["query_database"] }`))
	for _, c := range []struct {
		name string
		args []string
	}{
		{"plan only", []string{"plan", "-invoke=action.envai_chat_turn.short"}},
		{"short answer", invoke("short")},
		{"10 MB in 80-byte lines", invoke("lines")},
		{"10 MB in one line", invoke("unbroken")},
		{"1000 commands", invoke("calls")},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				cli.Run(c.args...).Expect(b, 0)
			}
		})
	}
}
