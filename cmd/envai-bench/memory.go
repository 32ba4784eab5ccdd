package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The kernel cuts a process's name to 15 characters.
var providerPeak = regexp.MustCompile(`(?s)^Name:\s+terraform-provi\n.*\nVmHWM:\s+(\d+) kB`)

// watchProviders follows the providers that a CLI starts. The function it
// returns stops it, and gives the most memory that one of them held, in MB.
// That is 0 where there is no Linux /proc.
func watchProviders(cli int) (stop func() float64) {
	result := make(chan float64)
	go func() {
		var peak float64
		for tick := time.Tick(25 * time.Millisecond); ; {
			select {
			case <-tick:
				peak = max(peak, highWaterMB(cli))
			case result <- peak:
				return
			}
		}
	}()
	return func() float64 { return <-result }
}

// highWaterMB ignores errors: threads and processes come and go while it reads.
func highWaterMB(parent int) (peak float64) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", parent))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			status, _ := os.ReadFile("/proc/" + child + "/status")
			if match := providerPeak.FindSubmatch(status); match != nil {
				kibibytes, _ := strconv.ParseFloat(string(match[1]), 64)
				peak = max(peak, kibibytes*1024/1e6)
			}
		}
	}
	return peak
}
