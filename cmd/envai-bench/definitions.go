package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

const definitionsConfig = `module "envai" {
  source = "./definitions"
  path   = "envai"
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
	plain, err := b.newRoot()
	if err != nil {
		return 0, err
	}
	defer plain.close()
	if err := plain.prepare(ctx, agentsConfig(n, 0)); err != nil {
		return 0, err
	}
	module, err := b.newRoot()
	if err != nil {
		return 0, err
	}
	defer module.close()
	if err := writeDefinitions(module, n); err != nil {
		return 0, err
	}
	if err := module.prepare(ctx, definitionsConfig); err != nil {
		return 0, err
	}

	label := fmt.Sprintf("%d agents", n)
	m, err := b.measure(ctx, r, emptyPlan(label+", module", module), emptyPlan(label+", plain resources", plain))
	if err != nil {
		return 0, err
	}
	r.atMost(label+": module against plain resources", m[0].seconds/m[1].seconds, 1.3, "x")
	return m[0].seconds, nil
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
