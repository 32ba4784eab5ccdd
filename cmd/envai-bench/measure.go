package main

import (
	"context"
	"log"
	"slices"
)

// A sample is one timed command.
type sample struct {
	usage
	seconds  float64
	requests int
}

// A measurement summarizes the samples of a case: the median times, and the most requests and memory.
type measurement struct {
	sample
	fastest, slowest float64
}

// A step is one case: a command to time in a root module.
type step struct {
	label string
	root  *root
	args  []string
	// before, if set, prepares each run, and is not timed.
	before func() error
}

// emptyPlan is a step that fails unless the plan has no changes.
func emptyPlan(label string, r *root, flags ...string) step {
	return step{label: label, root: r, args: append([]string{"plan", "-detailed-exitcode"}, flags...)}
}

// measure runs the steps one after another, and repeats that b.runs times, so that a slow period of
// the machine affects all of them equally. It adds a row for each step to the report.
func (b *bench) measure(ctx context.Context, r *report, steps ...step) ([]measurement, error) {
	samples := make([][]sample, len(steps))
	for run := range b.runs {
		for i, s := range steps {
			if s.before != nil {
				if err := s.before(); err != nil {
					return nil, err
				}
			}
			taken, err := s.root.time(ctx, s.args...)
			if err != nil {
				return nil, err
			}
			log.Printf("%s, run %d: %.2f s", s.label, run+1, taken.seconds)
			samples[i] = append(samples[i], taken)
		}
	}
	measurements := make([]measurement, len(steps))
	for i, s := range steps {
		measurements[i] = summarize(samples[i])
		r.add(s.label, measurements[i])
	}
	return measurements, nil
}

func summarize(samples []sample) measurement {
	var m measurement
	var times, cpuTimes []float64
	for _, s := range samples {
		times, cpuTimes = append(times, s.seconds), append(cpuTimes, s.cpuSeconds)
		m.requests, m.peakMB = max(m.requests, s.requests), max(m.peakMB, s.peakMB)
	}
	m.seconds, m.cpuSeconds = median(times), median(cpuTimes)
	m.fastest, m.slowest = slices.Min(times), slices.Max(times)
	return m
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
