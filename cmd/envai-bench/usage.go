package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// usage is what the provider processes of one command took. It is zero where there is no Linux /proc.
type usage struct {
	cpuSeconds float64 // of all of them together
	peakMB     float64 // of the largest
}

// watchProviders follows the providers that a CLI starts, until the function it returns is called.
func watchProviders(cli int) (stop func() usage) {
	stopped, result := make(chan struct{}), make(chan usage)
	go func() {
		latest := map[string]usage{}
		for tick := time.Tick(25 * time.Millisecond); ; {
			select {
			case <-tick:
				for _, pid := range childrenOf(cli) {
					if used, ok := providerUsage(pid); ok {
						latest[pid] = used
					}
				}
			case <-stopped:
				var total usage
				for _, used := range latest {
					total = usage{total.cpuSeconds + used.cpuSeconds, max(total.peakMB, used.peakMB)}
				}
				result <- total
				return
			}
		}
	}()
	return func() usage {
		close(stopped)
		return <-result
	}
}

// Reads of /proc ignore errors: threads and processes come and go.

func childrenOf(parent int) (pids []string) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", parent))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		pids = append(pids, strings.Fields(string(children))...)
	}
	return pids
}

func providerUsage(pid string) (used usage, ok bool) {
	const (
		name                   = "(terraform-provi)" // the kernel keeps 15 characters
		userField, systemField = 13, 14
		ticksPerSecond         = 100
	)
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	fields := strings.Fields(string(stat))
	_, peak, alive := strings.Cut(string(status), "VmHWM:")
	if !alive || len(fields) <= systemField || fields[1] != name {
		return usage{}, false
	}
	number := func(text string) float64 {
		value, _ := strconv.ParseFloat(text, 64)
		return value
	}
	return usage{
		cpuSeconds: (number(fields[userField]) + number(fields[systemField])) / ticksPerSecond,
		peakMB:     number(strings.Fields(peak)[0]) * 1024 / 1e6,
	}, true
}
