package main

import (
	"strings"
	"testing"
)

func TestCommandLine(t *testing.T) {
	for _, test := range []struct {
		args           string
		exitCode       int
		stdout, stderr string
	}{
		{"--help", exitOK, "ENVAI_BASE_URL", ""},
		{"version", exitOK, "envai-tf version dev", ""},
		{"--version", exitOK, "envai-tf version dev", ""},
		{"completion bash", exitOK, "__start_envai-tf", ""},
		{"verison", exitError, "", "Did you mean this?"},
		{"version --short", exitError, "", `Run "envai-tf version --help"`},
	} {
		var stdout, stderr strings.Builder
		exitCode := run(t.Context(), strings.Fields(test.args), &stdout, &stderr)
		if exitCode != test.exitCode || !strings.Contains(stdout.String(), test.stdout) || !strings.Contains(stderr.String(), test.stderr) {
			t.Errorf("envai-tf %s: exit code %d\nstdout: %s\nstderr: %s", test.args, exitCode, &stdout, &stderr)
		}
	}
}
