package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

func TestServesWithThePrintedVariablesUntilInterrupted(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	output, stdout := io.Pipe()
	exited := make(chan int, 1)
	go func() {
		defer stdout.Close()
		exited <- run(ctx, []string{"-generation", "65-operation", "-quirks", "all, tool-delete-blocked", "-models", "acme/one,acme/two"}, stdout, io.Discard)
	}()

	env := map[string]string{}
	for lines := bufio.NewScanner(output); len(env) < 5 && lines.Scan(); {
		name, value, _ := strings.Cut(strings.TrimPrefix(lines.Text(), "export "), "=")
		env[name] = value
	}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, env["ENVAI_BASE_URL"]+"/api/v1/models", nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+env["ENVAI_API_KEY"])
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	// Only the current generation says whether a model is selectable.
	if body, _ := io.ReadAll(response.Body); !strings.Contains(string(body), `"acme\/two"`) || strings.Contains(string(body), "selectable") {
		t.Errorf("got %d %s, want the older catalog with the added models", response.StatusCode, body)
	}

	interrupt()
	if status := <-exited; status != 0 {
		t.Errorf("exit status %d, want 0", status)
	}
}

func TestBadArguments(t *testing.T) {
	for want, args := range map[string][]string{
		"want current or 65-operation": {"-generation", "old"},
		`no quirk is named "nope"`:     {"-quirks", "all,nope"},
		"cannot be negative":           {"-rate-limit", "-1"},
		`unexpected argument "serve"`:  {"serve"},
		"want host:port":               {"-addr", "8111"},
		"missing.yaml":                 {"-turns", filepath.Join(t.TempDir(), "missing.yaml")},
	} {
		var stdout, stderr strings.Builder
		if status := run(t.Context(), args, &stdout, &stderr); status == 0 || stdout.Len() > 0 || !strings.Contains(stderr.String(), want) {
			t.Errorf("%q: exit status %d with %q and %q, want a failure that says %q", args, status, &stdout, &stderr, want)
		}
	}
}
