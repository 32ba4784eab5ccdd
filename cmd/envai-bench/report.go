package main

import (
	"context"
	"fmt"
	"math"
	"os/exec"
	"runtime"
	"strings"
)

// report collects a scenario's two tables: what was measured, and how it compares with the targets.
type report struct {
	results, targets []string
}

func (r *report) add(label string, m measurement) {
	used := "n/a | n/a"
	if m.peakMB > 0 {
		used = fmt.Sprintf("%.2f s | %.0f MB", m.cpuSeconds, m.peakMB)
	}
	r.results = append(r.results, fmt.Sprintf("| %s | %.2f s | %.2f–%.2f s | %d | %s |",
		label, m.seconds, m.fastest, m.slowest, m.requests, used))
}

// atMost reports whether a value is within its target. unit is a suffix such as "x" or " MB".
func (r *report) atMost(label string, value, limit float64, unit string) {
	r.judge(label, value, "at most", limit, unit, value <= limit)
}

// atLeast reports whether a ratio reaches its target.
func (r *report) atLeast(label string, value, limit float64) {
	r.judge(label, value, "at least", limit, "x", value >= limit)
}

func (r *report) judge(label string, value float64, bound string, limit float64, unit string, met bool) {
	verdict := "**missed**"
	if met {
		verdict = "met"
	}
	r.targets = append(r.targets, fmt.Sprintf("| %s | %.4g%s | %s %.4g%s | %s |",
		label, math.Round(value*100)/100, unit, bound, limit, unit, verdict))
}

func (r *report) markdown(title string) string {
	text := "\n### " + title + "\n\n| Case | Median | Range | Requests | CPU | Peak memory |\n|---|--:|--:|--:|--:|--:|\n" +
		strings.Join(r.results, "\n") + "\n"
	if len(r.targets) > 0 {
		text += "\n| Measure | Result | Target | |\n|---|--:|--:|---|\n" + strings.Join(r.targets, "\n") + "\n"
	}
	return text
}

func (b *bench) printConditions(ctx context.Context) error {
	banner, err := exec.CommandContext(ctx, b.terraform, "version").Output()
	if err != nil {
		return fmt.Errorf("%s version: %w", b.terraform, err)
	}
	version, _, _ := strings.Cut(string(banner), "\n")
	fmt.Printf("%s on %s/%s, %d cores, %s a request.\n",
		version, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.latency)
	return nil
}
