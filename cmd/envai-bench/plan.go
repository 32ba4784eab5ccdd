package main

import (
	"context"
	"fmt"
)

// planAgents times a plan with no changes against the same plan without refresh, and against the peer.
func planAgents(ctx context.Context, b *bench, r *report) error {
	for _, size := range []struct {
		agents                 int
		overFloor, timesFaster float64
	}{{30, 1.5, 2}, {200, 1.5, 4}, {1000, 1.2, 5}} {
		if err := planAgentsOfSize(ctx, b, r, b.size(size.agents), size.overFloor, size.timesFaster); err != nil {
			return err
		}
	}
	return nil
}

func planAgentsOfSize(ctx context.Context, b *bench, r *report, n int, overFloor, timesFaster float64) error {
	ours, err := b.newRoot()
	if err != nil {
		return err
	}
	defer ours.close()
	if err := ours.prepare(ctx, agentsConfig(n, 0)); err != nil {
		return err
	}
	label := fmt.Sprintf("%d agents", n)
	steps := []step{emptyPlan(label, ours), emptyPlan(label+", `-refresh=false`", ours, "-refresh=false")}
	if b.peer != "" {
		peer, err := b.newPeerRoot(ctx, n)
		if err != nil {
			return err
		}
		defer peer.close()
		steps = append(steps, emptyPlan(label+", restapi", peer))
	}

	m, err := b.measure(ctx, r, steps...)
	if err != nil {
		return err
	}
	plan := m[0]
	r.atMost(label+": time against `-refresh=false`", plan.seconds/m[1].seconds, overFloor, "x")
	r.atMost(label+": requests", float64(plan.requests), 30, "")
	if plan.peakMB > 0 {
		r.atMost(label+": peak memory", plan.peakMB, 150, " MB")
	}
	if b.peer != "" {
		r.atLeast(label+": speed against restapi", m[2].seconds/plan.seconds, timesFaster)
	}
	return nil
}
