package main

import (
	"context"
	"fmt"

	"terraform-provider-envai/internal/envaiclient"
)

// planInCrowdedProject times a plan of three agents among thousands that others manage.
func planInCrowdedProject(ctx context.Context, b *bench, r *report) error {
	const managed = 3
	total := b.size(5000)
	ours, err := b.newRoot()
	if err != nil {
		return err
	}
	defer ours.close()
	if err := ours.prepare(ctx, agentsConfig(managed, 0)); err != nil {
		return err
	}
	api, err := ours.api()
	if err != nil {
		return err
	}
	for i := managed; i < total; i++ {
		fields := envaiclient.AgentFields{Name: new(fmt.Sprint("other-", i)), Mode: new("subagent"), SystemPrompt: new(prompt(i, 0))}
		if _, err := api.CreateAgent(ctx, fields); err != nil {
			return err
		}
	}

	label := fmt.Sprintf("%d agents of %d", managed, total)
	if _, err := b.measure(ctx, r, emptyPlan(label, ours)); err != nil {
		return err
	}
	r.atMost(label+": downloads of the list", float64(len(ours.server.RequestsTo("GET", "/agents"))), 0, "")
	return nil
}
