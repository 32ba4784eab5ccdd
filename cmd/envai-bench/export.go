package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

// exportAgents times envai-tf export against a plan of the same agents with no changes.
func exportAgents(ctx context.Context, b *bench, r *report) error {
	n := b.size(1000)
	module, err := b.newRoot()
	if err != nil {
		return err
	}
	defer module.close()
	if err := module.prepare(ctx, agentsConfig(n, 0)); err != nil {
		return err
	}
	command, err := b.withEnvaiTF(module)
	if err != nil {
		return err
	}

	label, dir := fmt.Sprintf("%d agents: ", n), filepath.Join(module.scratch, "exported")
	m, err := b.measure(ctx, r, emptyPlan(label+"plan", module),
		step{label: label + "`export`", root: command, args: []string{"export", dir}, before: func() error { return os.RemoveAll(dir) }})
	if err != nil {
		return err
	}
	r.atMost(label+"requests of `export`", float64(m[1].requests), 10, "")
	r.atMost(label+"`export` against the plan", m[1].seconds/m[0].seconds, 1, "x")
	return nil
}
