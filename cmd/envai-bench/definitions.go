package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

const definitionsConfig = `module "envai" {
  source = "./definitions"
  path   = "envai"
}
`

// forEachConfig is the cheapest way to write the agents as one resource. It
// shows what Terraform charges for for_each, which the module cannot avoid.
const forEachConfig = `locals {
  prompts = jsondecode(file("prompts.json"))
  keys    = { for key in keys(local.prompts) : key => null }
}

resource "envai_agent" "this" {
  for_each      = local.keys
  name          = each.key
  mode          = "subagent"
  model         = "anthropic/claude-haiku-4-5"
  description   = "Specialist"
  system_prompt = local.prompts[each.key]
}
`

// planDefinitions times a plan with no changes of Markdown agents through
// modules/definitions, against the same agents as plain resources.
func planDefinitions(ctx context.Context, b *bench, r *report) error {
	few, many := b.size(100), b.size(1000)
	small, err := planDefinitionsOfSize(ctx, b, r, few)
	if err != nil {
		return err
	}
	large, err := planDefinitionsOfSize(ctx, b, r, many)
	if err != nil {
		return err
	}
	r.atMost(fmt.Sprintf("Module, %d against %d: time", many, few), large/small, float64(many)/float64(few), "x")
	return nil
}

func planDefinitionsOfSize(ctx context.Context, b *bench, r *report, n int) (seconds float64, err error) {
	label := fmt.Sprintf("%d agents", n)
	var steps []step
	for _, way := range []struct {
		name, config string
		writeFiles   func(*root, int) error
	}{
		{"module", definitionsConfig, writeDefinitions},
		{"a block each", agentsConfig(n, 0), func(*root, int) error { return nil }},
		{"one `for_each` block", forEachConfig, writePrompts},
	} {
		ours, err := b.newRoot()
		if err != nil {
			return 0, err
		}
		defer ours.close()
		if err := way.writeFiles(ours, n); err != nil {
			return 0, err
		}
		if err := ours.prepare(ctx, way.config); err != nil {
			return 0, err
		}
		steps = append(steps, emptyPlan(label+", "+way.name, ours))
	}

	m, err := b.measure(ctx, r, steps...)
	if err != nil {
		return 0, err
	}
	r.atMost(label+": module against a block each", m[0].seconds/m[1].seconds, 1.3, "x")
	r.atMost(label+": module against one `for_each` block", m[0].seconds/m[2].seconds, 1.3, "x")
	return m[0].seconds, nil
}

func writePrompts(ours *root, n int) error {
	prompts := map[string]string{}
	for i := range n {
		prompts[fmt.Sprintf("agent-%04d", i)] = prompt(i, 0)
	}
	text, err := json.Marshal(prompts)
	if err != nil {
		return err
	}
	return ours.Write("prompts.json", string(text))
}

// writeDefinitions copies the module from the working directory, and writes
// the agents of agentsConfig as Markdown.
func writeDefinitions(module *root, n int) error {
	if err := os.CopyFS(filepath.Join(module.Dir, "definitions"), os.DirFS("modules/definitions")); err != nil {
		return fmt.Errorf("copy modules/definitions (run from the repository's root): %w", err)
	}
	for i := range n {
		text := fmt.Sprintf("---\nformat: 1\nmode: subagent\nmodel: anthropic/claude-haiku-4-5\ndescription: Specialist %d\n---\n%s\n", i, prompt(i, 0))
		if err := module.Write(fmt.Sprintf("envai/agents/agent-%04d.md", i), text); err != nil {
			return err
		}
	}
	return nil
}
