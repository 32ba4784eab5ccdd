package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
)

// largeCase is a number of agents with the same prompt and tool names.
type largeCase struct {
	label                          string
	agents, promptBytes, toolNames int
}

// planLargeInputs times plans with no changes at sizes that few projects reach.
func planLargeInputs(ctx context.Context, b *bench, r *report) error {
	const growth, smallPrompt = 10, 2000
	agents, names := b.size(500), b.size(200)
	cases := []largeCase{
		{fmt.Sprintf("%d agents", agents), agents, smallPrompt, 0},
		{fmt.Sprintf("%d agents", growth*agents), growth * agents, smallPrompt, 0},
		{fmt.Sprintf("An agent with %d tool names", names), 1, smallPrompt, names},
		{fmt.Sprintf("An agent with %d tool names", growth*names), 1, smallPrompt, growth * names},
		{fmt.Sprintf("%d agents with 20 KB prompts", b.size(1000)), b.size(1000), 20_000, 0},
		{fmt.Sprintf("3 agents with %d KiB prompts", b.size(rules.MaxPromptBytes)>>10), 3, b.size(rules.MaxPromptBytes), 0},
	}
	cpu := make([]float64, len(cases))
	for i, c := range cases {
		m, err := c.measure(ctx, b, r)
		if err != nil {
			return err
		}
		cpu[i] = m.cpuSeconds
	}
	for _, small := range []int{0, 2} {
		if cpu[small] > 0 {
			r.atMost(cases[small+1].label+", against a tenth of that: the provider's CPU", cpu[small+1]/cpu[small], 1.5*growth, "x")
		}
	}
	return nil
}

func (c largeCase) measure(ctx context.Context, b *bench, r *report) (measurement, error) {
	ours, err := b.newRoot()
	if err != nil {
		return measurement{}, err
	}
	defer ours.close()
	if err := c.prepare(ctx, ours); err != nil {
		return measurement{}, err
	}
	m, err := b.measure(ctx, r, emptyPlan(c.label, ours))
	if err != nil {
		return measurement{}, err
	}
	return m[0], nil
}

// prepare makes the agents through the API and imports them. Creating them
// would take many minutes, because Terraform rewrites the state after each one.
func (c largeCase) prepare(ctx context.Context, ours *root) error {
	api, err := ours.api()
	if err != nil {
		return err
	}
	text := strings.Repeat(prompt(0, 0), max(1, c.promptBytes/len(prompt(0, 0))))
	names, quoted := make([]string, c.toolNames), make([]string, c.toolNames)
	for i := range names {
		names[i] = fmt.Sprint("tool_", i)
		quoted[i] = fmt.Sprintf("%q", names[i])
	}
	var config, imports strings.Builder
	for i := range c.agents {
		agent, err := api.CreateAgent(ctx, envaiclient.AgentFields{
			Name: new(fmt.Sprint("agent-", i)), Mode: new("subagent"), SystemPrompt: &text, ExternalToolsEnabled: &names,
		})
		if err != nil {
			return err
		}
		fmt.Fprintf(&imports, "import {\n  to = envai_agent.a%d\n  id = %q\n}\n", i, agent.ID)
		fmt.Fprintf(&config, `resource "envai_agent" "a%d" {
  name                   = %q
  mode                   = "subagent"
  system_prompt          = file("prompt.md")
  external_tools_enabled = [%s]
}
`, i, agent.Name, strings.Join(quoted, ", "))
	}
	for name, content := range map[string]string{"prompt.md": text, "imports.tf": imports.String()} {
		if err := ours.Write(name, content); err != nil {
			return err
		}
	}
	if err := ours.prepare(ctx, config.String()); err != nil {
		return err
	}
	return os.Remove(filepath.Join(ours.Dir, "imports.tf"))
}
