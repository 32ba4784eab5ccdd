package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestServesWithThePrintedVariablesUntilInterrupted(t *testing.T) {
	sandbox := launch(t, "-generation", "65-operation", "-quirks", "all, tool-delete-blocked", "-models", "acme/one,acme/two")
	// Only the current generation says whether a model is selectable.
	if body := sandbox.send("GET /models", ""); !strings.Contains(body, `"acme\/two"`) || strings.Contains(body, "selectable") {
		t.Errorf("got %s, want the older catalog with the added models", body)
	}
	if status := sandbox.stop(); status != 0 {
		t.Errorf("exit status %d, want 0", status)
	}
}

func TestBadArguments(t *testing.T) {
	for want, args := range map[string][]string{
		"want current or older":       {"-generation", "old"},
		`no quirk is named "nope"`:    {"-quirks", "all,nope"},
		"cannot be negative":          {"-rate-limit", "-1"},
		`unexpected argument "serve"`: {"serve"},
		"want host:port":              {"-addr", "8111"},
		"missing.yaml":                {"-turns", filepath.Join(t.TempDir(), "missing.yaml")},
	} {
		var stdout, stderr strings.Builder
		if status := run(t.Context(), args, &stdout, &stderr); status == 0 || stdout.Len() > 0 || !strings.Contains(stderr.String(), want) {
			t.Errorf("%q: exit status %d with %q and %q, want a failure that says %q", args, status, &stdout, &stderr, want)
		}
	}
}
