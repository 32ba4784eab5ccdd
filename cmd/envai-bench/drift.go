package main

import (
	"context"
	"fmt"

	"terraform-provider-envai/internal/envaiclient"
)

// driftAndPull times envai-tf drift and pull against a plan with no changes. Each
// number of outside edits has a root module of its own, with the same agents.
func driftAndPull(ctx context.Context, b *bench, r *report) error {
	n := b.size(1000)
	var steps []step
	for _, edits := range []int{0, b.size(100), n} {
		module, err := b.newRoot()
		if err != nil {
			return err
		}
		defer module.close()
		if err := module.prepare(ctx, agentsConfig(n, 0)); err != nil {
			return err
		}
		if err := editPrompts(ctx, module, edits); err != nil {
			return err
		}
		command, err := b.withEnvaiTF(module)
		if err != nil {
			return err
		}

		label := fmt.Sprintf("%d agents, %d edited: ", n, edits)
		drift := step{label: label + "`drift`", root: command, args: []string{"drift"}}
		if edits == 0 {
			steps = append(steps, emptyPlan(label+"plan", module), drift)
			continue
		}
		findsDrift := *command
		findsDrift.exitCode = 2
		drift.root = &findsDrift
		drift.before = func() error { return module.Write("main.tf", agentsConfig(n, 0)) } // undoes the last pull
		steps = append(steps, drift, step{label: label + "`pull`", root: command, args: []string{"pull"}})
	}

	m, err := b.measure(ctx, r, steps...)
	if err != nil {
		return err
	}
	limits := map[string]float64{"drift": 1.5, "pull": 3.5}
	for i, s := range steps {
		if limit, ok := limits[s.args[0]]; ok {
			r.atMost(s.label+" against the plan", m[i].seconds/m[0].seconds, limit, "x")
		}
	}
	return nil
}

// editPrompts changes the prompts of some agents outside Terraform.
func editPrompts(ctx context.Context, module *root, count int) error {
	api, err := module.api()
	if err != nil {
		return err
	}
	agents, err := api.ListAgents(ctx)
	if err != nil {
		return err
	}
	for _, agent := range agents[:count] {
		if _, err := api.UpdateAgent(ctx, agent.ID, envaiclient.AgentFields{SystemPrompt: new(agent.SystemPrompt + "\nName your sources.")}); err != nil {
			return err
		}
	}
	return nil
}
