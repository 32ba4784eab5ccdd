package main

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-envai/internal/rules"
)

// planLargeInputs times plans with no changes at sizes that few projects reach.
func planLargeInputs(ctx context.Context, b *bench, r *report) error {
	measure := func(label, config string, files map[string]string) (measurement, error) {
		ours, err := b.newRoot()
		if err != nil {
			return measurement{}, err
		}
		defer ours.close()
		for name, text := range files {
			if err := ours.Write(name, text); err != nil {
				return measurement{}, err
			}
		}
		if err := ours.prepare(ctx, config); err != nil {
			return measurement{}, err
		}
		m, err := b.measure(ctx, r, emptyPlan(label, ours))
		if err != nil {
			return measurement{}, err
		}
		return m[0], nil
	}

	for _, c := range []struct {
		label         string
		agents, bytes int
	}{
		{"%d agents with 20 KB prompts", b.size(1000), 20_000},
		{"%d agents with 4 MiB prompts", 3, b.size(rules.MaxPromptBytes)},
	} {
		text := strings.Repeat(prompt(0, 0), c.bytes/len(prompt(0, 0)))
		if _, err := measure(fmt.Sprintf(c.label, c.agents), promptFileConfig(c.agents), map[string]string{"prompt.md": text}); err != nil {
			return err
		}
	}

	const growth = 10
	for _, c := range []struct {
		label  string
		size   int
		config func(n int) string
	}{
		{"An agent with %d tool names", b.size(200), toolNamesConfig},
		{"%d agents", b.size(500), func(n int) string { return agentsConfig(n, 0) }},
	} {
		var cpu []float64
		for _, n := range []int{c.size, growth * c.size} {
			m, err := measure(fmt.Sprintf(c.label, n), c.config(n), nil)
			if err != nil {
				return err
			}
			cpu = append(cpu, m.cpuSeconds)
		}
		if cpu[0] > 0 {
			r.atMost(fmt.Sprintf(c.label+", against %d: the provider's CPU", growth*c.size, c.size), cpu[1]/cpu[0], 1.5*growth, "x")
		}
	}
	return nil
}

// promptFileConfig declares n agents whose prompt is the file prompt.md.
func promptFileConfig(n int) string {
	var config strings.Builder
	config.WriteString("locals {\n  prompt = file(\"prompt.md\")\n}\n")
	for i := range n {
		fmt.Fprintf(&config, `resource "envai_agent" "a%d" {
  name          = "agent-%[1]d"
  mode          = "subagent"
  system_prompt = local.prompt
}
`, i)
	}
	return config.String()
}

func toolNamesConfig(n int) string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf(`"tool_%d"`, i)
	}
	return fmt.Sprintf(`resource "envai_agent" "a" {
  name                   = "agent"
  mode                   = "subagent"
  system_prompt          = "Help."
  external_tools_enabled = [%s]
}
`, strings.Join(names, ", "))
}
