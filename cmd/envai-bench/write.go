package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

var applyArgs = []string{"apply", "-auto-approve"}

// apply is a step that applies a configuration.
func apply(label string, r *root, config string) step {
	return step{label: label, root: r, args: applyArgs, before: func() error { return r.Write("main.tf", config) }}
}

// writeAgents times creating, updating and destroying agents at two sizes, to
// show how each grows, and creating them with the peer.
func writeAgents(ctx context.Context, b *bench, r *report) error {
	few, many := b.size(250), b.size(1000)
	small, err := writeAgentsOfSize(ctx, b, r, few)
	if err != nil {
		return err
	}
	large, err := writeAgentsOfSize(ctx, b, r, many)
	if err != nil {
		return err
	}
	growth := float64(many) / float64(few)
	for i, verb := range []string{"Create", "Update", "Destroy"} {
		label := fmt.Sprintf("%s, %d against %d: ", verb, many, few)
		r.atMost(label+"time", large[i].seconds/small[i].seconds, growth, "x")
		r.atMost(label+"requests", float64(large[i].requests)/float64(small[i].requests), growth, "x")
	}
	if b.peer == "" {
		return nil
	}

	peer, err := b.newPeerRoot(ctx, 0)
	if err != nil {
		return err
	}
	defer peer.close()
	m, err := b.measure(ctx, r, step{label: fmt.Sprintf("Create %d, restapi", many), root: peer, args: applyArgs, before: func() error {
		// Starting with an empty project and no state is faster than a destroy.
		peer.Env["TF_VAR_api_key"] = peer.server.NewProject().APIKey
		return errors.Join(os.RemoveAll(filepath.Join(peer.Dir, "terraform.tfstate")), peer.Write("main.tf", peerConfig(many)))
	}})
	if err != nil {
		return err
	}
	r.atLeast(fmt.Sprintf("Create %d: speed against restapi", many), m[0].seconds/large[0].seconds, 2)
	return nil
}

func writeAgentsOfSize(ctx context.Context, b *bench, r *report, n int) ([]measurement, error) {
	ours, err := b.newRoot()
	if err != nil {
		return nil, err
	}
	defer ours.close()
	if err := ours.prepare(ctx, ""); err != nil {
		return nil, err
	}
	return b.measure(ctx, r,
		apply(fmt.Sprintf("Create %d", n), ours, agentsConfig(n, 0)),
		apply(fmt.Sprintf("Update %d", n), ours, agentsConfig(n, 1)),
		step{label: fmt.Sprintf("Destroy %d", n), root: ours, args: []string{"destroy", "-auto-approve"}})
}
