// Command envai-bench times real Terraform runs against the sandbox and prints
// the results as Markdown. Run it with `make bench`.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"
)

// A scenario measures a few related cases, and judges them against their targets.
type scenario struct {
	name  string
	title string
	runs  int // of each case, unless -runs is given
	run   func(context.Context, *bench, *report) error
}

var scenarios = []scenario{
	{"plan", "A plan with no changes", 3, planAgents},
	{"crowded", "A few agents in a large project", 3, planInCrowdedProject},
	{"content", "Files and skills", 3, planContent},
	{"directory", "A directory against a resource for each file", 3, compareDirectoryWithFiles},
	{"directories", "Large directories", 1, scaleDirectories},
	{"projects", "Projects through a login", 3, planProjects},
	{"write", "Create, update and destroy", 1, writeAgents},
	{"postgres", "Create and update with the pg backend", 1, writeAgentsOnPostgres},
	{"large", "Large inputs", 1, planLargeInputs},
	{"definitions", "Markdown agents through the module", 3, planDefinitions},
	{"export", "envai-tf export", 3, exportAgents},
	{"drift", "envai-tf drift and pull", 3, driftAndPull},
	{"suite", "A suite with envai-tf test", 3, runSuites},
	{"members", "Members of a company and a project", 3, planMembers},
}

// bench holds the settings that all scenarios share.
type bench struct {
	terraform, provider, peer string
	runs, shrink              int
	latency                   time.Duration
	// rateLimit is the requests that a scenario's sandbox serves a second, or zero for no limit.
	rateLimit int
}

// size scales a scenario's number of objects by -shrink.
func (b *bench) size(full int) int { return max(full/b.shrink, 1) }

func main() {
	log.SetFlags(0)
	var b bench
	chosen := flag.String("scenarios", strings.Join(scenarioNames(), ","), "the scenarios to run, separated by commas")
	flag.IntVar(&b.runs, "runs", 0, "timed runs of each case; the median is reported (default 3, and 1 for the slow scenarios)")
	flag.IntVar(&b.shrink, "shrink", 1, "divide every size by this, for a quick check")
	flag.DurationVar(&b.latency, "latency", 100*time.Millisecond, "the sandbox's delay for each request")
	flag.StringVar(&b.terraform, "terraform", "terraform", "the CLI to time")
	flag.StringVar(&b.provider, "provider", "bin/terraform-provider-envai", "the provider's executable")
	flag.StringVar(&b.peer, "peer", os.Getenv("ENVAI_BENCH_PEER"), "an executable of Mastercard/terraform-provider-restapi to compare with (default $ENVAI_BENCH_PEER)")
	flag.Parse()

	if err := b.run(strings.Split(*chosen, ",")); err != nil {
		log.Fatal("envai-bench: ", err)
	}
}

func (b *bench) run(chosen []string) error {
	if b.runs < 0 || b.shrink < 1 {
		return errors.New("-runs and -shrink must be positive")
	}
	for _, name := range chosen {
		if !slices.Contains(scenarioNames(), name) {
			return fmt.Errorf("there is no scenario %q; choose from %s", name, strings.Join(scenarioNames(), ", "))
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	if err := b.printConditions(ctx); err != nil {
		return err
	}
	for _, s := range scenarios {
		if !slices.Contains(chosen, s.name) {
			continue
		}
		var r report
		settings := *b
		settings.runs = cmp.Or(b.runs, s.runs)
		if err := s.run(ctx, &settings, &r); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		fmt.Print(r.markdown(s.title))
	}
	return nil
}

func scenarioNames() []string {
	var names []string
	for _, s := range scenarios {
		names = append(names, s.name)
	}
	return names
}
