package main

import (
	"fmt"
	"strings"
)

// prompt returns about 2 KB of text, different for each object and revision.
func prompt(i, revision int) string {
	return fmt.Sprintf("You are specialist %d, revision %d.", i, revision) +
		strings.Repeat("\nCheck each figure against its source, and say how sure you are of it.", 28)
}

// agentArguments are the same in an envai_agent and in the API's request body.
func agentArguments(i, revision int) string {
	return fmt.Sprintf(`  name          = "agent-%04d"
  mode          = "subagent"
  model         = "anthropic/claude-haiku-4-5"
  description   = "Specialist %[1]d"
  system_prompt = %q
`, i, prompt(i, revision))
}

// agentsConfig declares n agents, a block for each.
func agentsConfig(n, revision int) string {
	var config strings.Builder
	for i := range n {
		fmt.Fprintf(&config, "resource \"envai_agent\" \"a%d\" {\n%s}\n", i, agentArguments(i, revision))
	}
	return config.String()
}
