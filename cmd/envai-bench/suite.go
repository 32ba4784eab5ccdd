package main

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"terraform-provider-envai/internal/sandbox"
)

const (
	suiteConcurrency = 10
	slowTurn         = 200 * time.Millisecond
)

const suiteTeam = `
resource "envai_agent" "lead" {
  name          = "lead"
  mode          = "primary"
  system_prompt = "Help customers."
}

resource "envai_team" "support" {
  name            = "support"
  orchestrator_id = envai_agent.lead.id
}

resource "envai_workspace" "tests" {
  name = "tests"
}
`

// runSuites times envai-tf test, which it expects beside the provider. The CPU time and memory are
// the command's own.
func runSuites(ctx context.Context, b *bench, r *report) error {
	instant := *b
	instant.latency = 0
	root, err := instant.newRoot()
	if err != nil {
		return err
	}
	defer root.close()
	if err := root.prepare(ctx, suiteTeam); err != nil {
		return err
	}
	if root, err = b.withEnvaiTF(root); err != nil {
		return err
	}
	root.watch = watchCommand

	suiteStep := func(cases int, turnTime time.Duration) step {
		steps := []sandbox.Step{{Say: "You asked: {{message}}\nThe order has shipped."}}
		label := fmt.Sprintf("%d cases, instant turns", cases)
		if turnTime > 0 {
			steps, label = append(steps, sandbox.Step{Wait: turnTime}), fmt.Sprintf("%d cases, turns of %s", cases, turnTime)
		}
		return step{
			label: label, root: root,
			args: []string{"test", "suite.yaml", "--team", "support", "--workspace", "tests", "--concurrency", strconv.Itoa(suiteConcurrency)},
			before: func() error {
				if err := root.server.SetTurns(sandbox.Turn{Steps: steps}); err != nil {
					return err
				}
				return root.Write("suite.yaml", suiteOf(cases))
			},
		}
	}
	cases := b.size(200)
	measured, err := b.measure(ctx, r, suiteStep(cases, 0), suiteStep(cases, slowTurn), suiteStep(10*cases, 0))
	if err != nil {
		return err
	}
	small, slow, large := measured[0], measured[1], measured[2]
	floor := math.Ceil(float64(cases)/suiteConcurrency) * slowTurn.Seconds()
	r.atMost(fmt.Sprintf("CPU time of %d cases", cases), small.cpuSeconds, 0.3, " s")
	if small.peakMB > 0 {
		r.atMost(fmt.Sprintf("Peak memory of %d cases", cases), small.peakMB, 40, " MB")
	}
	r.atMost(fmt.Sprintf("Time with slow turns, against the floor of %.3g s", floor), slow.seconds/floor, 1.1, "x")
	r.atMost("CPU time of ten times the cases", large.cpuSeconds/small.cpuSeconds, 11, "x")
	r.atMost("Time of ten times the cases", large.seconds/small.seconds, 11, "x")
	return nil
}

// suiteOf returns a suite whose cases have two text assertions each.
func suiteOf(cases int) string {
	var suite strings.Builder
	for i := range cases {
		fmt.Fprintf(&suite, `- description: order %[1]d
  vars: {message: "Where is order %[1]d?"}
  assert:
    - {type: contains, value: "order %[1]d?"}
    - {type: icontains, value: SHIPPED}
`, i+1)
	}
	return suite.String()
}
