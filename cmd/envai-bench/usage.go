package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// usage is what the measured processes of one command took. It is zero where there is no Linux /proc.
type usage struct {
	cpuSeconds float64 // of all of them together
	peakMB     float64 // of the largest
}

// watchProviders follows the providers that a CLI starts, until the function it returns is called.
func watchProviders(cli *exec.Cmd) (stop func() usage) {
	return watchProcesses("terraform-provider-", 25*time.Millisecond, func() []string { return childrenOf(cli.Process.Pid) })
}

// watchCommand is watchProviders for the command's own process. The peak memory comes from /proc
// too, because the one that the kernel reports at exit can be that of the parent process.
func watchCommand(cmd *exec.Cmd) (stop func() usage) {
	pids := []string{strconv.Itoa(cmd.Process.Pid)}
	polled := watchProcesses(filepath.Base(cmd.Path), 2*time.Millisecond, func() []string { return pids })
	return func() usage {
		return usage{(cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), polled().peakMB}
	}
}

// watchProcesses polls those of the listed processes whose name starts with program.
func watchProcesses(program string, interval time.Duration, pids func() []string) (stop func() usage) {
	stopped, result := make(chan struct{}), make(chan usage)
	go func() {
		latest := map[string]usage{}
		for tick := time.Tick(interval); ; {
			select {
			case <-tick:
				for _, pid := range pids() {
					if used, ok := processUsage(pid, program); ok {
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

func processUsage(pid, program string) (used usage, ok bool) {
	const (
		userField, systemField = 13, 14
		ticksPerSecond         = 100
	)
	name := fmt.Sprintf("(%.15s", program) // the kernel keeps 15 characters
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	fields := strings.Fields(string(stat))
	_, peak, alive := strings.Cut(string(status), "VmHWM:")
	if !alive || len(fields) <= systemField || !strings.HasPrefix(fields[1], name) {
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
